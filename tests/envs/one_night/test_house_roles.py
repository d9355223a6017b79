"""Roles that a user declares."""

import json
import pickle

import numpy as np
import pytest

from hiddenroles.agents.policies.shipped import option_flags
from hiddenroles.agents.policies.weights import option_differences
from hiddenroles.cli import main
from hiddenroles.envs import one_night_v0
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.option_text import parse_sweep, read_config, with_settings
from hiddenroles.envs.one_night.roles import BUILT_IN, ROLES
from hiddenroles.wrappers import TextEnv
from one_night_staging import knows, outcome, phase, sights, skip_to, stage, vote
from support import events, play, random_moves

APPRENTICE = """
deck = ["werewolf", "werewolf", "apprentice", "thief", "villager", "villager", "villager"]
[roles.apprentice]
side = "village"
looks_at = "spares"
"""


def house(deal, *moves, edition="classic", talk="free", **fields):
    """With one house role, `x`."""
    return stage(deal, *moves, edition=edition, talk=talk, roles={"x": fields})


def hours(env):
    while phase(env) != "talk":
        play(env, next(iter(env.legal_moves())))
    return [event["hour"] for event in events(env, "public", "hour")]


def test_a_config_is_played_recorded_and_replayed_without_it(folder, capsys):
    (folder / "house.toml").write_text(APPRENTICE + 'name = "McSeer {0} <b>"', "utf-8")
    assert main(["watch", "one-night", "random", "--config", "house.toml", "--record", "games.jsonl"]) == 0
    (folder / "house.toml").unlink()
    assert "the McSeer {0} <b>'s hour" in capsys.readouterr().out
    assert main(["replay", "games.jsonl"]) == 0
    assert "is dealt the McSeer {0} <b>." in capsys.readouterr().out


def test_moves_reports_labels_and_prompts_follow_from_a_declaration():
    env = house("x werewolf villager | werewolf tanner", looks_at="spares")
    assert list(env.legal_moves()) == ["pass", "look spares"]
    assert "X [x]: village side; may look at the spares" in TextEnv(env).observe("player_0")
    play(env, "look spares", "say spares tanner werewolf", "say role x")
    assert knows(env, 0, "dealt") == {"+0 x", "spare_0 werewolf", "spare_1 tanner"}
    result = vote(env, 1, 0, 1).result()
    assert [statement.label for statement in result.statements] == ["truth", "lie"]
    assert (result.roles["player_0"], result.winners) == ("x", ["player_0", "player_2"])


@pytest.mark.parametrize("role", sorted(set(ROLES) - {"hunter", "cia", "gj_hunter", "zombie"}))
def test_a_copy_of_a_built_in_declaration_plays_as_that_role_does(role):
    edition, deal = "ultimate", "{0} {0} vampire werewolf | {0} werewolf drunk"
    deal = deal.replace(f" {role}", " tanner")
    copy = {"x": BUILT_IN[role]._asdict() | {"name": "X"}}
    original = stage(deal.format(role), edition=edition, talk_rounds=0)
    copied = stage(deal.format("x"), edition=edition, talk_rounds=0, roles=copy)
    for _, move in random_moves(original, 0):
        assert list(copied.legal_moves()) == list(original.legal_moves())
        play(copied, move)
    for agent in original.possible_agents:
        assert repr(copied.view(agent)[1:]).replace("'x'", repr(role)) == repr(original.view(agent)[1:])


@pytest.mark.parametrize(
    ("fields", "order"),
    [
        ({"looks_at": "seat"}, "look wolves x thief drunk insomniac"),
        ({"sees": "spares"}, "look wolves x thief drunk insomniac"),
        ({"switches": True}, "look wolves thief drunk x insomniac"),
        ({"looks_at": "seat", "hour": "before seer"}, "x look wolves thief drunk insomniac"),
        ({"looks_at": "seat", "hour": "after thief"}, "look wolves thief x drunk insomniac"),
        ({"looks_at": "seat", "hour": "after robber"}, "look wolves thief x drunk insomniac"),
        ({"looks_at": "seat", "hour": "thief"}, "look wolves thief drunk insomniac"),
        ({"sees": "wolves"}, "look wolves minion thief drunk insomniac"),
    ],
)
def test_the_hour(fields, order):
    assert hours(house("x seer thief werewolf | drunk insomniac", **fields)) == order.split()


