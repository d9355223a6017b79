"""The question put to a person, and the clicks that make each move."""

from collections.abc import Sequence

from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import LANGUAGES, Phrase
from hiddenroles.envs.one_night.roles import ROLES
from hiddenroles.envs.one_night.words.wording import Wording
from hiddenroles.ui.table.choices import SILENCE, Choice, Question, Step, statement, words

_OPENINGS = {
    "role": words("I was dealt…", "役職を名乗る…", "card"),
    "saw": words("I looked at…", "見たカードを言う…", "eye"),
    "spares": words("In the spares I saw…", "余り札を言う…", "spares"),
    "took": words("I swapped with…", "交換を言う…", "swap"),
    "awake": words("I saw someone awake…", "起きていた人を言う…", "moon"),
    "accuse": words("Accuse…", "疑う…", "accuse"),
    "vouch": words("Vouch for…", "かばう…", "vouch"),
    "vote": words("I will vote for…", "投票先を言う…", "ballot"),
    "peace": words("There is no wolf", "狼はいない", "sun"),
}

# By a move's first word: the question, and what the move does.
_DEEDS: dict[str, tuple[Phrase, Phrase]] = {
    "look": (("You wake. Choose a card to look at.", "目が覚めました。見るカードを選んでください。"), ("Look at {}'s card.", "{}のカードを見る")),
    "swap": (("You wake. Choose a card to swap yours with.", "目が覚めました。交換するカードを選んでください。"), ("Swap with {}.", "{}と交換する")),
    "hide": (("You wake. Choose a spare to hide.", "目が覚めました。隠す余り札を選んでください。"), ("Hide {}.", "{}を隠す")),
    "vote": (("Vote. Who should be executed?", "投票です。誰を処刑しますか？"), ("Vote for {}.", "{}に投票する")),
    "shoot": (("You are executed. Take someone with you?", "処刑されました。誰かを道連れにしますか？"), ("Shoot {}.", "{}を道連れにする")),
}  # fmt: skip
_SPEAK: Phrase = ("Your turn to speak.", "あなたが話す番です。")


def _step(word: str) -> Step:
    if word == "spare":
        return words("A spare", "余り札", "spares")
    return Step("role" if word in ROLES else "place", word)


def _choice(move: str, phase: str, wordings: Sequence[Wording], spares: int) -> Choice:
    verb, *rest = move.split()
    if verb == "pass":
        step = SILENCE if phase == "talk" else words("Do nothing", "何もしない", "silence")
        return Choice(move, ("", ""), [step])
    if verb == "say":
        english, japanese = (wording.statement(move) for wording in wordings)
        choice = statement(move, (english, japanese), _OPENINGS[rest[0]], [_step(word) for word in rest[1:]])
        if rest[0] == "spares" and len(set(rest[1:])) == 2:  # either card may be named first
            return choice._replace(shortcuts=[[choice.path[0], choice.path[2], choice.path[1]]])
        return choice
    if move == "look spares":
        shortcuts = [[Step("place", f"spare_{spare}")] for spare in range(spares)]
        return Choice(move, ("", ""), [words("The spares", "余り札", "spares")], shortcuts)
    english, japanese = (form.format(rest[0]) for form in _DEEDS[verb][1])
    return Choice(move, (english, japanese), [Step("place", rest[0])])


def ask(game: Game, phase: str, moves: Sequence[str]) -> Question:
    wordings = [Wording(game.options, language) for language in LANGUAGES]
    ordered = sorted(moves, key=lambda move: move == "pass")
    prompt = _SPEAK if phase == "talk" else _DEEDS[ordered[0].split()[0]][0]
    return Question(prompt, [_choice(move, phase, wordings, int(game.config.spares)) for move in ordered])
