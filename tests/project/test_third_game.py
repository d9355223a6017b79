"""A game that brings only its folder in `envs`: each command works, or says in one line that it cannot."""

import sys
from types import SimpleNamespace

import pytest

from hiddenroles.envs import catalog
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.kernels import Kernels
from hiddenroles.envs.one_night.game import OneNight


class Third(OneNight):
    name, id = "third", "third-v0"
    card_use, milestones = Game.card_use, Game.milestones

    @classmethod
    def kernels(cls):
        return OneNight.kernels()


@pytest.fixture(autouse=True)
def third(monkeypatch, folder):
    monkeypatch.setitem(catalog.GAMES, "third", "third")
    monkeypatch.setitem(catalog._NAMES, "third-v0", "third")
    monkeypatch.setitem(sys.modules, "hiddenroles.envs.third.game", SimpleNamespace(GAME=Third))


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("describe third", "talk_rounds"),
        ("evaluate third random --against random --games 5", "third-v0"),
        ("playtest third random --games 5", "third-v0"),
        ("train third --against random --players 3 --steps 1 --games 2", "third-v0"),
    ],
)
def test_what_needs_only_the_rules_works(run, line, printed):
    assert printed in run(line).out


def test_a_tournament_does_without_its_replay_page(run, folder):
    (folder / "eager.py").write_text("class Eager:\n    def choose(self, view, moves):\n        return moves[-1]\n")
    run("tournament third random eager:Eager --games 3 --players 3 --out cup")
    page = (folder / "cup" / "report.html").read_text("utf-8")
    assert "Telling games" in page
    assert "href" not in page
    assert "Verified" in run("replay cup/telling.jsonl").out
    assert "no table" in run("replay cup/telling.jsonl --html game.html", status=2).err


def test_a_language_model_gets_the_summary_the_story_and_the_moves(run, model):
    assert " 0 of them replaced" in run("watch third llm:mock random --players 3").out
    assert '- vote: "vote player_1", "vote player_2"' in model.requests[-1]["messages"][1]["content"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("play third random --terminal", "third has no table"),
        ("play third random --no-browser", "third has no table"),
        ("deception third random", "only in one-night and mastermind"),
        ("solve third", "only one-night"),
        ("tournament third random --suite v0", "covers one-night and mastermind"),
        ("evaluate third trained", "no trained bot"),
        ("watch third", "third has no scripted player"),
        ("train third", "third has no scripted player"),
    ],
)
def test_what_needs_more_says_so(run, line, message):
    assert message in run(line, status=2).err


def test_a_copied_game_cannot_take_over_the_rules_of_its_original():
    OneNight.kernels()
    with pytest.raises(TypeError, match="A copy has the same state record as another game"):
        Kernels("A copy", OneNight.rules._replace(play=lambda *_: None))