def test_a_look_after_a_swap_is_not_taken_for_the_dealt_card():
    env = house("x thief werewolf | villager", "swap player_2", "look player_1", looks_at="seat", hour="after thief")
    assert sights(env, 0) == [("player_1", "werewolf")]
    assert knows(env, 0, "dealt") == {"+0 x"}


def test_hidden_spares_are_out_of_reach_and_excuse_a_role_that_must_act():
    fields = {"looks_at": "spare", "must_act": True}
    env = house("gj_hunter x villager | seer seer", "hide spare_0", **fields)
    assert list(skip_to(env, "x", 1).legal_moves()) == ["look spare_1"]
    env = house("gj_hunter x villager | seer", "hide spare_0", **fields)
    assert list(skip_to(env, "x", 1).legal_moves()) == ["pass"]


@pytest.mark.parametrize(
    ("fields", "ballots", "expected"),
    [
        ({"wolf": True}, (1, 0, 0), ("village", [2])),
        ({"side": "wolves", "wolf": False}, (1, 0, 0), ("wolves", [0, 1])),
        ({"side": "tanner"}, (1, 0, 0), ("tanner", [0])),
        ({}, (1, 0, 1), ("village", [0, 2])),
    ],
)
def test_the_side(fields, ballots, expected):
    assert outcome(vote(house("x werewolf villager | villager", **fields), *ballots)) == expected


def test_a_wolf_wakes_with_the_others_unless_it_is_told_not_to():
    deal = "x werewolf villager | villager"
    assert "+2 yes" in knows(house(deal, wolf=True), 1, "awake")
    assert "+2 no" in knows(house(deal, wolf=True, wakes_with="nobody"), 1, "awake")


@pytest.mark.parametrize(
    ("fields", "move", "opinions"),
    [
        ({"switches": True}, "switch player_1 player_2", "accuse player_2,vouch player_1"),
        ({"swaps_with": "seat", "sees_new_card": False}, "swap player_2", "accuse player_1,accuse player_2"),
    ],
)
def test_what_a_seat_knows_of_a_card_goes_where_it_moves_it(fields, move, opinions):
    env = skip_to(house("x werewolf villager | villager", move, talk="honest", wolf=True, **fields), "talk")
    allowed = {move[4:] for move in env.legal_moves() if move.startswith(("say accuse", "say vouch", "say took"))}
    assert allowed == set(opinions.split(","))


def test_without_a_deck_each_house_role_replaces_a_villager():
    deck = one_night_v0.env(roles={"b": {}, "a": {}}).options["deck"]
    assert deck == ["villager", "werewolf", "werewolf", "seer", "thief", "a", "b"]


def test_the_options_carry_the_declaration_however_it_was_written():
    roles = {"b": {"looks_at": "seat", "hour": "after seer", "name": "B-Ö 見習い"}, "a": {"wolf": True}}
    spelled_out = {
        "a": {"name": "A", "side": "wolves", "wolf": np.True_, "wakes_with": "wolves", "sees": []},
        "b": roles["b"] | {"looks_at": ["seat", "seat"], "hour": "after  look", "must_act": False},
    }
    game = make_game("one-night", {"roles": roles})
    assert json.dumps(make_game("one-night", {"roles": spelled_out}).options) == json.dumps(game.options)
    assert make_game("one-night", json.loads(json.dumps(game.options))).options == game.options
    assert pickle.loads(pickle.dumps(game)).roles == game.roles
    assert make_game("one-night", with_settings({}, option_flags(game)[1::2])).options == game.options


def test_weights_for_another_declaration_or_none_are_told_apart():
    games = [make_game("one-night", {"roles": roles}) for roles in (None, {"x": {}}, {"x": {"side": "tanner"}})]
    for saved in games:
        for game in games:
            differences = option_differences({"game": saved.id, "options": saved.options}, game)
            assert any(text.startswith("roles=") for text in differences) == (saved is not game)


@pytest.mark.parametrize(
    "text",
    [
        '[Roles.X]\r\nName = "McＡ \\"B\\" #1"\r\nMust_Act = TRUE',
        "roles = {x = {name = 'McＡ \"B\" #1', must_act = true}}",
        '[roles.x]\n"name"＝"""McＡ "B" #1"""\nmust_act = True',
    ],
)
def test_a_name_in_a_config_stays_as_typed(text, tmp_path):
    (tmp_path / "house.toml").write_bytes(text.encode())
    assert read_config(tmp_path / "house.toml") == {"roles": {"x": {"name": 'McＡ "B" #1', "must_act": True}}}


