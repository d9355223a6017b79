"""Short jobs start without compiling, and play the games that compiled code plays."""

import os
import subprocess
import sys

import numba
import pytest

from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.engine.jit.compiled import Kernel
from hiddenroles.evaluation.watching import play_one
from hiddenroles.ui.table import warm_up
from variants import VARIANTS

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")


@pytest.fixture
def cold(folder):
    """Runs the command in a new process, with a cache that starts empty."""

    def run(line, typed=""):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
        command = [sys.executable, "-W", "error", "-m", "hiddenroles.cli", *line.split()]
        return subprocess.run(command, env=environment, input=typed, capture_output=True, text=True, check=True)

    return run


def test_short_commands_compile_nothing_and_print_the_same(cold, run, folder):
    lines = ["watch one-night trained scripted --record games.jsonl", "replay games.jsonl", "describe mastermind"]
    first = [cold(line) for line in lines]
    played = cold("play mastermind --terminal --seed 0 --set max_rounds=1", "1\n" * 500)
    assert "The reveal" in played.stdout
    assert [done.stderr for done in (*first, played)] == [""] * 4
    assert not list((folder / "cache").rglob("hiddenroles.*"))
    (folder / "games.jsonl").unlink()
    assert [done.stdout for done in first] == [run(line).out for line in lines]


@pytest.mark.parametrize("name", ["classic", "halloween-3-silent", "superhuman-honest", "monster", "mastermind-4"])
def test_plain_python_plays_the_games_that_compiled_code_plays(name, monkeypatch):
    game, options = VARIANTS[name]

    def views():
        agents = ["scripted-bold", "scripted-noisy", "scripted"]
        seeds = range(3 if game == "one-night" else 1)
        return [play_one(make_game(game, options), agents, seed, "all").view for seed in seeds]

    with monkeypatch.context() as patch:
        patch.setattr(Kernel, "is_compiled", True)
        compiled = views()
    monkeypatch.setattr(Kernel, "__call__", lambda kernel, *arguments: kernel._plain(*arguments))
    assert views() == compiled


def test_the_table_compiles_each_game_once_in_the_background(monkeypatch):
    started, exits = [], []
    monkeypatch.setattr(warm_up, "_begun", set())
    monkeypatch.setattr(subprocess, "Popen", lambda command, **_: started.append(command) or subprocess.Popen)
    monkeypatch.setattr(warm_up.atexit, "register", exits.append)
    subprocess.Popen.wait, subprocess.Popen.kill = "wait", "kill"
    for compiled in (True, False, False):
        monkeypatch.setattr(Kernel, "is_compiled", compiled)
        warm_up.compile_in_background(make_game("one-night", {}))
        assert len(started) == (not compiled)
    assert exits == ["wait", "kill"]
