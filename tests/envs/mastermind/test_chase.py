"""The chase: the mastermind's six cards, the hero's sprint, and how it ends."""

import pytest

from hiddenroles.envs.mastermind.cards import CARDS, WEAPONS
from mastermind_staging import (
    abandon,
    ask,
    block,
    choices,
    expose,
    hand,
    labels,
    lock_out,
    outcome,
    party,
    phase,
    record,
    skip_to,
    stage,
    told,
    witnesses,
)
from support import play


def chase(hands="", powers="", **options):
    """`hands` begin at seat 1. The chase's first round is round 3, which seat 2 leads."""
    return expose(stage(f"| check_body {hands}", powers=powers, **options))


def summon(env, *cards):
    play(skip_to(env, "summon"), *(f"play {card}" for card in cards))
    return env


def rooms_after_round(env):
    ask(env, "hero")
    return told(env, "public", "chase")[-1][0]


def test_the_mastermind_draws_two_in_secret_keeps_them_and_plays_at_most_two():
    env = chase(powers="nothing heal redo nothing")
    assert choices(env, "summon", 0) == {"pass", "play nothing", "play heal"}
    assert (block(env, 0, "powers"), block(env, 1, "powers"), hand(env, 0)) == ({"heal": 1, "nothing": 1}, {}, [])
    assert told(env, 0, "gain")[-1] == ("player_0", "heal", "mastermind")
    assert ask(env, "summon") == [0]
    assert choices(env, "summon", 0) == {"pass", "play nothing", "play heal", "play redo"}
    summon(env, "nothing", "nothing")
    assert (phase(env), block(env, 1, "summoned")) == ("hero", {"nothing": 2})
    assert block(env, 0, "powers") == {"heal": 1, "redo": 1}
    assert told(env, "public", "move")[-1] == ("player_0", "play nothing", "summon")


def test_the_party_advances_a_room_a_round_and_catches_the_mastermind_after_max_rounds():
    env = chase("| hero | true_mastermind", max_rounds=2)
    assert outcome(env) == ("caught", [-1, 1, 2, -1, 1])
    assert told(env, "public", "chase") == [(2, 4, 0, True), (1, 3, 0, True), (0, 2, 0, True)]


@pytest.mark.parametrize(
    ("rounds", "expected"), [(3, ("escape", [1, -1, 1, -1, -1])), (4, ("caught", [-1, 1, -1, 1, 1]))]
)
def test_the_mastermind_escapes_unless_the_party_arrives_by_the_last_round(rounds, expected):
    assert outcome(chase("| true_mastermind", chase_rounds=rounds, chase_rooms=4)) == expected


@pytest.mark.parametrize(
    ("dead", "expected"), [((4,), ("caught", [-1, 1, -1, 1, 1])), ((3, 4), ("outnumbered", [1, -1, 1, -1, -1]))]
)
def test_the_masterminds_side_needs_more_living_seats_to_outnumber(dead, expected):
    assert outcome(abandon(chase("| true_mastermind"), *dead)) == expected


def test_two_breakers_clear_the_obstacles_even_from_one_seat_in_two_laps():
    env = summon(chase("| | brick break_obstacle", "obstacles"), "obstacles")
    assert block(env, 1, "chase")["obstacles"] == 2
    assert ask(env, "barrier", {3: "use brick, use break_obstacle"}) == [2, 3, 4, 1, 2, 3]
    assert (rooms_after_round(env), told(env, "public", "setback")) == (2, [])


@pytest.mark.parametrize(("moves", "laps"), [({}, 1), ({1: "use brick"}, 2)])
def test_an_obstacle_left_after_a_lap_of_passes_costs_one_advance(moves, laps):
    env = summon(chase("brick", "obstacles"), "obstacles")
    assert ask(env, "barrier", moves) == [2, 3, 4, 1] * laps
    assert block(env, 1, "chase")["setbacks"] == 1
    assert [rooms_after_round(env) for _ in range(2)] == [3, 2]


def test_lost_advances_add_up_and_carry_over():
    env = chase(powers="obstacles obstacles")
    summon(summon(env, "obstacles"), "obstacles")
    assert [rooms_after_round(env) for _ in range(5)] == [3, 3, 2, 1, 0]


def test_hero_advances_a_room_whatever_was_lost_and_is_spent():
    env = summon(chase("hero", "obstacles", chase_rooms=1), "obstacles")
    assert choices(env, "hero", 2) == {"pass"}
    assert ask(env, "hero", {1: "use hero"}) == [2, 3, 4, 1]
    assert outcome(env) == ("caught", [-1, 1, 1, 1, 1])


