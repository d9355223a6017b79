"""Step 5: untying, the door, the victim's return, and obstacles."""

import pytest

from hiddenroles.envs.mastermind.cards import WEAPONS
from mastermind_staging import (
    abandon,
    ask,
    bind,
    block,
    call_execution,
    choices,
    hand,
    lock_out,
    outcome,
    party,
    phase,
    sentence,
    skip_to,
    stage,
    told,
    witnesses,
)

ARSENAL = " ".join([*WEAPONS, "break_obstacle", "hero", "true_mastermind"])
FREEING = {"pass", "use knife", "use ice_pick", "use glass_shard"}
BREAKERS = {"pass", "use hammer", "use golf_club", "use brick", "use break_obstacle"}
JOKERS = {"use hero", "use true_mastermind"}


@pytest.mark.parametrize(("mastermind", "jokers"), [(0, JOKERS), (1, set())])
def test_which_cards_free_and_which_break(mastermind, jokers):
    assert choices(bind(stage(ARSENAL, mastermind=mastermind), 0), "untie", 0) == FREEING | jokers
    assert choices(stage(ARSENAL, mastermind=mastermind, obstacle_chance=1), "obstacle", 0) == BREAKERS | jokers
    env = stage(f"{ARSENAL} | close_door", mastermind=mastermind)
    ask(env, "act", {0: "act barricade", 1: "play close_door"})
    assert choices(env, "door", 0) == BREAKERS | jokers


def test_the_weapons_option_changes_effects():
    weapons = {"rope": {"frees": True, "breaks": True}, "knife": {"frees": False}, "brick": {"breaks": False}}
    env = bind(stage("rope knife brick", weapons=weapons), 0)
    assert choices(env, "untie", 0) == {"pass", "use rope"}
    assert choices(stage("rope brick", weapons=weapons, obstacle_chance=1), "obstacle", 0) == {"pass", "use rope"}


@pytest.mark.parametrize("card", ["knife", "hero", "true_mastermind"])
def test_a_mastermind_that_frees_itself_in_secret_may_return_or_lurk(card):
    env = bind(stage(card), 0)
    assert ask(env, "untie", {0: f"use {card}"}) == [0]
    assert (hand(env, 0), block(env, 0, "bound"), block(env, 1, "bound")) == ([], {"no": 1}, {})
    assert card not in str(env.view("player_1"))
    assert choices(env, "return", 0) == {"return", "lurk"}


@pytest.mark.parametrize("hands", ["| knife", "| knife true_mastermind"])
def test_any_other_freed_victim_must_return(hands):
    env = bind(stage(hands), 1)
    ask(env, "untie", {1: "use knife"})
    assert choices(env, "return", 1) == {"return"}


def test_the_dead_and_the_rescued_have_nothing_to_untie():
    assert choices(sentence(stage("rope | knife"), 1, 0, "rope"), "untie", 1) == {"pass"}
    env = bind(stage("mercy | knife"), 1)
    ask(env, "card", {0: "play mercy"})
    assert choices(env, "untie", 1) == {"pass"}


def test_dying_and_lurking_look_the_same_to_the_party():
    views = []
    for mastermind, moves in ((0, ("pass", "pass")), (1, ("pass", "pass")), (1, ("use knife", "lurk"))):
        env = bind(stage("| knife", mastermind=mastermind), 1)
        ask(env, "untie", {1: moves[0]})
        ask(env, "return", {1: moves[1]})
        assert block(env, 1, "alive +0") == {"yes" if mastermind == 1 else "no": 1}
        views.append((env.view("player_2"), env.observe("player_2")["observation"].tolist()))
    assert views[0] == views[1] == views[2]
    assert told(env, "public", "left_behind") == [(["player_1"],)]


def test_a_barricader_cannot_close_the_door_while_its_barricade_stands():
    env = skip_to(stage("| close_door"), "act", 1)
    env.step(env.legal_moves()["act barricade"])
    assert choices(env, "instant", 1) == choices(env, "card", 1) == {"pass", "play bluff"}


def test_a_barricade_lost_to_an_execution_neither_stops_a_closer_nor_locks_anyone_in():
    env = call_execution(stage("| close_door"), {1: "act barricade", 2: "act barricade"})
    ask(env, "vote", {seat: f"vote player_{(seat + 1) % 5}" for seat in range(5)})
    ask(env, "card", {1: "play close_door"})
    assert (phase(env), party(env), witnesses(env, "closers")) == ("discuss", [0, 1, 2, 3, 4], [1])


def test_closers_from_both_steps_learn_of_each_other_and_an_idle_door_is_unseen():
    env = stage("| close_door | | close_door")
    ask(env, "act", {1: "play close_door"})
    assert (block(env, 1, "closing"), witnesses(env, "closers")) == ({"+0 yes": 1}, [])
    ask(env, "card", {3: "play close_door"})
    assert (witnesses(env, "closers"), told(env, 1, "closers")) == ([1, 3], [(["player_1", "player_3"],)])
    assert [block(env, 1, "learned"), block(env, 3, "learned")] == [{"+0 door +2": 1}, {"+0 door +3": 1}]
    assert told(env, "all", "locked") == []


def test_locked_barricaders_die_and_the_mastermind_lurks():
    env = lock_out(stage("| close_door"), 1, 0, 3)
    assert told(env, "public", "locked") == told(env, "public", "left_behind") == [(["player_0", "player_3"],)]
    assert (party(env), witnesses(env, "died"), witnesses(env, "lurks")) == ([1, 2, 4], [3], [0])
    assert ask(env, "discuss") == [1, 2, 4]


