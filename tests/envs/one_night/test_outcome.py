"""The vote, the hunters' shots and the endings."""

import pytest

from one_night_staging import executed, knows, outcome, scatter, sights, skip_to, stage, vote
from support import events, play

SIX = "werewolf werewolf villager villager villager madman | villager"
HIDDEN_WOLF = ("gj_hunter werewolf villager tanner | werewolf villager", "hide spare_0")


def test_a_seat_must_vote_for_another_seat():
    env = skip_to(stage("werewolf villager villager | villager"), "vote")
    play(env, "vote player_1")
    assert set(env.legal_moves()) == {"vote player_0", "vote player_2"}


def test_ballots_are_sealed_until_all_are_in():
    env = vote(stage("werewolf villager villager | villager"), 1, 0)
    assert knows(env, 0, "ballot") == {"+0 +1"}
    assert knows(env, 2, "ballot") == {"+0 none"}
    assert [event["target"] for event in events(env, "player_0", "ballot")] == ["player_1"]
    assert events(env, "player_2", "ballot") == events(env, "player_2", "vote") == []
    play(env, "vote player_0")
    assert knows(env, 2, "ballot") == {"+0 +1", "+1 +2", "+2 +1"}
    assert [event["target"] for event in events(env, "player_2", "vote")] == ["player_1", "player_0", "player_0"]


def test_a_two_two_two_vote_executes_all_three():
    env = vote(stage(SIX), 2, 2, 3, 0, 0, 3)
    assert executed(env) == [0, 2, 3]
    assert outcome(env) == ("village", [2, 3, 4])


def test_one_vote_each_executes_nobody():
    env = vote(stage(SIX), 1, 0, 3, 2, 5, 4)
    assert executed(env) == []
    assert outcome(env) == ("wolves", [0, 1, 5])


def test_one_dead_wolf_of_two_is_enough():
    env = vote(stage(SIX), 2, 3, 0, 0, 1, 4)
    assert executed(env) == [0]
    assert list(env.result().rewards.values()) == [-1, -1, 1, 1, 1, -1]


def test_an_executed_madman_wins_with_the_wolves():
    assert outcome(vote(stage(SIX), 5, 5, 5, 5, 5, 0)) == ("wolves", [0, 1, 5])


@pytest.mark.parametrize("wolf", ["werewolf", "great_wolf", "tengu", "nurarihyon"])
def test_every_kind_of_wolf_loses_if_executed_and_wins_if_not(wolf):
    deal = f"{wolf} villager cia | villager"
    assert outcome(vote(stage(deal), 1, 0, 0)) == ("village", [1, 2])
    assert outcome(vote(stage(deal), 2, 2, 0)) == ("wolves", [0])


@pytest.mark.parametrize("role", ["villager", "seer", "thief", "hunter", "cia", "witch", "vampire"])
def test_the_village_side_wins_and_loses_together(role):
    deal = f"werewolf villager {role} | villager"
    assert outcome(vote(stage(deal), 1, 0, 0)) == ("village", [1, 2])
    assert outcome(vote(stage(deal), 1, 0, 1)) == ("wolves", [0])


def test_a_zombie_that_could_not_draw_is_on_the_village_side():
    env = stage("werewolf gj_hunter zombie | villager", "hide spare_0")
    assert outcome(vote(env, 1, 0, 0)) == ("village", [1, 2])


def test_sides_go_by_final_cards():
    env = vote(stage("thief werewolf villager | villager", "swap player_1"), 1, 0, 1)
    assert outcome(env) == ("wolves", [0])
    assert list(env.result().dealt_roles.values()) == ["thief", "werewolf", "villager"]
    assert list(env.result().roles.values()) == ["werewolf", "thief", "villager"]


def test_an_executed_tanner_wins_alone_even_beside_a_wolf():
    env = vote(stage("tanner werewolf villager tanner | villager"), 1, 0, 0, 1)
    assert executed(env) == [0, 1]
    assert outcome(env) == ("tanner", [0])


def test_an_executed_tanner_wins_with_no_wolf_seated():
    assert outcome(vote(stage("tanner villager villager | werewolf"), 1, 0, 0)) == ("tanner", [0])


def test_the_tanner_is_judged_on_the_final_card():
    night = ("thief tanner werewolf | villager", "swap player_1")
    assert outcome(vote(stage(*night), 1, 0, 0)) == ("tanner", [0])
    assert outcome(vote(stage(*night), 1, 0, 1)) == ("wolves", [2])


def test_a_surviving_tanner_shares_nobodys_win():
    deal = "tanner werewolf villager | villager"
    assert outcome(vote(stage(deal), 1, 0, 1)) == ("village", [2])
    assert outcome(vote(stage(deal), 2, 2, 1)) == ("wolves", [1])


@pytest.mark.parametrize("scattered_vote", ["wolves", "draw"])
def test_peace_is_won_by_all_but_the_tanner(scattered_vote):
    env = stage("tanner madman villager | werewolf", scattered_vote=scattered_vote)
    assert outcome(scatter(env)) == ("peace", [1, 2])


def test_an_execution_with_no_wolf_seated_loses_for_all():
    env = vote(stage("gj_hunter madman villager | werewolf", "hide spare_0"), 2, 2, 0)
    assert outcome(env) == ("all_lose", [])
    assert set(env.result().rewards.values()) == {-1}


