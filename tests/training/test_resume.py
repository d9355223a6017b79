import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from hiddenroles.agents.policies.weights import read_tensors
from hiddenroles.evaluation import evaluate
from hiddenroles.training import train
from hiddenroles.training.run.job import Job

pytestmark = pytest.mark.xdist_group("resume")  # so that only one worker trains the unbroken run
OPTIONS = {"players": 3, "talk_rounds": 1}
SETTINGS = {"recipe": "league", "steps": 30_000, "seed": 5}
SAMPLE = Path(__file__).parent.parent / "data" / "checkpoint-v1"

KILLED = f"""
import os, signal
from hiddenroles.training.run import job

def die(what, done, total):
    if done > total / 2:
        os.kill(os.getpid(), signal.SIGKILL)

job.CHECKPOINT_SECONDS = 0
job.Job("one-night", {OPTIONS}, "run", {SETTINGS}, 20).claim().run(die)
"""


def outcome(run):
    return (run / "weights.safetensors").read_bytes(), json.loads((run / "run.json").read_text())["curve"]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    run = tmp_path_factory.mktemp("unbroken")
    train("one-night", out=run, games=20, **OPTIONS, **SETTINGS)
    return run


def test_after_ctrl_c_a_run_is_an_agent_and_resumes_to_the_same_weights(folder, unbroken):
    def interrupt(what, done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Job("one-night", OPTIONS, "run", SETTINGS, 20).claim().run(interrupt)
    assert json.loads((folder / "run" / "run.json").read_text())["finished"] is False
    assert read_tensors(folder / "run" / "checkpoint.safetensors")[0]["counters"]["pool"] > 0
    assert evaluate("one-night", "run", games=5, **OPTIONS).games == 5
    train("one-night", out="run", resume=True, games=20)
    assert outcome(folder / "run") == outcome(unbroken)


def test_after_kill_9_a_run_resumes_to_the_same_weights(folder, unbroken):
    assert subprocess.call([sys.executable, "-c", KILLED]) == -signal.SIGKILL
    seen = []
    Job("one-night", OPTIONS, "run", SETTINGS, 20, resume=True).claim().run(lambda what, done, total: seen.append(done))
    assert seen[0] > SETTINGS["steps"] / 2
    assert outcome(folder / "run") == outcome(unbroken)


def test_resuming_a_finished_run_changes_nothing(folder, unbroken):
    shutil.copytree(unbroken, "run")
    train("one-night", out="run", resume=True, games=20)
    assert outcome(folder / "run") == outcome(unbroken)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"seed": 6}, "started with seed=5"), ({"players": 4}, "other options: players=3"), ({"overwrite": True}, "with")],
)
def test_a_run_cannot_be_resumed_as_another(unbroken, change, message):
    with pytest.raises(ValueError, match=message):
        train("one-night", out=unbroken, resume=True, **change)


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:-4] + b"oops", lambda data: b""])
def test_a_damaged_checkpoint_is_refused_and_left_alone(folder, unbroken, damage):
    path = Path(shutil.copytree(unbroken, "run"), "checkpoint.safetensors")
    path.write_bytes(damaged := damage(path.read_bytes()))
    with pytest.raises(ValueError, match=r"cannot resume from .* it is damaged"):
        train("one-night", out="run", resume=True)
    assert path.read_bytes() == damaged


def test_a_checkpoint_cannot_make_us_import_a_module(folder):
    (folder / "rival.py").write_text("def bot(seen, mask):\n    return mask / mask.sum(1, keepdims=True)\n")
    Job("one-night", OPTIONS, "run", {"against": "rival:bot", "steps": 1}).claim()
    del sys.modules["rival"]
    with pytest.raises(ValueError, match="trained against 'rival:bot'; give that agent again"):
        train("one-night", out="run", resume=True)
    assert "rival" not in sys.modules
    assert train("one-night", out="run", resume=True, against="rival:bot", games=5).games == 5


def test_the_sample_run_of_format_1_resumes(folder):
    shutil.copytree(SAMPLE, "run")
    before = json.loads((SAMPLE / "run.json").read_text())
    train("one-night", out="run", resume=True, games=20)
    after = json.loads((folder / "run" / "run.json").read_text())
    assert (before["finished"], after["finished"]) == (False, True)
    assert after["curve"][: len(before["curve"])] == before["curve"]


def test_more_steps_that_are_already_done_are_not_ignored_silently(folder, run):
    command = "train one-night --players 3 --set talk_rounds=0 --games 2 --out bot"
    run(f"{command} --steps 1")
    assert "nothing more to train" in run(f"{command} --resume --steps 2").err
