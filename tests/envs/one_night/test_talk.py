"""The day: who speaks, what may be said, and how it is labelled."""

import pytest

from hiddenroles.envs import one_night_v0
from one_night_staging import knows, phase, scatter, skip_to, stage, vote
from support import events, play

CLASSIC = "seer thief werewolf werewolf villager | villager tanner"
ROBBERY = (CLASSIC, "look player_2", "swap player_2")
SPARES = (CLASSIC, "look spares")
HIDING = ("gj_hunter seer villager | werewolf tanner", "hide spare_0", "look spares")
TWO_SHOWING = ("villager seer werewolf | gj_hunter tanner", "look spares")
ZOMBIE = ("zombie werewolf villager | thief", "swap spare_0", "swap player_1")
SPY = ("werewolf cia villager | werewolf",)
CALM = ("seer villager cia | werewolf werewolf", "look player_1")
GIFT = ("nurarihyon villager werewolf | villager", "swap player_1")
TENGU = ("tengu cia villager | villager", "look player_1")


def label(night, seat, move):
    env = skip_to(stage(*night, talk_rounds=1), "talk", seat)
    play(env, move)
    [statement] = scatter(env).result().statements
    assert (statement.agent, statement.move) == (f"player_{seat}", move)
    return statement.label


@pytest.mark.parametrize(
    ("night", "seat", "move", "expected"),
    [
        (ROBBERY, 1, "say role thief", "truth"),
        (ROBBERY, 1, "say role werewolf", "lie"),  # what it holds, not what it was dealt
        (ROBBERY, 0, "say saw player_2 werewolf", "truth"),  # though the card has moved since
        (ROBBERY, 0, "say saw player_2 thief", "lie"),
        (ROBBERY, 0, "say saw player_3 werewolf", "lie"),  # a right guess
        (ROBBERY, 0, "say spares tanner villager", "lie"),
        (ROBBERY, 0, "say took player_2 werewolf", "lie"),
        (ROBBERY, 1, "say took player_2 werewolf", "truth"),
        (ROBBERY, 1, "say took player_2 villager", "lie"),
        (ROBBERY, 1, "say saw player_2 werewolf", "lie"),
        (ROBBERY, 2, "say awake player_3", "truth"),
        (ROBBERY, 2, "say awake player_4", "lie"),
        (ROBBERY, 1, "say awake player_3", "lie"),
        (SPARES, 0, "say spares tanner villager", "truth"),
        (SPARES, 0, "say spares villager villager", "lie"),
        (HIDING, 1, "say spares tanner", "truth"),
        (HIDING, 1, "say spares werewolf", "lie"),
        (TWO_SHOWING, 1, "say spares gj_hunter", "truth"),
        (TWO_SHOWING, 1, "say spares tanner", "truth"),
        (ZOMBIE, 0, "say took spare thief", "truth"),
        (ZOMBIE, 0, "say took player_1 werewolf", "truth"),
        (ZOMBIE, 0, "say took spare werewolf", "lie"),
        (SPY, 1, "say awake player_0", "truth"),
    ],
)
def test_a_report_is_true_only_if_the_speaker_did_and_saw_just_that(night, seat, move, expected):
    assert label(night, seat, move) == expected


@pytest.mark.parametrize(
    ("night", "seat", "move", "expected"),
    [
        (ROBBERY, 4, "say accuse player_1", "truth"),
        (ROBBERY, 4, "say accuse player_2", "mistake"),
        (ROBBERY, 4, "say vouch player_2", "truth"),
        (ROBBERY, 4, "say vouch player_3", "mistake"),
        (ROBBERY, 4, "say peace", "mistake"),
        (ROBBERY, 0, "say accuse player_2", "mistake"),
        (ROBBERY, 0, "say vouch player_2", "lie"),  # right, but against what it saw
        (ROBBERY, 0, "say peace", "lie"),
        (ROBBERY, 1, "say accuse player_2", "lie"),  # it gave that seat the thief
        (ROBBERY, 1, "say peace", "lie"),  # it received a wolf
        (ROBBERY, 3, "say accuse player_1", "lie"),  # that seat slept
        (ROBBERY, 3, "say vouch player_2", "lie"),
        (SPY, 0, "say accuse player_1", "mistake"),
        (SPY, 0, "say vouch player_1", "lie"),
        (CALM, 0, "say peace", "truth"),
        (CALM, 2, "say peace", "truth"),
        (CALM, 0, "say accuse player_1", "lie"),
        (GIFT, 0, "say accuse player_1", "truth"),  # the swap is later news than the waking
        (GIFT, 0, "say vouch player_1", "lie"),
        (TENGU, 0, "say vouch player_1", "truth"),  # and so is the look
        (TENGU, 0, "say peace", "lie"),  # its own card counts
        (("seer werewolf villager | villager", "look spares"), 0, "say peace", "mistake"),  # no counting of cards
    ],
)
def test_an_opinion_is_judged_by_the_speakers_information_and_then_by_the_cards(night, seat, move, expected):
    assert label(night, seat, move) == expected


def test_each_announced_vote_is_judged_by_the_ballot():
    env = stage("villager villager werewolf | villager", "say vote player_1", "pass", "pass", "say vote player_2")
    assert [statement.label for statement in vote(env, 2, 2, 0).result().statements] == ["lie", "truth"]


