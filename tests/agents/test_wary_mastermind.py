import functools
from collections import Counter

import numpy as np
import pytest

from hiddenroles.agents import load
from hiddenroles.agents.runner.loop import Runner
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.scripted import scripted_policy
from hiddenroles.agents.scripted.styles import WARY, Style
from hiddenroles.envs import mastermind_v0
from hiddenroles.envs.catalog import game_of
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.evaluation import evaluate
from mastermind_staging import abandon, ask, call_execution, skip_to, stage
from variants import KNOWN_VARIANTS

pytestmark = pytest.mark.xdist_group("wary-mastermind")  # so that only one worker compiles it and plays those games

OPTIONS = {name: options for name, (game, options) in KNOWN_VARIANTS.items() if game == "mastermind"}
OPTIONS["no-hints"] = {"cards": {"suspect": 0, "check_body": 0, "true_mastermind": 0}, "talk_rounds": 3}


def chances(env, agent=WARY):
    seen = env.last()[0]
    answer = load(agent, env)(seen["observation"][None], seen["action_mask"][None])[0]
    return {move: answer[action] for move, action in env.legal_moves().items()}


def votes(env):
    """Seat 1's chances in an execution. The ballots before its own are sealed, so any will do."""
    skip_to(call_execution(env), "vote")
    while env.agent_selection != "player_1":
        env.step(next(iter(env.legal_moves().values())))
    return chances(env)


def after_cards(*plays):
    """Seat 3, the mastermind, has had these turns in step 4."""
    env = stage("| pistol | | |", mastermind=3)
    for move in plays:
        ask(env, "card", {3: move})
    return env


def saying(env, *statements):
    """Seat 3 makes one in each round."""
    for index, statement in enumerate(statements):
        if index:
            ask(env, "card")
        ask(env, "discuss", {3: f"say {statement}"})
    return env


@pytest.mark.parametrize(
    ("plays", "statements"),
    [
        ([], ["checked player_2 guilty"]),
        (["pass", "pass"], ["checked player_2 guilty"]),
        (["play bluff"], ["checked player_4 clear", "checked player_2 guilty"]),
        (["play bluff"], ["body player_2 dead"]),
        (["play bluff"], ["body player_2 alive"]),
        (["play bluff"], ["checked player_1 guilty"]),
        ([], ["door player_2"]),
        ([], ["plan barricade"]),
        ([], ["accuse player_1"]),
        (["play bluff", "play bluff"], []),
    ],
    ids=["early", "no card", "too many", "dead", "alive", "on me", "door", "broken plan", "baseless", "silence"],
)
def test_it_votes_against_a_seat_that_does_what_it_never_would(plays, statements):
    env = saying(after_cards(*plays), *statements)
    if statements == ["plan barricade"]:
        ask(env, "act")
    assert votes(env)["vote player_3"] > 0.5


def test_a_possible_check_is_believed_until_the_story_changes():
    env = saying(after_cards("play bluff"), "checked player_2 guilty")
    assert votes(env)["vote player_2"] > 0.9
    changed = saying(after_cards("play bluff"), "checked player_2 clear", "accuse player_2")
    steady = saying(after_cards("play bluff"), "checked player_2 clear", "accuse player_4")
    assert votes(changed)["vote player_3"] > 2 * votes(steady)["vote player_3"]


def test_it_calls_out_an_opening_check_which_scripted_believes():
    env = skip_to(stage(mastermind=0), "discuss", 0)
    env.step(env.legal_moves()["say checked player_2 guilty"])
    assert chances(env)["say accuse player_0"] > 0.9
    assert chances(env, "scripted")["say accuse player_0"] == 0


def test_it_waits_for_a_weapon_since_a_bound_mastermind_plays_dead():
    for hands, executes in (("| pistol", 1.0), ("", 0.0)):
        env = stage(hands, mastermind=0)
        ask(env, "discuss", {0: "say checked player_2 guilty"})
        assert chances(skip_to(env, "act", 1))["act execute"] == pytest.approx(executes, abs=0.01)


def test_a_party_of_two_knows_that_the_mastermind_lurks():
    env = abandon(stage("| | | check_body", mastermind=0), 0, 1, 2)
    assert chances(skip_to(env, "card", 3))["pass"] < 0.05


@functools.cache
def self_play(name):
    game = game_of(mastermind_v0.env(**OPTIONS[name]))
    tables = Tables(game, 400 if name == "mastermind" else 60, logged=True, skip_forced=True)
    Runner(tables, [Seated(WARY, game)]).start(tables.rows, 0, tables.rows).play()
    return tables, [tables.view(row, "all") for row in tables.rows]


def statements(view):
    """Each with its speaker's role, and the cards of step 4 that the speaker has not yet reported on."""
    roles, spare = {}, Counter()
    for event in view:
        if event["kind"] == "role":
            roles[event["agent"]] = event["role"]
        elif event["kind"] == "secret_move" and event["phase"] == "card" and event["move"] != "pass":
            spare[event["agent"]] += 1
        elif event["kind"] == "say":
            yield event, roles[event["agent"]], spare[event["agent"]]
            spare[event["agent"]] -= event["move"].split()[1] in ("checked", "body")


@pytest.mark.parametrize("name", OPTIONS)
def test_explorers_never_lie_and_nobody_claims_the_impossible(name):
    tables, views = self_play(name)
    assert len(set(tables.games["ending"].tolist())) > 1
    for view in views:
        for said, role, spare in statements(view):
            kind = said["move"].split()[1]
            assert said["label"] != "lie" or (role != "explorer" and kind != "plan"), said
            assert kind != "door"
            assert kind not in ("checked", "body") or (spare > 0 and name != "no-hints"), said


def test_the_mastermind_lies_but_talks_much_as_an_explorer_does():
    counts = {"explorer": Counter(), "mastermind": Counter(), "convert": Counter()}
    lies = 0
    for view in self_play("mastermind")[1]:
        for said, role, _ in statements(view):
            counts[role][" ".join(word for word in said["move"].split() if not word.startswith("player_"))] += 1
            lies += role == "mastermind" and said["label"] == "lie" and "guilty" in said["move"]
    honest, lying = counts["explorer"], counts["mastermind"]
    assert lies > 20
    assert sum(abs(honest[kind] / honest.total() - lying[kind] / lying.total()) for kind in honest | lying) / 2 < 0.12


def test_its_own_table_is_balanced():
    assert 0.4 < (self_play("mastermind")[0].games["ending"] <= 2).mean() < 0.67


def test_it_does_better_than_scripted():
    assert evaluate("mastermind", WARY, games=300).lift.low > 0


@pytest.mark.parametrize(
    "knob", [{"trust": 0.0}, {"boldness": 3.0}, {"following": 0.0}, {"talks_once": True}, {"noise": 0.1}], ids=str
)
def test_the_other_knobs_still_turn(knob):
    batch = mastermind_v0.batch(range(20), skip_forced=True)
    plain, turned = load(WARY, batch), scripted_policy(game_of(batch), Style(wary=True, **knob))
    seen, legal, seats = batch.observe()
    differences = 0
    while (playing := seats >= 0).any():
        usual, answer = plain(seen[playing], legal[playing]), turned(seen[playing], legal[playing])
        assert np.allclose((answer * legal[playing]).sum(axis=1), 1)
        differences += (np.abs(usual - answer) > 0.01).any(axis=1).sum()
        actions = np.full(len(seats), -1)
        actions[playing] = usual.argmax(axis=1)
        batch.step(actions)
        seen, legal, seats = batch.observe()
    assert differences > 5
