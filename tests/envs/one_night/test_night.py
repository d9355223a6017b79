"""Each role's night: what it may do, and what it learns in its view and its observation."""

import pytest

from one_night_staging import knows, phase, scatter, sights, skip_to, stage
from support import events, play

LOOKS = {"look player_1", "look player_2"}
SWAPS = {"swap player_1", "swap player_2"}
DRAWS = {"swap spare_0", "swap spare_1"}


def final_cards(env):
    return [role for _, role in sights(scatter(env), 0, "reveal")]


@pytest.mark.parametrize(
    ("role", "hour", "moves"),
    [
        ("gj_hunter", "hide", {"hide spare_0", "hide spare_1"}),
        ("seer", "look", {"pass", "look spares", *LOOKS}),
        ("witch", "look", {"pass", *LOOKS}),
        ("tengu", "tengu", {"pass", "look spares", *LOOKS}),
        ("zombie", "zombie_draw", DRAWS),
        ("thief", "thief", {"pass", *SWAPS}),
        ("nurarihyon", "nurarihyon", {"pass", *SWAPS}),
        ("vampire", "vampire", {"pass", *SWAPS, *DRAWS}),
    ],
)
def test_a_role_has_exactly_its_own_moves_in_its_hour(role, hour, moves):
    env = stage(f"{role} villager villager | seer vampire")
    assert set(skip_to(env, hour).legal_moves()) == moves


@pytest.mark.parametrize("role", ["villager", "werewolf", "tanner", "hunter", "cia", "madman", "great_wolf"])
def test_a_role_with_no_choice_can_only_pass_all_night(role):
    env = stage(f"{role} villager villager | seer vampire")
    while phase(env) != "talk":
        assert list(env.legal_moves()) == ["pass"]
        play(env, "pass")


@pytest.mark.parametrize("role", ["villager", "tanner", "hunter", "madman"])
def test_a_sleeper_learns_its_own_card_and_no_other(role):
    env = skip_to(stage(f"{role} great_wolf seer thief | werewolf cia", "look player_0", "swap player_0"), "talk")
    assert sights(env, 0, "dealt") == [("player_0", role)]
    assert {event["kind"] for event in env.view("player_0")} == {"start", "dealt", "hour", "acted", "lap"}
    assert knows(env, 0, "dealt") == knows(env, 0, "own_card") == {f"+0 {role}"}
    assert knows(env, 0, "awake") == {"+0 no"}


def test_every_seat_is_asked_in_every_hour_of_the_deck_in_order():
    env = stage("vampire nurarihyon thief zombie tengu witch | villager gj_hunter")
    asked = []
    while phase(env) != "talk":
        asked.append((phase(env), env.agent_selection))
        play(env, next(iter(env.legal_moves())))
    hours = ["hide", "look", "tengu", "zombie_draw", "zombie_use", "thief", "nurarihyon", "vampire"]
    assert asked == [(hour, agent) for hour in hours for agent in env.possible_agents]
    assert [event["hour"] for event in events(env, "public", "hour")] == [*hours[:2], "wolves", *hours[2:]]


def test_an_hour_is_not_held_without_its_role_in_the_deck():
    assert phase(stage("villager werewolf tanner | werewolf")) == "talk"
    assert phase(stage("villager werewolf tanner | werewolf", talk_rounds=0)) == "vote"


@pytest.mark.parametrize("role", ["seer", "witch", "tengu"])
def test_a_look_shows_one_seats_card(role):
    env = stage(f"villager {role} madman | tanner hunter", "look player_2")
    assert sights(env, 1) == [("player_2", "madman")]
    assert knows(env, 1, "dealt") == {f"+0 {role}", "+1 madman"}
    assert knows(env, 1, "night_move") == {"+0 look +1"}
    assert knows(env, 1, "night_card") == {"+0 madman"}
    assert sights(env, 2) == []


@pytest.mark.parametrize(("role", "moves"), [("seer", ["look spares"]), ("tengu", ["look spares"]), ("great_wolf", [])])
def test_the_spares_are_seen_together(role, moves):
    env = stage(f"villager {role} werewolf | tanner hunter", *moves)
    assert sights(env, 1) == [("spare_0", "tanner"), ("spare_1", "hunter")]
    assert knows(env, 1, "spares_seen") == {"+0 spare_0 tanner", "+0 spare_1 hunter"}
    assert knows(env, 1, "dealt") == {f"+0 {role}", "spare_0 tanner", "spare_1 hunter"}
    assert sights(env, 2) == []


@pytest.mark.parametrize("role", ["werewolf", "great_wolf", "tengu", "nurarihyon", "cia"])
def test_wakers_see_each_other_but_not_each_others_cards(role):
    env = skip_to(stage(f"werewolf madman {role} | villager"), "talk")
    for agent in ("player_0", "player_2"):
        assert [event["agents"] for event in events(env, agent, "awake")] == [["player_0", "player_2"]]
    assert knows(env, 0, "awake") == {"+0 yes", "+1 no", "+2 yes"}
    assert knows(env, 2, "awake") == {"+0 yes", "+1 yes", "+2 no"}
    assert knows(env, 0, "dealt") == {"+0 werewolf"}
    assert events(env, "player_1", "awake") == []