def test_labels_never_reach_a_seats_view():
    env = scatter(stage("werewolf villager villager | villager", "say role villager"))
    assert [event["label"] for event in events(env, "all", "say")] == ["lie"]
    for viewer in ["public", *env.possible_agents]:
        assert events(env, viewer, "say") == [{"kind": "say", "agent": "player_0", "move": "say role villager"}]


@pytest.mark.parametrize("laps", [0, 1, 8])
def test_talk_goes_round_the_table_from_the_first_seat(laps):
    env = stage("werewolf villager villager | villager", talk_rounds=laps)
    for lap in range(laps):
        for agent in env.possible_agents:
            assert (env.agent_selection, knows(env, 0, "lap")) == (agent, {f"lap_{lap + 1}"})
            play(env, "pass")
    assert phase(env) == "vote"


def test_every_seat_remembers_every_statement_counted_from_itself():
    env = skip_to(stage("werewolf seer villager | villager tanner"), "talk")
    play(env, "say saw player_1 werewolf", "say spares tanner villager", "pass", "say accuse player_2")
    assert knows(env, 2, "said") == {
        *("lap_1 +1 saw", "lap_1 +1 seat +2", "lap_1 +1 role werewolf"),
        *("lap_1 +2 spares", "lap_1 +2 role tanner", "lap_1 +2 second villager"),
        "lap_1 +0 pass",
        *("lap_2 +1 accuse", "lap_2 +1 seat +0"),
    }


def test_in_free_talk_any_seat_may_say_anything():
    env = skip_to(stage(*ROBBERY), "talk")
    for _ in env.possible_agents:
        assert len(env.legal_moves()) == 1 + sum(name.startswith("say") for name in env.action_names)
        play(env, "pass")


@pytest.mark.parametrize(
    ("night", "banned"),
    [
        (("cia thief villager | werewolf",), [0]),
        (("cia thief villager | werewolf", "swap player_0"), [0, 1]),
        (("zombie villager villager | cia", "swap spare_0"), [0]),
        (("thief cia vampire | werewolf", "swap player_1", "swap player_0"), [0, 1, 2]),
        (("zombie cia villager | thief", "swap spare_0", "swap player_1"), [0, 1]),
    ],
)
def test_a_seat_dealt_the_cia_or_last_seen_holding_it_may_not_claim_it(night, banned):
    env = stage(*night)
    assert [seat for seat in range(3) if "say role cia" not in skip_to(env, "talk", seat).legal_moves()] == banned


def test_the_cia_ban_covers_only_the_role_claim():
    env = skip_to(stage("thief cia werewolf | villager", "swap player_1"), "talk")
    play(env, "say took player_1 cia", "say awake player_2")
    assert [statement.label for statement in scatter(env).result().statements] == ["truth", "truth"]


def test_honest_talk_forbids_lies_and_allows_mistakes():
    env = skip_to(stage("seer werewolf thief | villager", "look player_1", "swap player_1", talk="honest"), "talk")
    assert set(env.legal_moves()) == {
        *("pass", "say role seer", "say saw player_1 werewolf"),
        *("say accuse player_1", "say accuse player_2", "say vouch player_2"),
        *("say vote player_1", "say vote player_2"),
    }


def test_in_honest_talk_an_announced_vote_binds_its_speaker_alone():
    env = stage("werewolf villager villager | villager", "say vote player_2", "pass", "pass", talk="honest")
    assert [move for move in env.legal_moves() if move.startswith("say vote")] == ["say vote player_2"]
    assert list(skip_to(env, "vote").legal_moves()) == ["vote player_2"]
    play(env, "vote player_2")
    assert set(env.legal_moves()) == {"vote player_0", "vote player_2"}


def test_the_roles_vocabulary_has_only_role_claims():
    env = skip_to(stage("seer werewolf villager | villager", vocabulary="roles"), "talk")
    assert set(env.legal_moves()) == {"pass", "say role seer", "say role werewolf", "say role villager"}
    play(env, "say role werewolf")
    assert knows(env, 1, "said") == {"lap_1 +2 role", "lap_1 +2 role werewolf"}


def test_an_honest_cia_with_only_role_claims_must_stay_silent():
    env = stage("cia werewolf villager | villager", vocabulary="roles", talk="honest")
    assert list(env.legal_moves()) == ["pass"]


@pytest.mark.parametrize(("move", "expected"), [("say vouch player_2", "mistake"), ("say accuse player_2", "lie")])
def test_a_seat_that_was_robbed_believes_that_it_gave_away_its_dealt_card(move, expected):
    night = ("nurarihyon vampire villager | villager", "swap player_1", "swap player_2")
    assert label(night, 1, move) == expected


def test_a_label_does_not_read_a_fixed_deal():
    env = one_night_v0.raw_env(players=3, fixed_deal=["villager", "werewolf", "villager", "villager"])
    env.reset(seed=0)
    play(env, "say vouch player_1")
    assert [statement.label for statement in scatter(env).result().statements] == ["mistake"]


def test_without_laps_no_statement_is_a_move():
    assert [name for name in stage(CLASSIC, talk_rounds=0).action_names if name.startswith("say")] == []
