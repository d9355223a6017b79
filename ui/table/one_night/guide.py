"""The rules and cards, as they are explained to a person at the table."""

from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import LANGUAGES
from hiddenroles.envs.core.structs import MAX_SEATS
from hiddenroles.envs.one_night.roles import JAPANESE_ROLES
from hiddenroles.envs.one_night.state import MAX_LAPS
from hiddenroles.envs.one_night.words.wording import Wording
from hiddenroles.ui.table.board import Json
from hiddenroles.ui.table.texts import texts_of

_TEXTS = texts_of(__file__)
_RULES_IN_EVERY_GAME = 2  # the summary's first rules, which the steps tell at more length


def guide(game: Game) -> Json:
    options = game.options
    deck = options["deck"] or options["fixed_deal"]
    wordings = [Wording(options, language) for language in LANGUAGES]
    cards = {
        role: {
            "name": [wording.role(role) for wording in wordings],
            "text": _TEXTS["cards"].get(role) or [wording.ability(role) for wording in wordings],
            **_TEXTS["sides"][game.sides[role]],
            "art": _TEXTS["redrawn"].get(options["edition"], {}).get(role, role),
            "count": deck.count(role),
            "most": game.players + max(2, len(deck) - game.players),
        }
        for role in game.roles
        if role in JAPANESE_ROLES or role in deck
    }
    skipped = 1 + len(set(deck)) + _RULES_IN_EVERY_GAME
    return {
        "title": [wording.title for wording in wordings],
        "emblem": "werewolf",
        "card_back": "moon",
        "aim": _TEXTS["aim"],
        "steps": {step: (texts["name"], texts["text"]) for step, texts in _TEXTS["steps"].items()},
        "rules": list(zip(*(wording.summary()[skipped:] for wording in wordings), strict=True)),
        "cards": cards,
        "spares": len(deck) - game.players,
        "limits": {"players": (3, MAX_SEATS), "talk_rounds": (0, MAX_LAPS)},
        "editions": _TEXTS["editions"],
    }