def test_hero_adds_to_the_ordinary_advance():
    env = chase("hero")
    ask(env, "hero", {1: "use hero"})
    assert block(env, 1, "chase")["rooms"] == 1


def test_tentacles_need_an_attack_or_defence_of_three():
    env = summon(chase(" ".join(["|", *WEAPONS, "hero", "true_mastermind"]), "tentacles"), "tentacles")
    strong = ("pistol", "hammer", "knife", "golf_club", "iron_plate", "pot_lid")
    assert choices(env, "tentacles", 2) == {"pass", *(f"use {card}" for card in strong)}


def test_tentacles_kill_openly_and_the_survivors_may_report_it():
    env = summon(chase("knife | pot_lid | pistol", "tentacles"), "tentacles")
    assert ask(env, "tentacles", {1: "use knife", 2: "use pot_lid"}) == [2, 3, 4, 1]
    assert (party(env), hand(env, 1), witnesses(env, "died")) == ([1, 2], [], [0, 1, 2, 3, 4])
    assert (told(env, "public", "died"), block(env, 1, "alive +2")) == ([("player_3",), ("player_4",)], {"no": 1})
    ask(env, "discuss", {1: "say body player_3 dead"})
    assert labels(env) == ["truth"]


def test_tentacles_that_kill_everyone_are_a_wipeout():
    assert outcome(summon(chase("| true_mastermind", "tentacles"), "tentacles")) == ("wipeout", [1, -1, 1, -1, -1])


def test_weight_limit_drops_half_rounded_down_in_secret_and_never_the_converts_card():
    for seed in range(5):
        env = chase(
            "| true_mastermind rope | mercy mercy mercy | pistol", "weight_limit", cards={"bluff": 0}, seed=seed
        )
        summon(env, "weight_limit")
        assert (block(env, 0, "hand_size"), hand(env, 2)) == ({"+2": 1, "+3": 2, "+4": 1}, ["true_mastermind"])
        assert (told(env, 2, "drop"), witnesses(env, "drop")) == ([("player_2", "rope")], [2, 3])


def test_redo_adds_a_room_only_when_the_party_is_nearer_than_it_began():
    env = chase(powers="redo redo")
    assert rooms_after_round(summon(env, "redo")) == 2
    assert block(summon(env, "redo"), 1, "chase")["rooms"] == 3


def test_a_lone_explorer_chases_on_and_beats_a_wounded_mastermind_without_a_fight():
    env = lock_out(chase("close_door"), 1, 2, 3, 4)
    assert outcome(env) == ("caught", [-1, 1, 1, 1, 1])
    assert (len(told(env, "public", "chase")), told(env, "all", "showdown")) == (3, [])


def test_a_healed_mastermind_duels_a_lone_explorer():
    env = summon(lock_out(chase("close_door", "heal"), 1, 2, 3, 4), "heal")
    assert "wounded" not in block(env, 1, "chase")
    assert told(skip_to(env, "back"), "public", "showdown") == [("player_0", "player_1")]


def test_a_lone_convert_that_arrives_usurps():
    env = lock_out(chase("| close_door true_mastermind"), 2, 1, 3, 4)
    assert outcome(env) == ("usurped", [-1, -1, 2, -1, -1])


def test_a_chase_round_has_its_execution_and_its_obstacle_and_a_delay_does_not_skip_the_chase():
    env = abandon(stage("| check_body brick hammer", obstacle_chance=1), 0)
    ask(env, "obstacle", {1: "use brick"})
    ask(env, "card", {1: "play check_body player_0"})
    ask(env, "obstacle", {1: "use hammer"})
    ask(abandon(env, 4), "obstacle")
    assert (party(env), told(env, "public", "round")[-1]) == ([1, 2, 3], (4, "player_3", True))
    assert rooms_after_round(env) == 1


def test_the_masterminds_cards_run_out_and_never_reach_the_discards():
    none = dict.fromkeys(("obstacles", "tentacles", "heal", "weight_limit", "redo"), 0)
    env = summon(chase(cards=none), "nothing", "nothing")
    assert choices(env, "summon", 0) == {"pass"}
    assert [card for card, copies in zip(CARDS, record(env).discards, strict=False) if copies] == ["check_body"]


def test_weight_limit_spares_those_outside_the_party():
    env = summon(abandon(chase(powers="weight_limit"), 4), "weight_limit")
    assert witnesses(env, "drop") == [1, 2, 3]


def test_the_weapons_option_decides_what_stops_the_tentacles():
    weapons = {"rope": {"defence": 3}, "pistol": {"attack": 2}}
    env = summon(chase("rope pistol", "tentacles", weapons=weapons), "tentacles")
    assert choices(env, "tentacles", 1) == {"pass", "use rope"}
