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
    last_prompt: Phrase | None = None  # asks for the last click, where "Who?" would not say what for

    @property
    def orders(self) -> list[Sequence[Step]]:
        """The ways that a menu lists: the path, and the same clicks in another order, as for a pair of seats."""
        return [self.path, *(steps for steps in self.shortcuts if steps[0].kind == self.path[0].kind)]


class Question(NamedTuple):
    prompt: Phrase
    choices: list[Choice]


def words(english: str, japanese: str, art: str = "") -> Step:
    return Step("words", (english, japanese), art)


SILENCE = words("Say nothing", "何も言わない", "silence")
_NO_CHOICE: Phrase = (
    "You have no choice here. Go on when you like: you are asked anyway, so that nobody can tell.",
    "ここでは選べる手がありません。それを悟られないように確認しています。好きな時に進んでください。",
)


def no_choice(prompt: Phrase = _NO_CHOICE) -> Question:
    """For a seat that can only pass."""
    return Question(prompt, [Choice("pass", ("", ""), [words("Go on", "進む", "next")])])


def either_order(steps: Sequence[Step]) -> list[Sequence[Step]]:
    """Of a pair of places, or of roles, either may be picked first."""
    is_pair = len(steps) == 2 and steps[0].kind == steps[1].kind and steps[0] != steps[1]
    return [steps, steps[::-1]] if is_pair else [steps]


def statement(move: str, sentence: Phrase, opening: Step, *orders: Sequence[Step]) -> Choice:
    """`orders` are the ways to go on from the opening. A statement about a seat can also be begun by clicking it."""
    path, *others = ([opening, *rest] for rest in orders)
    from_seats = [[rest[0], opening, *rest[1:]] for rest in orders if rest and rest[0].kind == "place"]
    return Choice(move, sentence, path, [*others, *from_seats])