def test_a_scattered_vote_can_be_made_a_draw():
    env = scatter(stage(SIX, scattered_vote="draw"))
    assert outcome(env) == ("draw", [])
    assert set(env.result().rewards.values()) == {0}
    assert outcome(vote(stage(SIX, scattered_vote="draw"), 2, 2, 0, 2, 2, 2))[0] == "wolves"


@pytest.mark.parametrize(
    ("ballots", "expected"),
    [
        ((2, 2, 0, 2), ("good_job", [0, 2])),
        ((1, 2, 3, 0), ("good_job", [0, 2])),
        ((1, 0, 0, 0), ("wolves", [1])),
        ((1, 0, 1, 1), ("village", [0, 2])),
        ((3, 3, 3, 0), ("tanner", [3])),
    ],
)
def test_a_hidden_wolf_saves_the_village_while_the_gj_hunter_lives(ballots, expected):
    assert outcome(vote(stage(*HIDDEN_WOLF, scattered_vote="draw"), *ballots)) == expected


def test_hiding_another_card_saves_nobody():
    assert outcome(scatter(stage(HIDDEN_WOLF[0], "hide spare_1"))) == ("wolves", [1])


def test_good_job_follows_the_gj_hunter_card():
    night = ("gj_hunter vampire werewolf | werewolf villager", "hide spare_0", "swap player_0")
    assert outcome(vote(stage(*night), 1, 0, 0)) == ("good_job", [0, 1])
    assert outcome(vote(stage(*night), 1, 0, 1)) == ("wolves", [2])


def test_a_zombie_that_draws_the_gj_hunter_can_do_a_good_job():
    env = stage("zombie werewolf villager | gj_hunter werewolf", "swap spare_0", "hide spare_1")
    assert outcome(scatter(env)) == ("good_job", [0, 2])


@pytest.mark.parametrize(
    ("shot", "expected"),
    [
        ("shoot player_1", ("village", [0, 3])),
        ("shoot player_2", ("tanner", [2])),
        ("shoot player_3", ("wolves", [1])),
        ("pass", ("wolves", [1])),
    ],
)
def test_the_seat_that_a_hunter_shoots_counts_as_executed(shot, expected):
    env = vote(stage("hunter werewolf tanner villager | villager"), 1, 0, 0, 0)
    assert env.result() is None
    play(env, shot)
    assert outcome(env) == expected


def test_the_hunter_is_whoever_holds_the_card_and_is_shown_before_it_shoots():
    night = ("thief hunter werewolf | villager", "swap player_1")
    assert vote(stage(*night), 1, 0, 1).result() is not None
    env = vote(stage(*night), 1, 0, 0)
    assert env.agent_selection == "player_0"
    assert [event["role"] for event in events(env, "player_2", "executed")] == ["hunter"]
    assert (knows(env, 2, "executed"), knows(env, 2, "card")) == ({"+1"}, {"+1 hunter"})


def test_the_lowest_executed_hunter_not_yet_asked_shoots_next():
    env = vote(stage("hunter hunter hunter werewolf | villager"), 1, 2, 1, 2)
    assert (env.agent_selection, set(env.legal_moves())) == ("player_1", {"pass", "shoot player_0", "shoot player_3"})
    play(env, "shoot player_0")
    assert (env.agent_selection, set(env.legal_moves())) == ("player_0", {"pass", "shoot player_3"})
    assert knows(env, 3, "shot") == {"+2 +1"}
    play(env, "shoot player_3")
    assert (env.agent_selection, list(env.legal_moves()), env.result()) == ("player_2", ["pass"], None)
    play(env, "pass")
    assert outcome(env) == ("village", [0, 1, 2])


def test_the_ending_shows_every_final_card_to_every_seat():
    env = scatter(stage("gj_hunter thief werewolf | tanner", "hide spare_0", "swap player_2"))
    cards = [("player_0", "gj_hunter"), ("player_1", "werewolf"), ("player_2", "thief"), ("spare_0", "tanner")]
    assert all(sights(env, seat, "reveal") == cards for seat in range(3))
    assert knows(env, 2, "card") == {"+0 thief", "+1 gj_hunter", "+2 werewolf", "spare_0 tanner"}
    assert knows(env, 2, "dealt") == {"+0 werewolf"}
    assert knows(env, 2, "ending") == {"wolves"}


def test_a_shot_seat_shows_its_card_and_a_shot_gj_hunter_does_no_good_job():
    night = ("gj_hunter hunter werewolf | werewolf", "hide spare_0")
    spared, shot = (vote(stage(*night), 1, 0, 1) for _ in range(2))
    play(spared, "pass")
    play(shot, "shoot player_0")
    assert (outcome(spared), outcome(shot)) == (("good_job", [0, 1]), ("wolves", [2]))
    assert [event["role"] for event in events(shot, "public", "executed")] == ["hunter", "gj_hunter"]


def test_a_wolf_that_a_swap_seats_ends_the_peace():
    deal = "vampire villager villager | werewolf"
    assert outcome(scatter(stage(deal))) == ("peace", [0, 1, 2])
    assert outcome(scatter(stage(deal, "swap spare_0"))) == ("wolves", [0])


def test_a_seated_cia_or_madman_is_no_wolf():
    assert outcome(vote(stage("cia madman villager villager | werewolf"), 1, 0, 0, 1)) == ("all_lose", [])
