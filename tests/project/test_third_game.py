"""The steps in docs/extending.md, followed in a copy of the source: each command works, or says that it cannot."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hiddenroles.envs.engine.kernels import Kernels
from hiddenroles.envs.one_night.game import OneNight

ROOT = Path(__file__).parents[2]
STEPS = (ROOT / "docs" / "extending.md").read_text("utf-8").partition("## Add a game")[2]
WORKS = {
    "describe spy": "more than half",
    "watch spy --record games.jsonl --picture end.png": "say player_0 say role citizen",
    "replay games.jsonl": "Verified: 1 game",
    "evaluate spy random --games 5": "spy-v0",
    "assess spy random --games 5": "has no held-out tables",
    "evaluate spy random --against crowd --games 5": "against crowd",
    "playtest spy --games 5": "spy-v0",
    "train spy --players 3 --steps 1 --games 2": "spy-v0",
    "tournament spy random eager:Eager --games 9 --players 3 --out cup": "Standings",
    "replay cup/telling.jsonl": "Verified",
    "watch spy llm:mock random --players 3": " 0 of them replaced",
}
REFUSED = {
    "play spy --terminal": "spy has no table",
    "play spy --no-browser": "spy has no table",
    "replay games.jsonl --html game.html": "spy has no table",
    "deception spy": "does not declare whom its vote hunts",
    "solve spy": "only one-night",
    "tournament spy random --suite v0": "covers one-night and mastermind",
    "evaluate spy trained": "no trained bot",
    "evaluate spy stranger-naive": "stranger-naive cannot play spy",
}
RUN_ALL = """
import contextlib, io, json, sys
from hiddenroles.cli import main

def run(line):
    with contextlib.redirect_stdout(printed := io.StringIO()), contextlib.redirect_stderr(printed):
        return main(line.split()), printed.getvalue()

results = {line: run(line) for line in sys.argv[2:]}
with contextlib.redirect_stdout(printed := io.StringIO()):
    exec(sys.argv[1])
print(json.dumps([results, printed.getvalue()]))
"""


def test_a_third_game_needs_only_its_own_files(folder, model):
    clone = folder / "source" / "hiddenroles"
    for name in ("common", "envs", "agents", "wrappers", "ui", "evaluation", "training", "cli", "examples"):
        shutil.copytree(ROOT / name, clone / name, ignore=shutil.ignore_patterns("__pycache__"))
    copying, *documented = re.search(r"```sh\n(.*?)\n```", STEPS, re.DOTALL)[1].splitlines()
    subprocess.run(copying, shell=True, cwd=clone, check=True)
    works = WORKS | {line.removeprefix("hiddenroles "): "" for line in documented}
    (folder / "eager.py").write_text("class Eager:\n    def choose(self, view, moves):\n        return moves[-1]\n")

    example = re.search(r"```py\n(.*?)```", STEPS, re.DOTALL)[1]
    environment = os.environ | {"PYTHONPATH": str(clone.parent), "NUMBA_CACHE_DIR": str(folder / "cache")}
    printed = subprocess.check_output([sys.executable, "-c", RUN_ALL, example, *works, *REFUSED], env=environment)
    results, checked = json.loads(printed)

    for line, expected in (works | REFUSED).items():
        assert results[line][0] == (2 if line in REFUSED else 0), results[line]
        assert expected in results[line][1], line
    assert checked.startswith("no leak in 200 pairs")
    page = (folder / "cup" / "report.html").read_text("utf-8")
    assert "Telling games" in page
    assert "href" not in page
    assert '- vote: "vote player_1", "vote player_2"' in model.requests[-1]["messages"][1]["content"]


def test_a_game_without_a_scripted_player_says_so(run, monkeypatch):
    monkeypatch.setattr(OneNight, "parts", OneNight.parts._replace(scripted=None))
    assert "one-night has no scripted player" in run("watch one-night", status=2).err
    run("watch one-night crowd")


def test_a_copied_game_cannot_take_over_the_rules_of_its_original():
    OneNight.kernels()
    with pytest.raises(TypeError, match="A copy has the same state"):
        Kernels("A copy", OneNight.rules._replace(play=lambda *_: None))
