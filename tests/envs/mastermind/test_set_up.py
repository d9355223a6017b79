"""The opening deal, staged and random, and the options that shape it."""

from collections import Counter
from pathlib import Path

import pytest

from hiddenroles.envs import mastermind_v0
from hiddenroles.envs.mastermind.cards import CARDS, COUNTS, DECKS, FAMILIES, WEAPONS
from hiddenroles.envs.mastermind.words import lexicon
from mastermind_staging import NO_SEARCH_DECK, ask, block, hand, outcome, record, skip_to, stage, told

FAMILY_OF = {card: family for family, cards in FAMILIES.items() for card in cards}


def deck(env, name):
    game, number = record(env), DECKS.index(name)
    return [CARDS[card] for card in game.deck[number, : game.deck_size[number]]][::-1]


def dealt(seed=0, deal=None, **options):
    env = mastermind_v0.raw_env(**options)
    env.reset(seed=seed, options={"deal": deal or {}})
    return env


def searchable(env):
    """The families of the search deck as it was before the opening draw."""
    drawn = [card for seat in range(len(env.possible_agents)) for card in hand(env, seat)]
    return Counter(FAMILY_OF[card] for card in deck(env, "search") + drawn)


@pytest.mark.parametrize("players", [4, 5, 8])
def test_each_seat_draws_two_and_takes_three_bluffs(players):
    env = dealt(players=players)
    assert all(len(hand(env, seat)) == 2 and block(env, seat, "hand +0")["bluff"] == 3 for seat in range(players))
    assert block(env, 0, "hand_size") == {f"+{offset}": 5 for offset in range(players)}
    assert block(env, 0, "deck_size") == {"search": 40 - 2 * players, "hint": 4, "weapon": 4}
    assert told(env, "public", "decks") == [(40 - 2 * players, 4, 4)]
    assert searchable(env) == {"hint": 7, "interference": 14, "search": 12, "weapon": 7}


def test_any_one_seat_may_be_the_mastermind():
    env, seats = dealt(), set()
    for seed in range(40):
        env.reset(seed=seed)
        (seat,) = [seat for seat in range(5) if "+0 mastermind" in block(env, seat, "role")]
        seats.add(seat)
    assert seats == set(range(5))


def test_with_every_card_dealt_the_counts_are_the_usual_ones():
    env = dealt(deal={"hands": [[]] * 5}, search_deck=dict.fromkeys(FAMILIES, 99))
    assert Counter(deck(env, "search")) == dict.fromkeys(WEAPONS, 1) | {
        "suspect": 3,
        "check_body": 3,
        "mercy": 3,
        "true_mastermind": 1,
        "hero": 1,
        "close_door": 5,
        "break_obstacle": 5,
        "confiscate": 3,
        "reshuffle": 3,
        "smart_search": 3,
        "quick_search": 5,
        "desperate_search": 5,
    }
    assert deck(env, "hint") == deck(env, "weapon") == []
    powers = ["obstacles", "tentacles", "heal", "weight_limit", "nothing", "redo"]
    assert Counter(deck(env, "mastermind")) == dict.fromkeys(powers, 2)


def test_the_cards_option_changes_counts():
    env = dealt(cards={"tentacles": 0, "heal": 5, "bluff": 1, "pistol": 0, "hero": 4})
    assert [deck(env, "mastermind").count(card) for card in ("tentacles", "heal")] == [0, 5]
    assert block(env, 0, "hand +0")["bluff"] == 1
    assert told(env, "public", "decks") == [(30, 7, 3)]


def test_an_empty_search_deck_gives_no_opening_draw():
    assert block(dealt(search_deck=NO_SEARCH_DECK), 2, "hand") == {"+0 bluff": 3}


def test_staged_search_cards_are_drawn_first_and_count_toward_their_share():
    env = dealt(deal={"search_deck": ["pistol", "rope", "mercy", "knife"]})
    assert [hand(env, 0), hand(env, 1)] == [["pistol", "rope"], ["knife", "mercy"]]
    assert searchable(env) == {"hint": 7, "interference": 14, "search": 12, "weapon": 7}


def test_staged_hands_replace_the_draw_and_leave_the_shares_whole():
    env = dealt(deal={"hands": [["pistol", "bluff"], None, [], [], []], "search_deck": ["rope", "mercy"]})
    assert block(env, 0, "hand") == {"+0 pistol": 1, "+0 bluff": 4}
    assert [hand(env, 1), hand(env, 2)] == [["mercy", "rope"], []]
    assert told(env, "public", "decks") == [(38, 4, 3)]


def test_each_deck_can_be_stacked():
    env = stage(hints="hero mercy", weapons_on_top="rope brick", powers="redo heal")
    tops = [deck(env, name)[:2] for name in ("hint", "weapon", "mastermind")]
    assert tops == [["hero", "mercy"], ["rope", "brick"], ["redo", "heal"]]


def test_each_seat_knows_only_its_own_role_and_the_convert_and_mastermind_are_strangers():
    env = stage("true_mastermind", mastermind=3)
    for seat, role in enumerate(["convert", "explorer", "explorer", "mastermind", "explorer"]):
        assert block(env, seat, "role") == block(env, seat, "dealt") == {f"+0 {role}": 1}
        assert {agent for agent, _ in told(env, seat, "role")} == {f"player_{seat}"}
        assert told(env, seat, "role")[-1][1] == role
        assert block(env, seat, "place") == {f"player_{seat}": 1}
    assert told(env, "public", "role") == told(env, "public", "gain") == []


def test_the_leader_moves_up_one_seat_a_round_and_is_asked_first():
    env = stage(players=4)
    for leader in (0, 1, 2, 3, 0):
        assert block(skip_to(env, "discuss"), 0, "mark leader") == {f"+{leader}": 1}
        order = [(leader + place) % 4 for place in range(4)]
        assert ask(env, "discuss") == order
        assert ask(env, "act") == [seat for seat in order for _ in ("action card", "instant")]
        assert ask(env, "card") == order


@pytest.mark.parametrize("rounds", [1, 3, 30])
def test_the_monster_arrives_after_max_rounds(rounds):
    env = stage("| true_mastermind | hero", max_rounds=rounds)
    assert block(env, 0, "clock").get("rounds_left", 0) == rounds - 1
    assert outcome(env) == ("monster", [1, 1, -1, -1, -1])
    assert len(told(env, "public", "round")) == rounds
    assert told(env, "public", "end") == [("monster", ["player_0", "player_1"])]
    assert set(block(env, 4, "role")) == {"+0 explorer", "+1 mastermind", "+2 convert", "+3 explorer", "+4 explorer"}
    assert block(env, 4, "ending") == {"monster": 1}


def test_the_manual_gives_every_card_its_japanese_name_and_its_count_or_value():
    page = (Path(__file__).parents[3] / "docs" / "mastermind.md").read_text("utf-8")
    for card, ((_, japanese), _) in lexicon.CARDS.items():
        if weapon := WEAPONS.get(card):
            value = f"attack {weapon.attack}" if weapon.attack else f"defence {weapon.defence}"
            effect = "frees " * weapon.frees + "breaks " * weapon.breaks
            assert f"`{card}` {japanese} | {value} | {effect}|" in page
        else:
            assert f"`{card}` {japanese} {COUNTS[card]}" in page
