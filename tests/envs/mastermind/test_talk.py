"""Discussions: laps, showing and giving, and the label of each statement."""

import pytest

from mastermind_staging import (
    abandon,
    ask,
    bind,
    block,
    call_execution,
    choices,
    expose,
    hand,
    labels,
    phase,
    sentence,
    skip_to,
    stage,
    told,
)
from support import play


def label(env, seat, statement):
    ask(env, "discuss", {seat: f"say {statement}"})
    return labels(env)[-1]


def check(env, seat, card, target):
    ask(env, "card", {seat: f"play {card} player_{target}"})
    return env


def handling(moves):
    return {move for move in moves if move.startswith(("show", "give"))}


@pytest.mark.parametrize("laps", [1, 2, 4])
def test_every_discussion_has_talk_rounds_laps(laps):
    env = stage(talk_rounds=laps)
    assert ask(env, "discuss") == [0, 1, 2, 3, 4] * laps
    assert ask(call_execution(env), "debate") == [0, 1, 2, 3, 4] * laps


def test_without_talk_only_the_opening_lap_is_left_and_it_has_no_statements():
    env = stage("knife", talk_rounds=0, obstacle_chance=1)
    assert set(env.legal_moves()) == {"pass", "show knife"}
    assert ask(env, "discuss") == [0, 1, 2, 3, 4]
    skip_to(sentence(env, 1, 0, "knife"), "obstacle")
    assert [name for (name,) in told(env, "public", "phase") if "debate" in name] == []


def test_a_seat_may_show_and_give_twice_a_turn_and_a_gift_stays_shown():
    env = stage("knife rope | brick")
    assert handling(env.legal_moves()) == {"show knife", "show rope"}
    play(env, "show knife")
    assert handling(env.legal_moves()) == {"show rope", *(f"give knife player_{seat}" for seat in range(1, 5))}
    assert block(env, 4, "shown") == {"+1 knife": 1}
    play(env, "give knife player_1")
    assert (env.agent_selection, handling(env.legal_moves())) == ("player_0", set())
    assert [hand(env, 0), hand(env, 1)] == [["rope"], ["brick", "knife"]]
    assert block(env, 4, "shown") == {"+2 knife": 1}
    assert told(env, "public", "holding")[-2:] == [("player_0", 4, []), ("player_1", 5, ["knife"])]
    play(env, "say have weapon", "give knife player_2", "show brick")


def test_a_joker_cannot_be_shown():
    assert handling(stage("hero true_mastermind").legal_moves()) == set()


def test_gifts_go_only_to_the_party_but_statements_may_name_anyone_else():
    env = abandon(stage("| knife"), 2)
    play(env, "show knife")
    assert handling(env.legal_moves()) == {f"give knife player_{seat}" for seat in (0, 3, 4)}
    assert {move for move in env.legal_moves() if "accuse" in move} == {f"say accuse player_{s}" for s in (0, 2, 3, 4)}


def test_there_is_no_giving_in_the_debate_over_a_strike():
    env = bind(stage("knife rope"), 1)
    ask(env, "offer", {0: "offer knife"})
    assert handling(choices(env, "strike_debate", 0)) == {"show rope"}


def test_everyone_hears_statements_and_a_later_claim_replaces_its_opposite():
    env = stage(talk_rounds=2)
    said = {0: "say accuse player_1, say vouch player_1", 1: "say plan execute, say have breaker"}
    ask(env, "discuss", said | {2: "say checked player_3 guilty, say body player_3 dead"})
    assert set(block(env, 0, "claim")) == {"+0 vouch +1", "+2 guilty +3", "+2 dead +3"}
    assert set(block(env, 4, "claim")) == {"+1 vouch +2", "+3 guilty +4", "+3 dead +4"}
    assert (block(env, 4, "plan +2"), block(env, 4, "boast")) == ({"execute": 1}, {"+2 breaker": 1})
    assert told(env, "public", "say")[0] == told(env, "all", "say")[0] == ("player_0", "say accuse player_1")