def test_a_wolf_cannot_tell_the_cia_from_a_wolf():
    one, other = stage("werewolf cia villager | werewolf"), stage("werewolf werewolf villager | cia")
    assert one.view("player_0") == other.view("player_0")
    assert (one.observe("player_0")["observation"] == other.observe("player_0")["observation"]).all()


@pytest.mark.parametrize("role", ["thief", "nurarihyon", "vampire"])
def test_a_swapper_sees_its_new_card_and_the_other_seat_is_not_told(role):
    deal = f"{role} tanner villager | hunter"
    env, kept = skip_to(stage(deal, "swap player_1"), "talk"), skip_to(stage(deal), "talk")
    assert sights(env, 0, "swap") == [("player_1", "tanner")]
    assert knows(env, 0, "own_card") == knows(env, 0, "night_card") == {"+0 tanner"}
    assert knows(env, 0, "night_move") == {"+0 swap +1"}
    assert knows(kept, 0, "night_move") == {"+0 pass"}
    assert env.view("player_1") == kept.view("player_1")
    assert (env.observe("player_1")["observation"] == kept.observe("player_1")["observation"]).all()
    assert final_cards(env) == ["tanner", role, "villager", "hunter"]
    assert final_cards(kept) == [role, "tanner", "villager", "hunter"]


def test_the_vampire_may_take_a_spare():
    env = stage("vampire villager villager | tanner werewolf", "swap spare_1")
    assert sights(env, 0, "swap") == [("spare_1", "werewolf")]
    assert final_cards(env) == ["werewolf", "villager", "villager", "tanner", "vampire"]


def test_a_seat_acts_for_its_dealt_card_and_never_for_one_received():
    env = skip_to(stage("thief vampire werewolf | villager", "swap player_1"), "vampire")
    assert list(env.legal_moves()) == ["pass"]
    play(env, "swap player_2")
    assert final_cards(env) == ["vampire", "werewolf", "thief", "villager"]


def test_two_seats_with_one_role_act_in_seat_order():
    env = stage("thief thief werewolf | villager", "swap player_2", "swap player_0")
    assert sights(env, 0, "swap") == [("player_2", "werewolf")]
    assert sights(env, 1, "swap") == [("player_0", "werewolf")]
    assert final_cards(env) == ["thief", "werewolf", "thief", "villager"]


@pytest.mark.parametrize(("role", "moves"), [("seer", ["look spares"]), ("tengu", ["look spares"]), ("great_wolf", [])])
def test_a_seat_that_sees_the_spares_finds_the_hidden_one_missing(role, moves):
    env = skip_to(stage(f"gj_hunter {role} villager | werewolf tanner", "hide spare_0", *moves), "talk")
    assert sights(env, 1) == [("spare_1", "tanner")]
    assert [event["places"] for event in events(env, "player_1", "missing")] == [["spare_0"]]
    assert knows(env, 1, "missing") == {"+0 spare_0 yes", "+0 spare_1 no"}
    assert knows(env, 1, "spares_seen") == {"+0 spare_0 none", "+0 spare_1 tanner"}


def test_the_gj_hunter_remembers_what_it_hid_without_seeing_it():
    env = stage("gj_hunter villager villager | werewolf tanner", "hide spare_0")
    assert [event["place"] for event in events(env, "player_0", "hide")] == ["spare_0"]
    assert knows(env, 0, "night_move") == {"+0 hide spare_0"}
    assert sights(env, 0) == []
    assert knows(env, 0, "dealt") == {"+0 gj_hunter"}


def test_a_seer_that_looks_at_a_seat_does_not_notice_the_hiding():
    env = stage("gj_hunter seer villager | werewolf tanner", "hide spare_0", "look player_2")
    assert events(env, "player_1", "missing") == []
    assert knows(env, 1, "missing") == {"+0 spare_0 unseen", "+0 spare_1 unseen"}


@pytest.mark.parametrize(("role", "hour"), [("zombie", "zombie_draw"), ("vampire", "vampire"), ("gj_hunter", "hide")])
def test_a_hidden_spare_is_seen_to_be_missing_and_cannot_be_chosen(role, hour):
    env = skip_to(stage(f"gj_hunter {role} villager | werewolf tanner", "hide spare_0"), hour, 1)
    assert [move.split()[1] for move in env.legal_moves() if "spare" in move] == ["spare_1"]
    assert [event["places"] for event in events(env, "player_1", "missing")] == [["spare_0"]]


def test_with_every_spare_hidden_the_compulsory_moves_lapse_and_a_look_shows_nothing():
    env = stage("gj_hunter gj_hunter seer zombie | werewolf", "hide spare_0")
    assert list(env.legal_moves()) == ["pass"]
    play(env, "look spares")
    assert sights(env, 2) == []
    assert list(skip_to(env, "zombie_draw", 3).legal_moves()) == ["pass"]
    assert list(skip_to(env, "zombie_use", 3).legal_moves()) == ["pass"]