def test_one_breaker_lets_everyone_out():
    env = stage("| close_door | brick | hammer")
    ask(env, "act", {0: "act barricade", 1: "play close_door", 2: "act barricade", 3: "act barricade"})
    assert set(block(skip_to(env, "door"), 0, "mark locked_in")) == {"+0", "+2", "+3"}
    assert ask(env, "door", {2: "use brick"}) == [0, 2]
    assert (party(env), hand(env, 2), hand(env, 3)) == ([0, 1, 2, 3, 4], [], ["hammer"])
    assert ("player_2", "use brick", "door") in told(env, "public", "move")


@pytest.mark.parametrize(("moves", "left"), [({}, [0, 2]), ({1: "use brick"}, [0, 1, 2, 3, 4])])
def test_the_door_locks_in_rescuers_and_the_victim_who_is_asked_last(moves, left):
    env = bind(stage("| brick | close_door | mercy | mercy"), 1)
    ask(env, "card", {2: "play close_door", 3: "play mercy", 4: "play mercy"})
    assert ask(env, "door", moves) == [3, 4, 1]
    assert choices(env, "return", 1) == {"return" if moves else "pass"}
    ask(env, "return")
    assert party(env) == left
    assert len(told(env, "all", "died")) == 5 - len(left)


def test_a_bound_or_dead_victim_cannot_break_the_door():
    env = bind(stage("| brick | close_door"), 1)
    ask(env, "card", {2: "play close_door"})
    assert choices(env, "door", 1) == {"pass"}
    env = sentence(stage("rope | brick | close_door | mercy"), 1, 0, "rope")
    ask(env, "card", {2: "play close_door", 3: "play mercy"})
    assert choices(env, "door", 1) == {"pass"}


@pytest.mark.parametrize("joker", ["hero", "true_mastermind"])
@pytest.mark.parametrize("where", ["door", "obstacle"])
def test_a_joker_used_openly_gives_the_mastermind_away_but_starts_no_chase(joker, where):
    env = stage(f"{joker} | close_door", obstacle_chance=1)
    ask(env, "act", {0: "act barricade", 1: "play close_door"} if where == "door" else {})
    ask(env, where, {0: f"use {joker}"})
    assert ("player_0", f"use {joker}", where) in told(env, "public", "move")
    assert (hand(env, 0), block(env, 4, "role +1"), told(env, "all", "exposed")) == ([], {"mastermind": 1}, [])


def test_a_monster_that_spares_nobody_slays_a_trapped_mastermind_but_not_a_willing_lurker():
    options = {"monster_spares_mastermind": False}
    assert abandon(stage(**options), 0).result().ending == "slain"
    env = lock_out(stage("| close_door | hero", **options), 1, 0, 2)
    assert (phase(env), outcome(env)) == ("over", ("slain", [-1, 1, 1, 1, 1]))
    env = bind(stage("knife", **options), 0)
    ask(env, "untie", {0: "use knife"})
    ask(env, "return", {0: "lurk"})
    assert phase(env) == "discuss"


def test_a_mastermind_left_alone_wins_with_its_dead_convert():
    env = lock_out(stage("close_door | true_mastermind", max_rounds=1), 0, 1, 2, 3, 4)
    assert outcome(env) == ("wipeout", [1, 1, -1, -1, -1])


def test_the_first_breaker_clears_an_obstacle():
    env = stage("| | break_obstacle | brick", obstacle_chance=1)
    assert ask(env, "obstacle_debate") == [0, 1, 2, 3, 4]
    assert (told(env, "public", "obstacle"), block(env, 0, "chase")) == ([()], {"obstacles": 1})
    assert ask(env, "obstacle", {2: "use break_obstacle"}) == [0, 1, 2]
    assert (phase(env), hand(env, 2)) == ("discuss", [])


def test_a_standing_obstacle_starts_the_next_round_at_step_four_with_no_barricades():
    env = stage("| close_door", obstacle_chance=1)
    ask(env, "act", {2: "act barricade"})
    ask(env, "obstacle")
    assert (phase(env), told(env, "public", "round")[-1]) == ("card", (2, "player_1", True))
    ask(env, "card", {1: "play close_door"})
    assert told(env, "all", "locked") == []


def test_the_default_die_shows_an_obstacle_about_one_move_in_six():
    obstacles = 0
    for seed in range(12):
        env = stage(seed=seed, players=4, talk_rounds=0, max_rounds=26, obstacle_chance="1/6")
        obstacles += len(told(skip_to(env, "over"), "public", "obstacle"))
    assert 30 < obstacles < 70


def test_a_mastermind_that_is_trapped_as_a_rescuer_lurks():
    env = bind(stage("mercy | close_door"), 2)
    ask(env, "card", {0: "play mercy", 1: "play close_door"})
    ask(env, "return")
    assert (party(env), witnesses(env, "lurks"), witnesses(env, "died")) == ([1, 3, 4], [0], [2])


def test_a_victim_that_returns_shows_its_hand_size_and_weapons_again():
    env = stage("| knife rope")
    ask(env, "discuss", {1: "show rope"})
    ask(bind(env, 1), "untie", {1: "use knife"})
    assert (block(env, 0, "shown"), "+1" in block(env, 0, "hand_size")) == ({}, False)
    ask(env, "return")
    assert (block(env, 0, "shown"), block(env, 0, "hand_size")["+1"]) == ({"+1 rope": 1}, 4)


def test_a_party_of_two_plays_on_while_the_mastermind_lurks():
    env = lock_out(stage("| close_door"), 1, 0, 3, 4)
    assert (phase(env), party(env)) == ("discuss", [1, 2])


def test_hero_is_no_bonus_to_the_masterminds_side():
    env = stage("hero | hero true_mastermind", cards={"hero": 2}, max_rounds=1)
    assert outcome(env) == ("monster", [1, 1, -1, -1, -1])