@pytest.mark.parametrize(
    ("seat", "statement", "expected"),
    [
        (1, "accuse player_0", "truth"),
        (1, "accuse player_2", "truth"),
        (1, "accuse player_3", "mistake"),
        (1, "vouch player_3", "truth"),
        (1, "vouch player_2", "mistake"),
        (2, "vouch player_0", "mistake"),
        (0, "accuse player_3", "mistake"),
        (1, "checked player_0 guilty", "lie"),
        (1, "checked player_3 clear", "lie"),
        (1, "body player_3 alive", "lie"),
        (1, "body player_3 dead", "lie"),
        (1, "door player_3", "lie"),
        (1, "have weapon", "truth"),
        (1, "have breaker", "lie"),
        (3, "have breaker", "truth"),
        (3, "have weapon", "lie"),
        (4, "have breaker", "truth"),
        (0, "have weapon", "truth"),
        (0, "have breaker", "truth"),
        (2, "have weapon", "lie"),
    ],
)
def test_labels_before_anything_has_been_checked(seat, statement, expected):
    env = stage("hero | magazine | true_mastermind | break_obstacle | brick", max_rounds=1)
    assert label(env, seat, statement) == expected


@pytest.mark.parametrize(("hands", "cards"), [("true_mastermind", {}), ("", {"true_mastermind": 0})])
def test_a_mastermind_that_knows_there_is_no_convert_lies_when_it_accuses(hands, cards):
    assert label(stage(hands, cards=cards, max_rounds=1), 0, "accuse player_1") == "lie"


@pytest.mark.parametrize(
    ("card", "target", "statement", "expected"),
    [
        ("suspect", 0, "checked player_0 guilty", "truth"),
        ("suspect", 0, "checked player_0 clear", "lie"),
        ("suspect", 0, "vouch player_0", "lie"),
        ("suspect", 2, "checked player_2 clear", "truth"),
        ("suspect", 2, "accuse player_2", "lie"),
        ("check_body", 4, "body player_4 dead", "truth"),
        ("check_body", 4, "body player_4 alive", "lie"),
    ],
)
def test_labels_after_a_real_check(card, target, statement, expected):
    env = check(abandon(stage(f"| {card}", max_rounds=3), 4), 1, card, target)
    assert label(env, 1, statement) == expected


@pytest.mark.parametrize(("checks", "expected"), [(1, "mistake"), (2, "lie")])
def test_a_stale_report_is_a_mistake_unless_the_speaker_knows_better(checks, expected):
    env = stage("| suspect suspect | smart_search", hints="true_mastermind", max_rounds=3)
    ask(check(env, 1, "suspect", 2), "act", {2: "play smart_search hint"})
    if checks == 2:
        check(env, 1, "suspect", 2)
    assert label(env, 1, "checked player_2 clear") == expected


def test_a_mastermind_that_has_salvaged_the_card_knows_that_its_old_check_is_stale():
    def salvage(seed):
        env = stage("suspect desperate_search | hero | true_mastermind", seed=seed, max_rounds=3)
        ask(env, "card", {0: "play suspect player_2", 1: "play hero player_2"})
        ask(env, "act", {0: "play desperate_search"})
        return env

    env = next(env for env in map(salvage, range(50)) if hand(env, 0) == ["true_mastermind"])
    assert label(env, 0, "vouch player_2") == "truth"


def test_a_label_goes_by_the_facts_when_it_was_said():
    env = stage("| | smart_search", hints="true_mastermind", max_rounds=1)
    ask(env, "discuss", {1: "say vouch player_2"})
    ask(env, "act", {2: "play smart_search hint"})
    assert labels(env) == ["truth"]


def test_vouching_for_an_exposed_mastermind_is_a_lie():
    assert label(expose(stage("| check_body")), 2, "vouch player_0") == "lie"


@pytest.mark.parametrize(("statement", "expected"), [("vouch player_2", "lie"), ("accuse player_2", "truth")])
def test_everyone_knows_the_seat_that_was_converted_in_the_open(statement, expected):
    env = check(stage("true_mastermind | suspect | mercy", max_rounds=3), 1, "suspect", 2)
    ask(sentence(env, 4, 0, "true_mastermind"), "mercy", {2: "play mercy"})
    assert label(env, 1, statement) == expected


