"""The games and options that the shared tests run over."""

import importlib

import pytest

MIXED = ["zombie", "zombie", "gj_hunter", "vampire", "hunter", "hunter", "cia", "tengu", "nurarihyon", "great_wolf"]

VARIANTS = {
    "classic": ("one-night", {}),
    "halloween-3-silent": ("one-night", {"edition": "halloween", "players": 3, "talk_rounds": 0}),
    "superhuman-honest": ("one-night", {"edition": "superhuman", "talk": "honest"}),
    "monster": ("one-night", {"edition": "monster"}),
    "yokai-7-roles": ("one-night", {"edition": "yokai", "players": 7, "vocabulary": "roles"}),
    "mixed-9": ("one-night", {"players": 9, "deck": MIXED, "talk_rounds": 1, "scattered_vote": "draw"}),
    "mastermind": ("mastermind", {}),
    "mastermind-4": ("mastermind", {"players": 4, "talk_rounds": 0, "monster_spares_mastermind": False}),
    "mastermind-8": (
        "mastermind",
        {"players": 8, "talk_rounds": 2, "max_rounds": 4, "cards": {"check_body": 9}, "search_deck": {"hint": 17}},
    ),
}

# Between them, these house roles use every field. The names are those that a page or a template could mangle.
HOUSE_ROLES = {
    "meddler": {
        "name": "<b>McCoy</b>",
        "name_ja": "ものずき",
        "looks_at": ["seat", "spare", "spares"],
        "swaps_with": ["seat", "spare"],
        "sees_new_card": False,
        "switches": True,
        "must_act": True,
        "hour": "after seer",
    },
    "ninja": {"name": "Twin(s)", "side": "tanner", "wakes_with": "masons", "sees": ["wolves", "own_card"]},
    "sleeper": {"wolf": True, "wakes_with": "nobody", "sees": "spares"},
}
ULTIMATE_CARDS = ["werewolf", "minion", "mason", "mason", "seer", "robber", "troublemaker", "drunk", "insomniac"]

# Variants that came after the rule-based players' moves were pinned.
LATER_VARIANTS = {
    "ultimate-7": (
        "one-night",
        {
            "edition": "ultimate",
            "players": 7,
            "deck": [*ULTIMATE_CARDS, "hunter"],
            "lone_wolf": True,
            "talk_rounds": 1,
        },
    ),
    "house-4": (
        "one-night",
        {"players": 4, "deck": ["werewolf", "mason", "thief", *HOUSE_ROLES], "roles": HOUSE_ROLES, "talk_rounds": 1},
    ),
}
ALL_VARIANTS = VARIANTS | LATER_VARIANTS

each_variant = pytest.mark.parametrize(("game", "options"), ALL_VARIANTS.values(), ids=ALL_VARIANTS)
each_game = pytest.mark.parametrize("game", sorted({game for game, _ in VARIANTS.values()}))

# For tests that rely on these games' own roles, options or wording, or on a part that a new game may lack.
KNOWN_GAMES = ("mastermind", "one-night")
KNOWN_VARIANTS = {name: variant for name, variant in VARIANTS.items() if variant[0] in KNOWN_GAMES}
each_known_game = pytest.mark.parametrize("game", KNOWN_GAMES)
each_known_variant = pytest.mark.parametrize(
    ("game", "options"), (KNOWN_VARIANTS | LATER_VARIANTS).values(), ids=KNOWN_VARIANTS | LATER_VARIANTS
)


def module(game):
    return importlib.import_module(f"hiddenroles.envs.{game.replace('-', '_')}_v0")
