"""The question put to a person, and the clicks that make each move."""

from collections.abc import Sequence

from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import LANGUAGES
from hiddenroles.envs.mastermind.words import lexicon
from hiddenroles.envs.mastermind.words.wording import Wording
from hiddenroles.ui.table.board import filled
from hiddenroles.ui.table.choices import Choice, Question, Step, no_choice, statement, words
from hiddenroles.ui.table.texts import texts_of

_TEXTS = texts_of(__file__)
_KEEP = words("Keep my cards", "使わない", "silence")


def _step(word: str) -> Step:
    if button := _TEXTS["last_words"].get(word):
        return words(*button)
    return Step("place" if word.startswith("player_") else "hand", word)


def _choice(move: str, phase: str, wordings: Sequence[Wording]) -> Choice:
    verb, *rest = move.split()
    if verb == "pass":
        button = _TEXTS["phases"][phase].get("pass")
        return Choice(move, ("", ""), [words(*button) if button else _KEEP])
    if texts := _TEXTS["one_click"].get(move):
        return Choice(move, tuple(texts["effect"]), [words(*texts["button"])])
    path = [_step(word) for word in rest]
    if verb == "say":
        english, japanese = (wording.statement(move) for wording in wordings)
        return statement(move, (english, japanese), words(*_TEXTS["openings"][rest[0]]), path[1:])
    forms = _TEXTS["effects"]["play at" if verb == "play" and "player_" in move else verb]
    english, japanese = (
        form.format(*(wording.card(word) if _step(word).kind == "hand" else word for word in rest))
        for form, wording in zip(forms, wordings, strict=True)
    )
    if verb == "show":
        path = [*path, words("Show it to everyone", "全員に見せる", "eye")]
    prompts = _TEXTS["last_prompts"]
    prompt = prompts.get(verb) or (prompts.get(rest[0]) if verb == "play" and rest[1:] else None)
    return Choice(
        move, (english, japanese), path, last_prompt=prompt and filled(prompt, card=lexicon.CARDS[rest[0]][0])
    )


def ask(game: Game, phase: str, moves: Sequence[str]) -> Question:
    if list(moves) == ["pass"]:
        return no_choice()
    wordings = [Wording(game.options, language) for language in LANGUAGES]
    ordered = sorted(moves, key=lambda move: move == "pass")
    return Question(tuple(_TEXTS["phases"][phase]["question"]), [_choice(move, phase, wordings) for move in ordered])