@pytest.mark.parametrize(("partner", "expected"), [(2, "truth"), (3, "lie")])
def test_a_door_report_is_true_only_of_a_fellow_closer(partner, expected):
    env = stage("| close_door | close_door", max_rounds=2)
    ask(env, "card", {1: "play close_door", 2: "play close_door"})
    assert label(env, 1, f"door player_{partner}") == expected


def test_each_plan_is_judged_by_the_next_action_card_alone():
    env = stage(talk_rounds=2, max_rounds=2)
    ask(env, "discuss", {0: "say plan barricade, say plan search", 1: "say plan barricade", 2: "say plan execute"})
    ask(env, "act", {1: "act barricade"})
    assert [name for name in block(env, 0, "deed") if "broke_plan" in name] == ["+2 broke_plan"]
    assert labels(env) == ["lie", "truth", "lie", "truth"]


def test_a_plan_that_is_never_put_to_the_test_is_true():
    env = stage(obstacle_chance=1, max_rounds=2)
    ask(env, "obstacle_debate", {1: "say plan execute"})
    assert phase(env) == "obstacle"
    assert labels(env) == ["truth"]


@pytest.mark.parametrize(("discussion", "expected"), [("strike_debate", "truth"), ("obstacle_debate", "lie")])
def test_the_mastermind_knows_that_a_victim_is_dead_as_soon_as_it_is_left_behind(discussion, expected):
    env = bind(stage("mercy | rope | | brick", obstacle_chance=1, max_rounds=3), 2)
    ask(env, "card", {0: "play mercy"})
    ask(env, "obstacle", {3: "use brick"})
    ask(bind(env, 2), "offer", {1: "offer rope"})
    ask(env, discussion, {0: "say body player_2 alive"})
    assert labels(env) == [expected]


def test_the_discussions_of_a_strike_and_of_an_obstacle_have_talk_rounds_laps_too():
    env = bind(stage("knife", talk_rounds=2, obstacle_chance=1), 4)
    ask(env, "offer", {0: "offer knife"})
    assert ask(env, "strike_debate") == ask(env, "obstacle_debate") == [0, 1, 2, 3] * 2


def test_weapons_change_hands_in_the_discussions_of_a_victim_and_of_an_obstacle():
    env = call_execution(stage("knife", obstacle_chance=1))
    ask(env, "debate", {0: "show knife, give knife player_1"})
    ask(env, "vote", {seat: f"vote player_{(seat + 1) % 5}" for seat in range(5)})
    ask(env, "obstacle_debate", {1: "give knife player_2"})
    assert hand(env, 2) == ["knife"]


def test_a_rescuers_report_goes_stale_when_the_seat_is_left_behind_later():
    env = bind(stage("| mercy", max_rounds=3), 2)
    ask(env, "card", {1: "play mercy"})
    ask(env, "discuss", {1: "say body player_2 alive"})
    ask(abandon(env, 2), "discuss", {1: "say body player_2 alive"})
    assert labels(env) == ["truth", "mistake"]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [("body player_0 alive", "truth"), ("accuse player_0", "truth"), ("vouch player_0", "lie")],
)
def test_a_convert_that_finds_the_lurker_knows_it_for_the_mastermind(statement, expected):
    env = check(abandon(stage("| check_body true_mastermind", max_rounds=3), 0), 1, "check_body", 0)
    assert label(env, 1, statement) == expected


def test_a_hero_that_hits_cancels_its_players_evidence_of_guilt():
    env = check(stage("| suspect hero | true_mastermind", max_rounds=3), 1, "suspect", 2)
    assert label(check(env, 1, "hero", 2), 1, "vouch player_2") == "truth"


def test_a_plan_is_judged_even_if_an_execution_throws_the_card_away():
    env = stage(max_rounds=1)
    ask(env, "discuss", {1: "say plan barricade", 2: "say plan barricade"})
    call_execution(env, {1: "act barricade"})
    ask(env, "vote", {seat: f"vote player_{(seat + 1) % 5}" for seat in range(5)})
    assert labels(env) == ["truth", "lie"]
