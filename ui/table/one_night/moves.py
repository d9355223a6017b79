"""The question put to a person, and the clicks that make each move."""

from collections.abc import Sequence

from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import LANGUAGES, Phrase
from hiddenroles.envs.one_night.words.wording import Wording
from hiddenroles.ui.table.choices import SILENCE, Choice, Question, Step, statement, words
from hiddenroles.ui.table.texts import texts_of

_TEXTS = texts_of(__file__)
_SPEAK: Phrase = ("Your turn to speak.", "あなたが話す番です。")


def _step(word: str, wording: Wording) -> Step:
    if word == "spare":
        return words("A spare", "余り札", "spares")
    return Step("role" if word in wording.cast.roles else "place", word)


def _choice(move: str, phase: str, wordings: Sequence[Wording], spares: int) -> Choice:
    verb, *rest = move.split()
    if verb == "pass":
        step = SILENCE if phase == "talk" else words("Do nothing", "何もしない", "silence")
        return Choice(move, ("", ""), [step])
    if verb == "say":
        english, japanese = (wording.statement(move) for wording in wordings)
        opening = words(*_TEXTS["openings"][rest[0]])
        choice = statement(move, (english, japanese), opening, [_step(word, wordings[0]) for word in rest[1:]])
        if rest[0] == "spares" and len(set(rest[1:])) == 2:  # either card may be named first
            return choice._replace(shortcuts=[[choice.path[0], choice.path[2], choice.path[1]]])
        return choice
    if move == "look spares":
        shortcuts = [[Step("place", f"spare_{spare}")] for spare in range(spares)]
        return Choice(move, ("", ""), [words("The spares", "余り札", "spares")], shortcuts)
    english, japanese = (form.format(rest[0]) for form in _TEXTS["verbs"][verb]["effect"])
    return Choice(move, (english, japanese), [Step("place", rest[0])])


def ask(game: Game, phase: str, moves: Sequence[str]) -> Question:
    wordings = [Wording(game.options, language) for language in LANGUAGES]
    ordered = sorted(moves, key=lambda move: move == "pass")
    prompt = _SPEAK if phase == "talk" else tuple(_TEXTS["verbs"][ordered[0].split()[0]]["question"])
    return Question(prompt, [_choice(move, phase, wordings, int(game.config.spares)) for move in ordered])
