"""The rules and cards, as they are explained to a person at the table."""

from collections.abc import Sequence

from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import LANGUAGES
from hiddenroles.envs.core.structs import MAX_SEATS
from hiddenroles.envs.one_night.config import spare_counts
from hiddenroles.envs.one_night.roles import BUILT_IN, JAPANESE_ROLES
from hiddenroles.envs.one_night.state import MAX_LAPS
from hiddenroles.envs.one_night.words.wording import Wording
from hiddenroles.ui.table.board import Json
from hiddenroles.ui.table.texts import texts_of

_TEXTS = texts_of(__file__)
_ULTIMATE = _TEXTS["ultimate"]
_RULES_IN_EVERY_GAME = 2  # the summary's first rules, which the steps tell at more length; and Ultimate's endings
_WHOLE_BY_DAY = ("tanner", "hunter")  # their texts say nothing of the night
_PLAIN_CARD = "house"  # the art of every house role


def _declared_text(role: str, wordings: Sequence[Wording]) -> list[str]:
    english, japanese = (wording.ability(role) for wording in wordings)
    return [f"{english[0].upper()}{english[1:]}.", f"{japanese}。"]


def _held_text(role: str, wording: Wording, texts: Json) -> Sequence[str]:
    """What the card means to someone who got it in the night, and so has had none of its night."""
    declared = wording.cast.roles[role]
    own = texts[role] if role in _WHOLE_BY_DAY else _TEXTS["held"].get(role)
    english, japanese = own or _TEXTS["held"]["wolf" if declared.wolf else f"{declared.side}_side"]
    return english, japanese


def guide(game: Game) -> Json:
    """Its cards are those that the start screen offers: house roles, the edition's own, and any other in the deck."""
    options, ultimate = game.options, bool(game.config.ultimate)
    deck, spares = options["deck"] or options["fixed_deal"], spare_counts(options["edition"])
    wordings = [Wording(options, language) for language in LANGUAGES]
    texts = _TEXTS["cards"] | (_ULTIMATE["cards"] if ultimate else {})
    offered = {*(_ULTIMATE["offered"] if ultimate else JAPANESE_ROLES), *options.get("roles", ()), *deck}
    cards = {
        role: {
            "name": [wording.role(role) for wording in wordings],
            "text": texts.get(role) or _declared_text(role, wordings),
            "held": _held_text(role, wordings[0], texts),
            **_TEXTS["sides"][game.sides[role]],
            "art": _TEXTS["redrawn"].get(options["edition"], {}).get(role, role) if role in BUILT_IN else _PLAIN_CARD,
            "count": deck.count(role),
            "most": game.players + max(spares),
        }
        for role in sorted(game.roles, key=lambda role: role in BUILT_IN)  # house roles first
        if role in offered
    }
    steps = {step: (about["name"], about["text"]) for step, about in _TEXTS["steps"].items()}
    if ultimate:
        steps["end"] = (steps["end"][0], _ULTIMATE["end"])
    skipped = 1 + len(set(deck)) + _RULES_IN_EVERY_GAME + ultimate
    return {
        "title": [wording.title for wording in wordings],
        "emblem": "werewolf",
        "card_back": "moon",
        "aim": _TEXTS["aim"],
        "steps": steps,
        "rules": list(zip(*(wording.summary()[skipped:] for wording in wordings), strict=True)),
        "cards": cards,
        "spares": len(deck) - game.players,
        "deck_sizes": [game.players + count for count in spares],
        "limits": {"players": (3, MAX_SEATS), "talk_rounds": (0, MAX_LAPS)},
        "flags": _ULTIMATE["flags"] if ultimate else {},
        "editions": _TEXTS["editions"],
    }
