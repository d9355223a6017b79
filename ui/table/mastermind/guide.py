"""The rules and cards, as they are explained to a person at the table."""

from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import Phrase, listing, pick
from hiddenroles.envs.mastermind.cards import FAMILIES, MASTERMIND_CARDS, Weapon
from hiddenroles.envs.mastermind.config import counts_of, most_copies, weapons_of
from hiddenroles.envs.mastermind.state import MAX_ROUNDS, SEATS
from hiddenroles.envs.mastermind.words import lexicon
from hiddenroles.ui.table.board import Json, phrase
from hiddenroles.ui.table.texts import texts_of

_TEXTS = texts_of(__file__)
_FAMILY_OF = {card: family for family, cards in FAMILIES.items() for card in cards}
_FAMILY_OF |= {"bluff": "bluff"} | dict.fromkeys(MASTERMIND_CARDS, "power")
_PROPERTIES = (
    *lexicon.WEAPON_PROPERTIES[:2],
    ("cuts ropes", "縄を切れる"),
    ("breaks doors and obstacles", "ドアや障害物を壊せる"),
)


def _weapon_text(weapon: Weapon) -> Phrase:
    properties = [(name, value) for name, value in zip(_PROPERTIES, weapon, strict=True) if value]
    if not properties:
        return lexicon.CARDS["nothing"][1]
    return phrase(lambda language: listing((pick(name, language).format(n) for name, n in properties), language))


def guide(game: Game) -> Json:
    options = game.options
    weapons = weapons_of(options)
    cards: dict[str, Json] = {
        role: {"name": lexicon.ROLES[role], **texts, "art": role, "count": None}
        for role, texts in _TEXTS["roles"].items()
    }
    for card, count in counts_of(options).items():
        name, effect = lexicon.CARDS[card]
        effect = _TEXTS["bluff"] if card == "bluff" else effect
        english, japanese = _weapon_text(weapons[card]) if card in weapons else effect
        cards[card] = {
            "name": name,
            "text": (f"{english[0].upper()}{english[1:]}.", japanese),
            "tone": _FAMILY_OF[card],
            "tag": _TEXTS["families"][_FAMILY_OF[card]],
            "art": card,
            "count": count,
            "most": most_copies(card),
        }
        if card in weapons:
            cards[card] |= {"attack": weapons[card].attack, "defence": weapons[card].defence}
    aim, _, *beyond_the_round = lexicon.RULES
    rules = (
        aim,
        *beyond_the_round,
        lexicon.MONSTER[options["monster_spares_mastermind"]],
        lexicon.SPIRITS[options["spirits_score"]],
    )
    return {
        "title": lexicon.TITLE,
        "emblem": "mastermind",
        "card_back": "eye",
        "aim": _TEXTS["aim"],
        "steps": {step: (texts["name"], texts["text"]) for step, texts in _TEXTS["steps"].items()},
        "rules": [[text.format(**options) for text in rule] for rule in rules],
        "cards": cards,
        "spares": 0,
        "hands": True,
        "rounds": True,
        "centre": "dungeon",
        "limits": {"players": (4, SEATS), "talk_rounds": (0, 4), "max_rounds": (1, MAX_ROUNDS)},
    }
