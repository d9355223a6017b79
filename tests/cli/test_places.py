"""Two jobs, or a job and its own inputs, never share a file."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hiddenroles.common.errors import InputError
from hiddenroles.evaluation import evaluate, playtest, tournament
from hiddenroles.training import train, train_many

SAMPLES = Path(__file__).parent.parent / "data" / "formats"
GAME = "one-night --config game.toml"
HOLDER = """
import pathlib, sys
from hiddenroles.common.files import claims
with claims.one_job():
    claims.lock_folder(pathlib.Path("busy"))
    claims.lock_file(pathlib.Path("busy.jsonl"))
    print(flush=True)
    sys.stdin.read()
"""


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_place_in_use_is_refused_until_its_holder_is_killed(folder, run):
    commands = [
        "tournament one-night random scripted --games 1 --out busy",
        "tournament one-night random scripted --games 1 --out busy --overwrite",
        "train one-night --out busy --overwrite",
        "train one-night --out busy --resume",
        "train one-night --out busy --sweep seed=0,1",
        "exploit one-night random --out busy",
        "solve one-night --out busy",
        "evaluate one-night random --record busy.jsonl",
        "watch one-night --record ./link.jsonl",
        "playtest one-night --record busy.jsonl",
        "deception one-night --record busy.jsonl",
        "play one-night --terminal --record busy.jsonl",
        "train one-night --record busy.jsonl",
    ]
    Path("link.jsonl").symlink_to("busy.jsonl")
    with subprocess.Popen([sys.executable, "-c", HOLDER], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        before = contents(folder)
        for command in commands:
            assert "is in use by another job" in run(command, status=2).err, command
        assert contents(folder) == before
        holder.kill()
    run(f"{commands[0]} --record busy.jsonl")
    assert not list(folder.rglob("*.lock"))


def test_a_running_job_holds_its_places_and_a_stopped_one_frees_them(folder):
    def intruder(observation, mask):
        with pytest.raises(InputError, match="cup is in use"):
            tournament("one-night", ["random", "scripted-bold"], games=1, out="cup")
        with pytest.raises(InputError, match=r"games\.jsonl is in use"):
            evaluate("one-night", "random", games=1, record="games.jsonl")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as kept:  # as a notebook keeps the traceback, and every frame in it
        tournament("one-night", ["random", intruder], games=1, out="cup", record="games.jsonl")
    assert tournament("one-night", ["random", "scripted"], games=1, out="cup", record="games.jsonl", overwrite=True)
    assert kept.traceback


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"train {GAME} --recipe fixed --against run --out run --overwrite", "would destroy the agent run"),
        (f"train {GAME} --against link/weights.safetensors --out run --overwrite", "would destroy the agent link"),
        (f"exploit {GAME} run --out ./link --overwrite", "would destroy the agent run"),
        (f"train {GAME} --against many/seed=1 --sweep seed=0,1 --out many --overwrite", "would destroy the agent"),
        (f"evaluate {GAME} run --json run/weights.safetensors", "would destroy the agent run"),
        (f"evaluate {GAME} run --json run/run.json", "would destroy the agent run"),
        (f"evaluate {GAME} random --json game.toml", "would destroy the config"),
        (f"evaluate {GAME} placed:policy --json placed.py", "would destroy the agent placed:policy"),
        (f"playtest {GAME} solved --out solved/weights.safetensors", "would destroy the agent solved"),
        ("deception one-night --model placed:policy --csv placed.py", "would destroy the agent"),
        (f"watch {GAME} run --picture run/weights.safetensors", "would destroy the agent run"),
        ("replay games.jsonl --html games.jsonl", "would destroy the records"),
        (f"train {GAME} --out new --json new/weights.safetensors", "also given to"),
        (f"train {GAME} --out new --record new/run.json", "also given to"),
        (f"solve {GAME} --out new --json new/weights.safetensors", "also given to"),
        ("deception one-night --csv deception-one-night.html", "also given to"),
        (f"deception {GAME} --out a.html --json a-replays.html", "also given to"),
        (f"playtest {GAME} --json playtest-one-night.html", "also given to"),
        (f"evaluate {GAME} random --record games.jsonl --json games.jsonl", "also given to"),
        (f"tournament {GAME} random scripted --out new --json new", "both a file and a folder"),
    ],
)
def test_an_output_replaces_no_input_and_no_other_output(folder, run, monkeypatch, command, message):
    shutil.copytree(SAMPLES, folder, dirs_exist_ok=True)
    shutil.copytree("run", "many/seed=1")
    Path("link").symlink_to("run")
    Path("placed.py").write_text("def policy(observation, mask): ...")
    monkeypatch.delitem(sys.modules, "placed", raising=False)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    before = contents(folder)
    assert message in run(command, status=2).err
    assert contents(folder) == before


def test_the_functions_guard_their_inputs_too(folder):
    shutil.copytree(SAMPLES / "run", "many/seed=0")
    options = json.loads(Path("many/seed=0/run.json").read_text())["options"]
    champion = Path("many/seed=0")
    with pytest.raises(InputError, match="would destroy"):
        train("one-night", against=champion, out=champion, overwrite=True, steps=1, **options)
    with pytest.raises(InputError, match="would destroy"):
        train_many("one-night", sweep={"seed": [0]}, against=champion, out="many", overwrite=True, steps=1, **options)
    with pytest.raises(InputError, match="would destroy"):
        playtest("one-night", champion, games=1, out=champion / "weights.safetensors", **options)
