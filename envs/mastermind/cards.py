"""The cards. A group of them is a set of bits."""

from typing import NamedTuple


class Weapon(NamedTuple):
    attack: int = 0
    defence: int = 0
    frees: bool = False
    breaks: bool = False


WEAPONS = {
    "pistol": Weapon(attack=5),
    "hammer": Weapon(attack=4, breaks=True),
    "knife": Weapon(attack=3, frees=True),
    "golf_club": Weapon(attack=3, breaks=True),
    "ice_pick": Weapon(attack=2, frees=True),
    "brick": Weapon(attack=2, breaks=True),
    "glass_shard": Weapon(attack=1, frees=True),
    "rope": Weapon(attack=1),
    "iron_plate": Weapon(defence=5),
    "pot_lid": Weapon(defence=3),
    "magazine": Weapon(defence=2),
}
JOKER = Weapon(attack=6, defence=6, frees=True, breaks=True)
TENTACLE_STRENGTH = 3

# The families that the search deck is drawn from, with each card's count.
FAMILIES = {
    "hint": {"suspect": 3, "check_body": 3, "mercy": 3, "true_mastermind": 1, "hero": 1},
    "interference": {"close_door": 5, "break_obstacle": 5, "confiscate": 3, "reshuffle": 3},
    "search": {"smart_search": 3, "quick_search": 5, "desperate_search": 5},
    "weapon": dict.fromkeys(WEAPONS, 1),
}
MASTERMIND_CARDS = dict.fromkeys(("obstacles", "tentacles", "heal", "weight_limit", "nothing", "redo"), 2)
COUNTS = {card: count for family in FAMILIES.values() for card, count in family.items()} | {"bluff": 3}
COUNTS |= MASTERMIND_CARDS

CARDS = tuple(COUNTS)
CARD_COUNT = len(CARDS)
HINTS, INTERFERENCE, SEARCHES, WEAPON_FAMILY = range(len(FAMILIES))
SUSPECT = CARDS.index("suspect")
CHECK_BODY = CARDS.index("check_body")
MERCY = CARDS.index("mercy")
TRUE_MASTERMIND = CARDS.index("true_mastermind")
HERO = CARDS.index("hero")
CLOSE_DOOR = CARDS.index("close_door")
BREAK_OBSTACLE = CARDS.index("break_obstacle")
CONFISCATE = CARDS.index("confiscate")
RESHUFFLE = CARDS.index("reshuffle")
SMART_SEARCH = CARDS.index("smart_search")
QUICK_SEARCH = CARDS.index("quick_search")
DESPERATE_SEARCH = CARDS.index("desperate_search")
FIRST_WEAPON = CARDS.index("pistol")
WEAPON_COUNT = len(WEAPONS)
BLUFF, OBSTACLES, TENTACLES, HEAL, WEIGHT_LIMIT, NOTHING, REDO = range(FIRST_WEAPON + WEAPON_COUNT, CARD_COUNT)
HAND_CARDS = OBSTACLES  # the cards before the mastermind's own can be in a hand


def group(*cards: int) -> int:
    return sum(1 << card for card in set(cards))


ANY_WEAPON = group(*range(FIRST_WEAPON, BLUFF))
JOKERS = group(TRUE_MASTERMIND, HERO)  # in the mastermind's hand

DECKS = ("search", "hint", "weapon", "mastermind")
SEARCH_DECK, HINT_DECK, WEAPON_DECK, MASTERMIND_DECK = range(len(DECKS))
