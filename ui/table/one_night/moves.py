"""The question put to a person, and the clicks that make each move."""

from collections.abc import Sequence

from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import LANGUAGES, Phrase
from hiddenroles.envs.one_night.words.wording import Wording
from hiddenroles.ui.table.choices import SILENCE, Choice, Question, Step, either_order, no_choice, statement, words
from hiddenroles.ui.table.texts import texts_of

_TEXTS = texts_of(__file__)
_SPEAK: Phrase = (
    "Your turn to speak. Pick one statement, or say nothing.",
    "あなたが話す番です。発言を1つ選ぶか、黙ります。",
)
_SEAT_OR_TWO_SPARES: Phrase = (
    "You wake. Look at one player's card, or at two spares.",
    "目が覚めました。1人のカードか、余り札2枚を選んでください。",
)
_ASLEEP: Phrase = (
    "You have no choice in this hour. Go on when you like: everyone is asked, so that nobody can tell who is awake.",
    "この時間にすることはありません。誰が起きているかわからないよう、全員に確認しています。好きな時に進んでください。",
)
_CHOOSE: Phrase = ("You wake. Choose what to do.", "目が覚めました。行動を選んでください。")


def _step(word: str, wording: Wording) -> Step:
    if word in _TEXTS["objects"]:
        return words(*_TEXTS["objects"][word])
    return Step("role" if word in wording.cast.roles else "place", word)


def _statement(move: str, game: Game, wordings: Sequence[Wording]) -> Choice:
    _, kind, *rest = move.split()
    if kind == "spares" and len(rest) == 1 and _has_reports_of_two_spares(game):
        kind = "one_spare"  # or else naming the first of two cards would end the move
    english, japanese = (wording.statement(move) for wording in wordings)
    steps = [_step(word, wordings[0]) for word in rest]
    return statement(move, (english, japanese), words(*_TEXTS["openings"][kind]), *either_order(steps))


def _has_reports_of_two_spares(game: Game) -> bool:
    return any(name.startswith("say spares") and len(name.split()) == 4 for name in game.action_names)


def _verb(move: str) -> str:
    """The move's table in `moves.toml`."""
    verb, *places = move.split()
    return "look_at_spares" if places == ["spares"] else "look_at_two" if verb == "look" and places[1:] else verb


def _deed(move: str, spares: int, *, names_verb: bool) -> Choice:
    """With `names_verb`, a button that says what is to be done comes before the places."""
    texts, places = _TEXTS["verbs"][_verb(move)], move.split()[1:]
    if places == ["spares"]:
        shortcuts = [] if names_verb else [[Step("place", f"spare_{spare}")] for spare in range(spares)]
        return Choice(move, ("", ""), [words(*texts["button" if names_verb else "alone"])], shortcuts)
    english, japanese = (form.format(*places) for form in texts["effect"])
    opening = [words(*texts["button"])] if names_verb else []
    path, *others = ([*opening, *steps] for steps in either_order([Step("place", place) for place in places]))
    return Choice(move, (english, japanese), path, others)


def ask(game: Game, phase: str, moves: Sequence[str]) -> Question:
    deeds = [move for move in moves if move != "pass"]
    if not deeds:
        return no_choice() if phase in ("talk", "shoot") else no_choice(_ASLEEP)
    if phase == "talk":
        wordings = [Wording(game.options, language) for language in LANGUAGES]
        prompt, choices, passing = _SPEAK, [_statement(move, game, wordings) for move in deeds], SILENCE
    else:
        verbs = {_verb(move) for move in deeds}
        # A seer's click says which look it means. A house role may have several uses for one card.
        looks_as_seer = all(move.startswith("look player") or _verb(move).startswith("look_at") for move in deeds)
        names_verb = len(verbs) > 1 and not looks_as_seer
        prompt = _CHOOSE if names_verb else tuple(_TEXTS["verbs"][_verb(deeds[0])]["question"])
        prompt = _SEAT_OR_TWO_SPARES if looks_as_seer and verbs == {"look", "look_at_two"} else prompt
        choices = [_deed(move, int(game.config.spares), names_verb=names_verb) for move in deeds]
        passing = words("Do nothing", "何もしない", "silence")
    return Question(prompt, choices + [Choice("pass", ("", ""), [passing])] * ("pass" in moves))
