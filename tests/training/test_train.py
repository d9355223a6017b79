import json
import pickle

import numpy as np
import pytest
import torch
from PIL import Image

from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation import evaluate
from hiddenroles.training import train
from hiddenroles.training.job import Job

SMALL = {"steps": 8192, "games": 20, "players": 3, "talk_rounds": 0}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def interrupt(what, done, total):
    if done:
        raise KeyboardInterrupt


def test_a_run_learns_and_its_folder_holds_everything(folder):
    # A wolf is in view, so the best vote can be learned in seconds.
    options = {"players": 3, "talk_rounds": 0, "fixed_deal": ["werewolf", "villager", "villager", "villager"]}
    report = train("one-night", steps=60_000, games=500, seed=4, against="random", **options)
    run = folder / "runs" / "one-night"
    assert report.lift.low > 0
    assert evaluate("one-night", run, against="random", games=500, seed=4, **options).lift == report.lift
    about = json.loads((run / "run.json").read_text())
    assert (about["seed"], about["options"]["players"], about["finished"]) == (4, 3, True)
    assert about["versions"]["torch"].startswith(torch.__version__.split("+")[0])
    assert about["curve"][-1]["steps"] == about["steps_done"] >= 60_000
    assert json.loads((run / "evaluation.json").read_text()) == report.to_dict()
    with Image.open(run / "curve.png") as picture:
        assert picture.width > 600
    assert any((run / "tensorboard").iterdir())


def test_the_same_seed_gives_the_same_weights_and_leaves_global_generators_alone(folder):
    def generators():
        return pickle.dumps((np.random.get_state(), torch.get_rng_state().numpy()))  # noqa: NPY002

    before = generators()
    runs = [train("one-night", seed=seed, **SMALL).agent for seed in (1, 1, 2)]
    assert generators() == before
    assert runs == ["runs/one-night", "runs/one-night-2", "runs/one-night-3"]
    first, again, other = ((folder / run / "weights.safetensors").read_bytes() for run in runs)
    assert first == again != other


def test_a_run_is_replaced_only_when_asked_and_only_by_a_whole_one(folder):
    train("one-night", "run", **SMALL)
    (folder / "run" / "notes.txt").write_text("mine")
    before = contents(folder)
    with pytest.raises(ValueError, match="run is not empty; choose another folder, or pass --overwrite"):
        train("one-night", "run", **SMALL)
    assert contents(folder) == before
    with pytest.raises(KeyboardInterrupt):
        Job(make_game("one-night", {}), "run", 10**6, 0, "random", 20, overwrite=True).run(interrupt)
    assert before.items() < contents(folder).items()
    train("one-night", "run", seed=1, overwrite=True, **SMALL)
    assert json.loads((folder / "run" / "run.json").read_text())["seed"] == 1
    assert (folder / "run" / "notes.txt").read_text() == "mine"


def test_an_interrupted_run_keeps_its_weights(folder):
    with pytest.raises(KeyboardInterrupt):
        Job(make_game("one-night", {}), "run", 10**6, 0, "random", 20, overwrite=False).run(interrupt)
    assert json.loads((folder / "run" / "run.json").read_text())["finished"] is False
    assert evaluate("one-night", "run", games=5).games == 5


@pytest.mark.parametrize(
    "mistake", [{"steps": 0}, {"against": "nobody"}, {"edition": "x"}, {"against": lambda seen, mask: mask * np.nan}]
)
def test_a_run_that_cannot_start_leaves_nothing(folder, mistake):
    with pytest.raises(ValueError, match=r"must be|unknown|NaN"):
        train("one-night", "run", **SMALL | mistake)
    assert not any(folder.iterdir())
