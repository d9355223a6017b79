"""The last two: the convert's coup, the spirits' backing, the duel and its tie-break."""

import pytest

from hiddenroles.envs.mastermind.cards import WEAPONS
from hiddenroles.envs.mastermind.words.scene import known_hands
from mastermind_staging import abandon, ask, block, choices, duel, hand, lock_out, outcome, phase, stage, told
from support import play

ALL_FOR_THE_EXPLORER = dict.fromkeys((2, 3, 4), "back explorer")


def drawn(env, viewer="public"):
    """The weapons drawn since the spirits chose, as (seat, card)."""
    view = env.view(viewer)
    start = max(index for index, event in enumerate(view) if event["kind"] == "unsealed")
    return [(int(event["agent"][-1]), event["card"]) for event in view[start:] if event["kind"] == "armed"]


def test_the_convert_usurps_and_wins_alone():
    env = duel(explorer="true_mastermind")
    assert (phase(env), outcome(env)) == ("over", ("usurped", [-1, 2, -1, -1, -1]))
    assert told(env, "public", "reveal")[:2] == [("player_0", "mastermind", False), ("player_1", "convert", True)]


def test_a_coup_keeps_the_weapons_secret():
    env = duel("hero rope", "true_mastermind knife")
    assert (outcome(env)[0], told(env, "public", "armed")) == ("usurped", [])
    assert not any(block(env, seat, "strength") for seat in range(5))


def test_a_lurker_steps_out_and_the_showdown_comes_before_the_monster():
    env = lock_out(stage("| close_door", max_rounds=1), 1, 0, 2, 3, 4)
    assert (phase(env), told(env, "public", "showdown")) == ("back", [("player_0", "player_1")])
    assert set(block(env, 2, "role")) == {"+0 explorer", "+3 mastermind", "+4 explorer"}
    assert set(block(env, 2, "alive")) == {"+0 no", "+1 no", "+2 no", "+3 yes", "+4 yes"}


def test_a_lurker_exposed_as_the_last_others_die_steps_out_unwounded():
    env = abandon(stage("| check_body close_door"), 0)
    ask(env, "act", {1: "play close_door"} | dict.fromkeys((2, 3, 4), "act barricade"))
    ask(env, "card", {1: "play check_body player_0"})
    ask(env, "door")
    assert (phase(env), "wounded" in block(env, 1, "chase")) == ("back", False)


def test_the_duellists_weapons_are_public_before_the_sealed_backing():
    env = duel("hero rope", "knife pot_lid mercy")
    armed = [("player_1", "knife"), ("player_1", "pot_lid"), ("player_0", "hero"), ("player_0", "rope")]
    assert (told(env, "public", "armed"), block(env, 3, "strength")) == (armed, {"explorer": 6, "mastermind": 7})
    play(env, "back explorer")
    assert (block(env, 2, "backing"), block(env, 3, "backing")) == ({"+0 explorer": 1}, {"+0 none": 1})
    assert ask(env, "back") == [3, 4]
    assert block(env, 3, "backing +4") == {"explorer": 1}


def test_a_dead_convert_must_back_the_mastermind():
    env = duel(dead="true_mastermind")
    assert choices(env, "back", 2) == {"back mastermind"}
    assert choices(env, "back", 3) == {"back mastermind", "back explorer"}


@pytest.mark.parametrize(("backers", "seats"), [(0, [0, 0, 0]), (2, [1, 1, 0]), (3, [1, 1, 1, 0])])
def test_the_explorer_then_the_mastermind_draws_for_each_backer(backers, seats):
    env = duel(deck="pistol rope brick magazine")
    ask(env, "back", dict.fromkeys(range(2, 2 + backers), "back explorer"))
    assert drawn(env) == list(zip(seats, ["pistol", "rope", "brick", "magazine"], strict=False))


@pytest.mark.parametrize(
    ("cards", "total"),
    [
        *zip(WEAPONS, (5, 4, 3, 3, 2, 2, 1, 1, 5, 3, 2), strict=True),
        ("", 0),
        ("pistol hammer", 5),
        ("pistol rope iron_plate magazine", 10),
        ("hero", 6),
        ("hero pistol magazine", 11),
        ("true_mastermind rope iron_plate", 11),
        ("hero true_mastermind pistol", 12),
    ],
)
def test_a_total_is_the_best_attack_and_the_best_defence(cards, total):
    assert block(duel(cards), 2, "strength").get("mastermind", 0) == total


