"""The execution: the vote, offers, the strike, mercy and armour."""

import pytest

from mastermind_staging import (
    ask,
    bind,
    block,
    call_execution,
    choices,
    hand,
    outcome,
    party,
    phase,
    sentence,
    skip_to,
    stage,
    told,
    witnesses,
)
from support import play


def test_votes_are_sealed_and_for_another_and_a_tie_at_the_top_binds_nobody():
    env = call_execution(stage())
    assert choices(env, "vote", 0) == {f"vote player_{seat}" for seat in (1, 2, 3, 4)}
    play(env, "vote player_2")
    assert (block(env, 0, "ballot"), block(env, 1, "ballot")) == ({"+0 +2": 1}, {"+0 none": 1})
    play(env, "vote player_2", "vote player_1", "vote player_1", "vote player_3")
    assert (phase(env), party(env), told(env, "public", "bound")) == ("card", [0, 1, 2, 3, 4], [(None,)])
    assert set(block(env, 1, "ballot")) == set(block(env, 1, "votes")) == {"+4 +1", "+0 +1", "+1 +0", "+2 +0", "+3 +2"}


def test_a_plurality_binds_and_the_victim_leaves_the_party():
    env = call_execution(stage("| | | | knife"))
    ask(env, "debate", {4: "show knife"})
    play(env, "vote player_1", "vote player_4", "vote player_4", "vote player_2", "vote player_0")
    assert (told(env, "public", "bound"), block(env, 0, "mark victim")) == ([("player_4",)], {"+4": 1})
    assert set(block(env, 0, "mark party")) == set(block(env, 0, "hand_size")) == {"+0", "+1", "+2", "+3"}
    assert (block(env, 0, "shown"), block(env, 4, "bound")) == ({}, {"yes": 1})
    assert (ask(env, "offer"), phase(env)) == ([0, 1, 2, 3], "card")


def test_only_attack_weapons_and_the_masterminds_jokers_can_be_offered():
    env = bind(stage("hero | knife iron_plate true_mastermind break_obstacle"), 4)
    assert choices(env, "offer", 0) == {"pass", "offer hero"}
    assert choices(env, "offer", 1) == {"pass", "offer knife"}
    play(env, "offer knife")
    assert (block(env, 0, "shown"), block(env, 0, "offer")) == ({"+1 knife": 1}, {"+1": 3})
    assert choices(env, "strike_vote", 1) == {"bind", "strike player_1"}


@pytest.mark.parametrize(
    ("ballots", "striker"),
    [((0, 0, None, None), None), ((0, 0, 2, 2), 2), ((0, 0, 2, None), 0), ((0, 2, None, None), None)],
)
def test_a_tie_with_bind_binds_and_a_tie_of_offers_goes_to_the_first_in_order(ballots, striker):
    env = stage("knife | | rope")
    ask(env, "card")  # in round 2, seat 2 comes before seat 0
    ask(bind(env, 4), "offer", {0: "offer knife", 2: "offer rope"})
    ask(env, "strike_vote", {seat: f"strike player_{at}" for seat, at in enumerate(ballots) if at is not None})
    assert set(block(env, 0, "strike")) == {
        *(f"+{seat} {'bind' if at is None else f'+{at}'}" for seat, at in enumerate(ballots)),
        "+4 none",
    }
    skip_to(env, "card")
    assert [agent for agent, *_ in told(env, "public", "strike")] == [f"player_{striker}"] * (striker is not None)
    assert [hand(env, 0), hand(env, 2)] == [["knife"] * (striker != 0), ["rope"] * (striker != 2)]


def test_a_strike_kills_in_secret_and_the_dead_keep_their_cards_and_watch():
    env = sentence(stage("| knife | | | magazine"), 4, 1, "knife")
    assert ask(env, "mercy") == [0, 2, 3]
    assert ask(env, "armour") == [4]
    assert told(env, "public", "strike") == [("player_1", "player_4", "knife")]
    assert (witnesses(env, "died"), block(env, 4, "alive +0"), block(env, 0, "alive +4")) == ([4], {"no": 1}, {})
    skip_to(env, "discuss")
    assert (hand(env, 4), len(told(env, 4, "round")), any(env.terminations.values())) == (["magazine"], 2, False)


