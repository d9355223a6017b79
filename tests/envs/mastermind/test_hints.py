"""Step 4's cards: suspect, hero, check_body and mercy."""

import pytest

from mastermind_staging import (
    abandon,
    ask,
    bind,
    block,
    choices,
    hand,
    lock_out,
    party,
    sentence,
    skip_to,
    stage,
    told,
    witnesses,
)


def test_step_four_has_exactly_these_cards_and_targets():
    cards = "suspect check_body mercy true_mastermind hero close_door break_obstacle confiscate reshuffle quick_search"
    env = bind(abandon(stage(f"| {cards}"), 4), 3)
    assert choices(env, "card", 1) == {
        "pass",
        "play mercy",
        "play reshuffle",
        "play close_door",
        "play bluff",
        "play check_body player_4",
        "play suspect player_0",
        "play suspect player_2",
        "play suspect player_3",
        "play hero player_0",
        "play hero player_2",
        "play confiscate player_0",
        "play confiscate player_2",
    }


def test_mercy_needs_a_victim_check_body_an_outsider_and_a_joker_is_not_a_hint():
    assert choices(stage("mercy check_body hero true_mastermind"), "card", 0) == {"pass", "play bluff"}


@pytest.mark.parametrize(("target", "fact"), [(0, "guilty +4"), (2, "guilty +1"), (3, "clear +2")])
def test_suspect_tells_only_its_player_the_targets_side(target, fact):
    env = stage("| suspect | true_mastermind")
    ask(env, "card", {1: f"play suspect player_{target}"})
    assert told(env, 1, "suspect") == [("player_1", f"player_{target}", "guilty" in fact)]
    assert (witnesses(env, "suspect"), block(env, 1, "learned +0"), hand(env, 1)) == ([1], {fact: 1}, [])
    assert block(env, target, "learned") == {}


@pytest.mark.parametrize(("suspecter", "guilty"), [(1, True), (3, False)])
def test_cards_resolve_in_order(suspecter, guilty):
    env = stage("| suspect | hero | suspect | true_mastermind")
    ask(env, "card", {suspecter: "play suspect player_4", 2: "play hero player_4"})
    assert told(env, suspecter, "suspect")[0][-1] == guilty


@pytest.mark.parametrize(("mastermind", "role"), [(0, "explorer"), (2, "mastermind")])
def test_hero_swaps_true_mastermind_for_a_bluff_and_only_the_two_know(mastermind, role):
    env = stage("| hero | true_mastermind", mastermind=mastermind)
    ask(env, "card", {1: "play hero player_2"})
    assert (block(env, 2, "hand"), block(env, 0, "hand_size")["+2"]) == ({"+0 bluff": 4}, 4)
    assert (block(env, 2, "role"), told(env, 2, "role")[-1]) == ({f"+0 {role}": 1}, ("player_2", role))
    assert (witnesses(env, "hero"), told(env, 2, "hero")) == ([1, 2], [("player_1", "player_2", True)])
    assert [block(env, 1, "learned"), block(env, 2, "learned")] == [{"+0 hero_hit +1": 1}, {"+0 cured_by +4": 1}]


def test_hero_can_miss_and_is_spent():
    env = stage("| hero | true_mastermind")
    ask(env, "card", {1: "play hero player_0"})
    assert (witnesses(env, "hero"), told(env, 0, "hero")) == ([0, 1], [("player_1", "player_0", False)])
    assert (hand(env, 1), block(env, 1, "learned")) == ([], {"+0 hero_missed +4": 1})
    assert block(env, 2, "role") == {"+0 convert": 1}


def test_check_body_finds_the_dead_in_secret():
    env = abandon(stage("| check_body"), 2)
    ask(env, "card", {1: "play check_body player_2"})
    assert (witnesses(env, "body"), told(env, 1, "body")) == ([1], [("player_1", "player_2", False)])
    assert (block(env, 1, "learned"), told(env, "all", "exposed")) == ({"+0 dead +1": 1}, [])


def test_a_convert_that_finds_the_lurker_exposes_nobody():
    env = abandon(stage("| check_body true_mastermind"), 0)
    ask(env, "card", {1: "play check_body player_0"})
    assert (set(block(env, 1, "learned +0")), told(env, "all", "exposed")) == ({"alive +4", "guilty +4"}, [])


def test_an_explorer_exposes_the_lurker_once_and_the_chase_starts_next_round():
    env = abandon(stage("| check_body | check_body"), 0)
    ask(env, "card", {1: "play check_body player_0", 2: "play check_body player_0"})
    assert (told(env, "public", "exposed"), witnesses(env, "body")) == ([("player_0",)], [1, 2])
    assert (block(env, 4, "role +1"), block(env, 4, "alive +1")) == ({"mastermind": 1}, {"yes": 1})
    assert block(env, 4, "chase") == {"exposed": 1, "rooms": 3, "wounded": 1}
    assert block(skip_to(env, "summon"), 4, "clock")["round"] == 3


def test_a_rescuer_goes_back_openly_and_the_victim_returns_at_once():
    env = bind(stage("| mercy", obstacle_chance=1), 2)
    ask(env, "card", {1: "play mercy"})
    assert (told(env, "public", "rescue"), block(env, 0, "mark rescuing")) == ([("player_1", "player_2")], {"+1": 1})
    assert (witnesses(env, "body"), block(env, 1, "learned")) == ([1], {"+0 alive +1": 1})
    assert choices(env, "return", 2) == {"return"}
    assert ask(env, "obstacle_debate") == party(env) == [0, 1, 2, 3, 4]
    assert ("player_2", "return", "return") in told(env, "public", "move")


def test_a_rescuer_learns_that_the_victim_is_dead():
    env = sentence(stage("knife | mercy"), 2, 0, "knife")
    ask(env, "card", {1: "play mercy"})
    assert (told(env, 1, "body"), choices(env, "return", 2)) == ([("player_1", "player_2", False)], {"pass"})


def test_suspect_reads_a_victim_that_has_just_been_killed():
    env = sentence(stage("knife | suspect | true_mastermind"), 2, 0, "knife")
    ask(env, "card", {1: "play suspect player_2"})
    assert told(env, 1, "suspect") == [("player_1", "player_2", True)]


def test_check_body_exposes_a_mastermind_that_a_door_shut_out():
    env = lock_out(stage("| close_door check_body"), 1, 0)
    ask(env, "card", {1: "play check_body player_0"})
    assert told(env, "public", "exposed") == [("player_0",)]


@pytest.mark.parametrize(("hero", "exposed"), [(1, [("player_0",)]), (3, [])])
def test_a_convert_exposes_the_lurker_only_if_it_has_been_cured_first(hero, exposed):
    env = abandon(stage("| hero | check_body true_mastermind | hero", cards={"hero": 2}), 0)
    ask(env, "card", {hero: "play hero player_2", 2: "play check_body player_0"})
    assert told(env, "public", "exposed") == exposed
