"""A user's run folder that bears the name of a built-in agent."""

import shutil
from pathlib import Path

import pytest

from hiddenroles.agents import load
from hiddenroles.agents.lookup import BuiltIn, fits_any_options
from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.policies.shipped import shipped_bot
from hiddenroles.agents.policies.weights import WEIGHTS_NAME, save_weights
from hiddenroles.agents.records.recording import Recorder
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation import evaluate
from hiddenroles.evaluation.tournaments.entrants import enter
from hiddenroles.evaluation.tournaments.suites import SUITES
from hiddenroles.training import train
from hiddenroles.training.run.job import Job
from hiddenroles.ui.table.lobby import Lobby
from hiddenroles.ui.table.one_night.beliefs import likely_model

pytestmark = pytest.mark.usefixtures("folder")
GAME = make_game("one-night", {})
each_name = pytest.mark.parametrize("name", ["crowd", "Scripted-Wary", "stranger-naive"])


def save_run(name):
    Path(name).mkdir()
    save_weights(shipped_bot(GAME), Path(name, WEIGHTS_NAME))


def is_saved_bot(agent):
    return isinstance(load(agent, GAME), NeuralPolicy)


@each_name
def test_a_saved_bot_wins_over_a_later_name_unless_the_name_is_ours(name):
    save_run(name)
    report = evaluate("one-night", name, against="trained", games=5)
    assert report.lift.mean == 0
    assert report.notices == [f"the agent {name} is the bot that is saved here under that name, not the built-in agent"]
    assert not fits_any_options(name)
    assert not is_saved_bot(BuiltIn(name))
    assert not is_saved_bot(likely_model(GAME, [name, "person"]))
    with pytest.raises(ValueError, match=f"would destroy the agent {name}"):
        evaluate("one-night", name, record=Path(name, WEIGHTS_NAME))
    Path(name, WEIGHTS_NAME).rename("weights")
    Path(name).rmdir()
    Path("weights").rename(name)
    assert is_saved_bot(name)


@each_name
def test_anything_else_of_that_name_is_passed_over(name):
    Path(name).mkdir()
    assert not is_saved_bot(name)
    Path(name).rmdir()
    Path(name).write_text('{"lift": 0}')
    assert not is_saved_bot(name)
    assert fits_any_options(name)


def test_a_first_release_name_wins_over_a_saved_bot():
    save_run("scripted-bold")
    assert not is_saved_bot("scripted-bold")
    assert is_saved_bot("./scripted-bold")


def test_a_saved_bot_whose_name_looks_like_a_share_still_loads():
    save_run("3:random")
    assert evaluate("one-night", "trained", against="3:random", games=5).against == "3:random"


def test_a_saved_bot_does_not_host_a_suites_table():
    save_run("stranger-naive")
    agents, hosts, fingerprints = enter(GAME, ["stranger-naive", "stranger-loner"], SUITES["v1"]["one-night"].against)
    assert isinstance(agents[0].agent, NeuralPolicy)
    assert sorted(hosts) == list(range(1, len(agents)))
    assert [agent.name for agent in agents].count("stranger-loner") == 1
    assert fingerprints["stranger-naive"] != fingerprints["stranger-naive #2"]


def test_the_play_page_offers_both():
    save_run("scripted-wary")
    offer = Lobby(GAME, ["scripted-wary"], 0, Recorder(None), print).set_up({"game": "one-night"})
    names = [agent["name"] for agent in offer["roster"]]
    assert names[:5] == ["./scripted-wary", "search", "trained", "scripted-wary", "crowd"]
    assert not any(name.startswith("stranger") for name in names)


def test_a_run_resumes_against_the_one_that_it_began_with():
    Job("one-night", {}, "a", {"against": "crowd", "steps": 1}).claim()
    save_run("crowd")
    Job("one-night", {}, "b", {"against": "crowd", "steps": 1}).claim()
    report = train("one-night", out="a", resume=True, games=2)
    assert (report.against, report.notices) == ("crowd", [])
    shutil.rmtree("crowd")
    with pytest.raises(ValueError, match="it was trained against 'crowd'; give that agent again"):
        train("one-night", out="b", resume=True, games=2)