def test_the_first_plea_for_mercy_takes_the_card_and_the_victim_stays_bound():
    env = sentence(stage("| knife | mercy | mercy"), 4, 1, "knife")
    assert choices(env, "mercy", 0) == {"pass"}
    assert ask(env, "mercy", {2: "play mercy"}) == [0, 2]
    assert [hand(env, seat) for seat in (1, 2, 3)] == [[], ["knife"], ["mercy"]]
    assert (phase(env), block(env, 0, "shown"), block(env, 4, "bound")) == ("card", {"+2 knife": 1}, {"yes": 1})
    assert told(env, "public", "spared") == [("player_2", "player_1", "knife")]
    assert told(env, "public", "strike") == []


@pytest.mark.parametrize(("joker", "role"), [("hero", "explorer"), ("true_mastermind", "convert")])
def test_a_joker_taken_by_mercy_is_an_ordinary_card_again(joker, role):
    env = sentence(stage(f"{joker} | mercy"), 4, 0, joker)
    assert (block(env, 1, "role +4"), block(env, 1, "offer")) == ({"mastermind": 1}, {"+4": 6})
    ask(env, "mercy", {1: "play mercy"})
    assert (hand(env, 1), block(env, 1, "role +0"), block(env, 1, "shown")) == ([joker], {role: 1}, {})
    assert block(env, 2, "learned") == ({"+0 guilty +4": 1} if role == "convert" else {})


@pytest.mark.parametrize(
    ("weapon", "armour"),
    [
        ("pistol", "iron_plate"),
        ("hammer", "iron_plate"),
        ("knife", "iron_plate pot_lid"),
        ("golf_club", "iron_plate pot_lid"),
        ("ice_pick", "iron_plate pot_lid magazine"),
        ("rope", "iron_plate pot_lid magazine"),
        ("hero", ""),
        ("true_mastermind", ""),
    ],
)
def test_armour_must_be_at_least_the_attack(weapon, armour):
    env = sentence(stage(f"{weapon} | iron_plate pot_lid magazine brick"), 1, 0, weapon)
    assert choices(env, "armour", 1) == {"pass", *(f"use {card}" for card in armour.split())}
    assert hand(env, 0) == []


@pytest.mark.parametrize("armour", ["iron_plate", "hero", "true_mastermind"])
def test_armour_is_spent_in_secret_and_the_victim_lives(armour):
    env = sentence(stage(f"{armour} | pistol"), 0, 1, "pistol")
    ask(env, "armour", {0: f"use {armour}"})
    assert (hand(env, 0), block(env, 0, "alive +0"), block(env, 1, "alive +4")) == ([], {"yes": 1}, {})
    assert armour not in str(env.view("player_1"))
    assert block(env, 1, "role") == {"+0 explorer": 1}


def test_only_the_mastermind_has_jokers():
    env = sentence(stage("rope | hero true_mastermind"), 1, 0, "rope")
    assert choices(env, "armour", 1) == {"pass"}


def test_the_weapons_option_changes_values():
    weapons = {"rope": {"attack": 7}, "pistol": {"attack": 0, "defence": 7}}
    env = bind(stage("hero | rope pistol", weapons=weapons), 4)
    assert choices(env, "offer", 1) == {"pass", "offer rope"}
    env = sentence(stage("hero pistol | rope", weapons=weapons), 0, 1, "rope")
    assert choices(env, "armour", 0) == {"pass", "use pistol"}


def test_killing_the_mastermind_ends_the_game_at_once_and_a_living_hero_scores_two():
    env = sentence(stage("| knife | hero | true_mastermind"), 0, 1, "knife")
    ask(env, "armour")
    assert phase(env) == "over"
    assert outcome(env) == ("slain", [-1, 1, 2, -1, 1])


def test_a_dead_explorer_wins_one_point_even_with_hero():
    env = bind(stage("| knife | hero"), 2)
    ask(env, "return")
    assert outcome(sentence(env, 0, 1, "knife")) == ("slain", [-1, 1, 1, 1, 1])
