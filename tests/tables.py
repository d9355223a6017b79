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

each_variant = pytest.mark.parametrize(("game", "options"), VARIANTS.values(), ids=VARIANTS)
each_game = pytest.mark.parametrize("game", sorted({game for game, _ in VARIANTS.values()}))


def module(game):
    return importlib.import_module(f"hiddenroles.envs.{game.replace('-', '_')}_v0")
