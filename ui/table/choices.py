"""Moves as short paths of clicks, or of answers at a prompt."""

from collections.abc import Sequence
from typing import NamedTuple

from hiddenroles.envs.core.phrases import Phrase


class Step(NamedTuple):
    kind: str  # "place" (a seat or spare), "hand" (a held card), "role" (a card that is named) or "words"
    value: str | Phrase
    art: str = ""


class Choice(NamedTuple):
    move: str
    sentence: Phrase  # what the move would say or do
    path: Sequence[Step]
    shortcuts: Sequence[Sequence[Step]] = ()  # other ways to it, such as starting from a seat


class Question(NamedTuple):
    prompt: Phrase
    choices: list[Choice]


def words(english: str, japanese: str, art: str = "") -> Step:
    return Step("words", (english, japanese), art)


SILENCE = words("Say nothing", "何も言わない", "silence")


def statement(move: str, sentence: Phrase, opening: Step, rest: Sequence[Step]) -> Choice:
    """A statement about a seat can also be begun by clicking that seat."""
    about_seat = bool(rest) and rest[0].kind == "place"
    return Choice(move, sentence, [opening, *rest], [[rest[0], opening, *rest[1:]]] if about_seat else [])
