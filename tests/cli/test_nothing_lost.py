"""What a user typed, and what a command found, is not dropped on the way."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from hiddenroles.cli.arguments import _sweeps
from hiddenroles.envs.core.option_text import read_config
from hiddenroles.evaluation import evaluate

SAMPLES = Path(__file__).parent.parent / "data" / "formats"
GAME = "one-night --config game.toml"


@pytest.fixture
def samples(folder):
    shutil.copytree(SAMPLES, folder, dirs_exist_ok=True)


@pytest.mark.parametrize(
    "command",
    [
        "evaluate one-night random --games 5 --json out",
        "replay games.jsonl --html out",
        "replay games.jsonl --json out",
        "describe one-night --json out",
        "watch one-night --picture out",
        f"exploit {GAME} random --exact --json out",
        f"train {GAME} --steps 1 --games 2 --json out",
        f"tournament {GAME} scripted random --games 6 --out tournament --resume --json out",
    ],
)
def test_a_closed_pipe_costs_no_file(samples, run, monkeypatch, command):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w", buffering=1) as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        run(command)
    assert Path("out").stat().st_size > 100


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_file_that_cannot_be_written_costs_nothing_else(folder, run):
    printed = run("watch one-night --picture /dev/full --json out", status=2)
    assert "cannot write /dev/full" in printed.err
    assert "player_0" in printed.out
    assert json.loads(Path("out").read_text())["view"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("play one-night --seat 0 --seat 1", "--seat takes one value"),
        ("evaluate chess random --against random --against=scripted", "only the last, 'scripted', is used"),
        ("describe one-night --config a.toml --config b.toml", "only the last, 'b.toml', is used"),
        ("watch chess --json a --json b", "--json is given more than once"),
        ("evaluate chess random --ray here --ray", "--ray is given more than once"),
        ("watch one-night llm:a,retries=1,retries=2", "retries is given more than once"),
        ("play one-night nobody --terminal --port 8000", "does nothing with --terminal"),
    ],
)
def test_of_two_values_neither_is_taken_silently(folder, run, command, message):
    """Each command then fails, so that it does no work."""
    assert message in run(command, status=2).err


def test_a_repeat_with_one_meaning_is_accepted(run):
    assert not run("describe one-night --players 4 --players 4 --set talk=free --set TALK=Free").err
    assert "the later value, 'honest', is used" in run("describe one-night --set talk=free --set talk=honest").err
    assert "the later value, 4, is used" in run("describe one-night --set players=6 --players 4").err
    assert "only the swept values are used" in run("train one-night --seed 1 --sweep seed=-1", status=2).err


@pytest.mark.parametrize(
    ("text", "agents"),
    [
        ("Against=Runs/A, My.Bot:Policy", ["Runs/A", "My.Bot:Policy"]),
        ("against=llm:Qwen,temperature=0,language=ja,scripted", ["llm:Qwen,temperature=0,language=ja", "scripted"]),
        ("against=seed=0,talk=free,seed=1,random", ["seed=0,talk=free", "seed=1", "random"]),
    ],
)
def test_a_sweep_keeps_agents_as_they_were_typed(folder, text, agents):
    Path("seed=0,talk=free").mkdir()
    assert _sweeps(None, None, (text,)) == {"against": agents}


@pytest.mark.parametrize(
    ("command", "page"),
    [
        (f"evaluate {GAME} run --games 2", None),
        (f"evaluate {GAME} random --against run/weights.safetensors --games 2", None),
        (f"exploit {GAME} run --exact", None),
        (f"exploit {GAME} run --steps 1 --games 2", None),
        (f"tournament {GAME} run random --games 2 --out cup", "cup/report.html"),
        (f"playtest {GAME} run --games 2 --out page", "page"),
    ],
)
def test_an_unfinished_run_is_not_scored_as_a_finished_one(samples, run, command, page):
    about = json.loads(Path("run/run.json").read_text()) | {"finished": False, "steps": 9000, "steps_done": 4096}
    Path("run/run.json").write_text(json.dumps(about))
    printed, said = run(f"{command} --json out"), "is from an unfinished run, which has trained for 4,096 of 9,000"
    (notice,) = json.loads(Path("out").read_text())["notices"]
    assert said in notice
    assert said in printed.out
    assert printed.err.count(said) == 1
    assert page is None or said in Path(page).read_text("utf-8")


def test_a_finished_run_gets_no_notice_until_its_replacement_is_begun(samples):
    options = read_config(Path("game.toml"))
    assert evaluate("one-night", "run", games=1, **options).notices == []
    shutil.copytree(SAMPLES / "run", "run/unfinished")
    assert "is the earlier run" in evaluate("one-night", "run", games=1, **options).notices[0]