@pytest.mark.parametrize("name", ["Big Bad", "007", "True", "Yes, Sir", "[X]"])
def test_a_name_on_the_command_line_stays_text(name):
    for setting in (f"Roles.X.Name={name}", f'roles.x.name="{name}"', f'roles={{"x": {{"name": "{name}"}}}}'):
        assert with_settings({}, [setting]) == {"roles": {"x": {"name": name}}}
    assert parse_sweep("roles.x.name_ja=Ab,12") == ("roles.x.name_ja", ["Ab", "12"])


def test_two_cards_with_one_name_are_told_apart():
    assert "Seer (seer), Seer (x)" in house("x seer villager | villager", name="Seer")._game.summary("en")[0]


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        (["x"], "roles must be a table"),
        ({"x": "seer"}, "roles.x must be a table of fields"),
        ({f"x{number}": {} for number in range(11)}, "11 roles; the most is 10"),
        ({"Big Bad": {}}, "key in roles.*'Big Bad'"),
        ({"x" * 25: {}}, "up to 24"),
        ({1: {}, "x": {}}, "key in roles"),
        ({"seer": {}}, "roles.seer is a built-in role"),
        ({"vote": {}}, "roles.vote needs another key"),
        ({"player_1": {}}, "roles.player_1 needs another key"),
        ({"x": {"look_at": "seat"}}, "roles.x.*'look_at'.*did you mean 'looks_at'"),
        ({"x": {"looks_at": "player"}}, "roles.x.looks_at 'player'.*seat, spare, spares"),
        ({"x": {"swaps_with": ["spares"]}}, "roles.x.swaps_with 'spares'"),
        ({"x": {"side": "wolf"}}, "roles.x.side.*did you mean 'wolves'"),
        ({"x": {"switches": 1}}, "roles.x.switches must be true or false"),
        ({"x": {"side": "wolves"}}, "needs wolf = true, or wolf = false"),
        ({"x": {"side": "village", "wolf": True}}, "is a wolf, so its side"),
        ({"x": {"wolf": True, "sees": "wolves"}}, "sees them anyway"),
        ({"x": {"sees": "spares", "looks_at": "spare"}}, "sees all the spares"),
        ({"x": {"must_act": True}}, "has no move"),
        ({"x": {"looks_at": "seat", "sees_new_card": False}}, "no swaps_with"),
        ({"x": {"hour": "thief"}}, "nothing to do in it"),
        ({"x": {"looks_at": "seat", "hour": 3}}, 'roles.x.hour must be like "thief"'),
        ({"x": {"looks_at": "seat", "hour": "with thief"}}, "roles.x.hour must be like"),
        ({"x": {"looks_at": "seat", "hour": "after theif"}}, "roles.x.hour.*did you mean 'thief'"),
        ({"x": {"looks_at": "seat", "hour": "after insomniac"}}, "before insomniac"),
        ({"x": {"looks_at": "seat", "hour": "zombie_use"}}, "zombie's alone"),
        ({"x": {"name": 7}}, "roles.x.name must be text of 1 to 24"),
        ({"x": {"name": " "}}, "roles.x.name must be text"),
        ({"x": {"name": "\x1b[2J"}}, "control or invisible"),
        ({"x": {"name": "Ask player_2"}}, "roles.x.name cannot contain 'player_2'"),
        ({"x": {"deck": []}}, r"deck is an option of the game.*above \[roles.x\]"),
        ({"x": {"name_ja": "\ufffd"}}, "roles.x.name_ja.*UTF-8"),
        ({key: {} for key in "abcd"}, "too few villagers for a, b, c, d"),
    ],
)
def test_a_bad_declaration_gets_one_clear_message(roles, message):
    with pytest.raises(ValueError, match=message) as raised:
        one_night_v0.env(roles=roles)
    assert str(raised.value).isprintable()


def test_a_deck_with_too_many_moves_is_refused():
    deck = ["hunter", "cia", "tanner", "madman", "werewolf", "seer", "vampire", *ROLES[-6:]]
    with pytest.raises(ValueError, match=r"13 different roles at 10 players make 5\d\d moves, and the most is 512"):
        one_night_v0.env(edition="ultimate", players=10, deck=deck, lone_wolf=True)