def test_one_card_fills_one_slot_and_an_explorers_hero_is_no_weapon():
    env = duel("pistol", "hero rope", weapons={"pistol": {"defence": 4}})
    assert block(env, 2, "strength") == {"explorer": 1, "mastermind": 5}


@pytest.mark.parametrize(
    ("hands", "spirits", "ending", "points"),
    [
        (("rope", "pistol"), "backed", "duel_explorer", [-1, 1, -1, 1, -1]),
        (("rope", "pistol hero"), "backed", "duel_explorer", [-1, 2, -1, 1, -1]),
        (("rope", "pistol"), "team", "duel_explorer", [-1, 1, -1, 1, 1]),
        (("pistol", "rope hero"), "backed", "duel_mastermind", [1, -1, 1, -1, 1]),
        (("pistol", "rope"), "team", "duel_mastermind", [1, -1, 1, -1, -1]),
    ],
)
def test_the_higher_total_wins_and_the_spirits_score_by_the_option(hands, spirits, ending, points):
    env = duel(*hands, "true_mastermind", spirits_score=spirits)
    ask(env, "back", {3: "back explorer"})
    assert outcome(env) == (ending, points)
    assert [alive for *_, alive in told(env, "public", "reveal")] == [points[0] > 0, points[1] > 0, False, False, False]


def test_an_empty_deck_is_refilled_from_the_discards_and_the_dead_who_see_their_weapons_go():
    cards = {weapon: 0 for weapon in WEAPONS if weapon not in ("brick", "pistol", "rope")}
    env = stage("| close_door brick | pistol mercy", weapons_on_top="rope", cards=cards, obstacle_chance=1)
    ask(env, "obstacle", {1: "use brick"})
    ask(lock_out(env, 1, 2, 3, 4), "back", ALL_FOR_THE_EXPLORER)
    assert drawn(env) in ([(1, "rope"), (1, a), (1, b)] for a, b in (("brick", "pistol"), ("pistol", "brick")))
    assert hand(env, 2) == ["mercy"]
    assert known_hands(env.view("player_2")) == {"player_2": {"mercy": 1, "bluff": 3}}


def tie(deck, seed=0):
    """Both total 10, and the mastermind's three backers bring it nothing better."""
    spare = ("glass_shard", "ice_pick", "golf_club")
    weapons = {"hammer": {"attack": 5}, "pot_lid": {"defence": 5}}
    env = duel("hammer pot_lid", "pistol iron_plate", deck=f"{' '.join(spare)} {deck}", weapons=weapons, seed=seed)
    ask(env, "back")
    assert told(env, "public", "duel") == [(10, 10)]
    return env


@pytest.mark.parametrize(
    ("deck", "ending"),
    [
        ("knife brick", "duel_explorer"),
        ("brick knife", "duel_mastermind"),
        ("knife magazine", "duel_explorer"),
        ("magazine knife", "duel_mastermind"),
        ("magazine rope knife brick", "duel_explorer"),
        ("brick magazine rope knife", "duel_mastermind"),
    ],
)
def test_a_tie_compares_only_fresh_pairs_until_an_attack_is_higher(deck, ending):
    env = tie(deck)
    assert (outcome(env)[0], told(env, "all", "coin")) == (ending, [])
    assert drawn(env)[3:] == list(zip([1, 0, 1, 0], deck.split(), strict=False))


@pytest.mark.parametrize("deck", ["", "knife", "brick magazine"])
def test_with_no_pair_left_a_coin_decides(deck):
    games = [tie(deck, seed) for seed in range(10)]
    assert all(told(env, "public", "coin") for env in games)
    assert {outcome(env)[0] for env in games} == {"duel_explorer", "duel_mastermind"}


def test_in_a_tie_break_a_card_with_any_attack_is_an_attack():
    weapons = {"magazine": {"attack": 1, "defence": 5}}
    env = duel(
        "hero true_mastermind",
        "pistol iron_plate",
        deck="rope glass_shard ice_pick brick magazine",
        weapons=weapons | {"pistol": {"attack": 7}},
    )
    ask(env, "back")
    assert (told(env, "public", "duel"), outcome(env)[0]) == ([(12, 12)], "duel_explorer")