@pytest.mark.parametrize(
    ("drawn", "moves"),
    [
        ("seer", {"pass", "look spares", *LOOKS}),
        ("tengu", {"pass", "look spares", *LOOKS}),
        ("witch", {"pass", *LOOKS}),
        ("thief", {"pass", *SWAPS}),
        ("nurarihyon", {"pass", *SWAPS}),
        ("vampire", {"pass", *SWAPS, *DRAWS}),
        ("gj_hunter", {"hide spare_0", "hide spare_1"}),
        *((r, {"pass"}) for r in ["villager", "werewolf", "tanner", "hunter", "cia", "madman", "great_wolf", "zombie"]),
    ],
)
def test_the_zombie_gets_the_ability_of_the_card_it_draws_once(drawn, moves):
    env = skip_to(stage(f"zombie villager villager | {drawn} madman", "swap spare_0"), "zombie_use")
    assert sights(env, 0, "swap") == [("spare_0", drawn)]
    assert knows(env, 0, "own_card") == {f"+0 {drawn}"}
    assert set(env.legal_moves()) == moves
    play(env, next(iter(env.legal_moves())))
    while phase(env) != "talk":
        assert list(env.legal_moves()) == ["pass"]
        play(env, "pass")
    assert final_cards(env) == [drawn, "villager", "villager", "zombie", "madman"]


@pytest.mark.parametrize(("drawn", "moves"), [("great_wolf", []), ("seer", ["look spares"])])
def test_a_zombie_that_sees_the_spares_finds_its_old_card_there(drawn, moves):
    env = skip_to(stage(f"zombie villager villager | {drawn} madman", "swap spare_0", *moves), "talk")
    assert sights(env, 0) == [("spare_0", "zombie"), ("spare_1", "madman")]
    assert knows(env, 0, "spares_seen") == {"+0 spare_0 zombie", "+0 spare_1 madman"}


@pytest.mark.parametrize("drawn", ["werewolf", "great_wolf", "tengu", "nurarihyon", "cia"])
def test_a_zombie_that_draws_a_waker_meets_nobody(drawn):
    env = skip_to(stage(f"zombie werewolf villager | {drawn}", "swap spare_0"), "talk")
    assert events(env, "player_0", "awake") == []
    assert knows(env, 1, "awake") == {"+0 yes", "+1 no", "+2 no"}


def test_a_look_shows_the_card_lying_there_at_that_moment():
    env = stage("zombie zombie villager | witch werewolf", "swap spare_0", "swap spare_1", "look player_1")
    assert sights(env, 0) == [("player_1", "werewolf")]
    assert knows(env, 0, "night_card") == {"+0 first witch", "+0 second werewolf"}
    assert knows(env, 0, "dealt") == {"+0 zombie"}


def test_a_zombie_that_draws_the_thief_swaps_before_the_dealt_thief():
    env = stage("thief zombie werewolf | thief", "swap spare_0", "swap player_2", "swap player_1")
    assert sights(env, 1, "swap") == [("spare_0", "thief"), ("player_2", "werewolf")]
    assert final_cards(env) == ["werewolf", "thief", "thief", "zombie"]


def test_the_thief_swaps_before_the_nurarihyon_and_the_vampire_swaps_last():
    env = stage("vampire nurarihyon thief tanner | villager", "swap player_3", "swap player_2", "swap player_1")
    assert [sights(env, seat, "swap")[0][1] for seat in range(3)] == ["tanner"] * 3
    assert final_cards(env) == ["tanner", "vampire", "nurarihyon", "thief", "villager"]


def test_a_zombie_that_draws_the_vampire_may_take_its_own_card_back():
    env = stage("zombie villager werewolf | vampire", "swap spare_0", "swap spare_0")
    assert sights(env, 0, "swap") == [("spare_0", "vampire"), ("spare_0", "zombie")]
    assert final_cards(env) == ["zombie", "villager", "werewolf", "vampire"]


def test_a_spare_that_a_zombie_hides_is_missed_only_by_those_who_come_later():
    env = stage("zombie seer vampire | gj_hunter werewolf", "look spares", "swap spare_0", "hide spare_0")
    assert [move for move in skip_to(env, "vampire", 2).legal_moves() if "spare" in move] == ["swap spare_1"]
    assert [len(events(env, agent, "missing")) for agent in env.possible_agents] == [0, 0, 1]
    assert sights(env, 1) == [("spare_0", "gj_hunter"), ("spare_1", "werewolf")]


def test_the_great_wolf_sees_the_spares_before_the_zombie_draws():
    env = stage("zombie great_wolf villager | tanner madman", "swap spare_0")
    assert sights(env, 1) == [("spare_0", "tanner"), ("spare_1", "madman")]


def test_a_lone_wolf_wakes_alone_and_sees_no_spare():
    env = stage("villager werewolf villager | werewolf tanner")
    assert [event["agents"] for event in events(env, "player_1", "awake")] == [["player_1"]]
    assert knows(env, 1, "dealt") == {"+0 werewolf"}
