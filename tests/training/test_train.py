import json
import pickle

import numpy as np
import pytest
import torch
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from hiddenroles.evaluation import evaluate
from hiddenroles.evaluation.exact import exploitability
from hiddenroles.training import exploit, train, train_many
from hiddenroles.training.run.job import Job

SMALL = {"steps": 2000, "games": 20, "players": 3, "talk_rounds": 0}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def weights_of(run):
    return (run / "weights.safetensors").read_bytes()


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
    log = EventAccumulator(str(run / "tensorboard")).Reload()
    assert log.Scalars("eval/lift")[-1].value == pytest.approx(about["curve"][-1]["lift"]["mean"])


def test_the_same_seed_gives_the_same_weights_and_leaves_global_generators_alone(folder):
    def generators():
        return pickle.dumps((np.random.get_state(), torch.get_rng_state().numpy()))  # noqa: NPY002

    before = generators()
    runs = [train("one-night", seed=seed, **SMALL).agent for seed in (1, 1, 2)]
    assert generators() == before
    assert runs == ["runs/one-night", "runs/one-night-2", "runs/one-night-3"]
    first, again, other = (weights_of(folder / run) for run in runs)
    assert first == again != other


def test_a_run_is_replaced_only_when_asked_and_only_by_a_whole_one(folder):
    train("one-night", out="run", **SMALL)
    (folder / "run" / "notes.txt").write_text("mine")
    before = contents(folder)
    with pytest.raises(ValueError, match="run is not empty; choose another folder, or pass --resume or --overwrite"):
        train("one-night", out="run", **SMALL)
    assert contents(folder) == before
    with pytest.raises(KeyboardInterrupt):
        Job("one-night", {"players": 3}, "run", {"steps": 4000, "seed": 1}, 20, overwrite=True).claim().run(interrupt)
    assert before.items() < contents(folder).items()
    train("one-night", out="run", resume=True, games=20)
    assert json.loads((folder / "run" / "run.json").read_text())["seed"] == 1
    assert (folder / "run" / "notes.txt").read_text() == "mine"
    assert not (folder / "run" / "unfinished").exists()


def test_an_exploiter_finds_the_hole_in_a_predictable_table(folder):
    def votes_left(observation, action_mask):
        return np.eye(action_mask.shape[1])[action_mask.shape[1] - 1 - action_mask[:, ::-1].argmax(axis=1)]

    report = exploit("one-night", votes_left, steps=100_000, games=500, players=3, talk_rounds=0)
    assert 0.2 < report.gain.low < exploitability("one-night", votes_left, players=3, talk_rounds=0).gain
    assert report.agent == "runs/one-night-exploiter"


def test_a_sweep_trains_each_combination_as_train_would(folder):
    sweep = {"seed": [1, 2], "scattered_vote": ["draw"]}
    reports = train_many("one-night", out="all", sweep=sweep, record="games.jsonl", **SMALL)
    assert (folder / "games.jsonl").read_text().count("\n") == 2 * 20 * 4  # each seat's game, and the baseline
    assert list(reports) == ["seed=1,scattered_vote=draw", "seed=2,scattered_vote=draw"]
    alone = train("one-night", out="alone", seed=2, scattered_vote="draw", **SMALL)
    assert reports["seed=2,scattered_vote=draw"].lift == alone.lift
    assert weights_of(folder / "all" / "seed=2,scattered_vote=draw") == weights_of(folder / "alone")


@pytest.mark.parametrize("sweep", [{}, {"seed": [1, 1]}, {"seed": [1, -1]}, {"players": [3, 99]}, {"seed": range(999)}])
def test_a_bad_sweep_starts_nothing(folder, sweep):
    with pytest.raises(ValueError, match=r"must|twice"):
        train_many("one-night", sweep=sweep, **SMALL)
    assert not any(folder.iterdir())


def test_an_opponent_that_reads_views_can_be_trained_against(folder):
    class First:
        def choose(self, view, moves):
            return moves[0]

    assert train("one-night", against=First, **SMALL | {"steps": 200}).against == "First"


@pytest.mark.parametrize(
    "mistake",
    [
        {"steps": 0},
        {"recipe": "leage"},
        {"entropy": -1},
        {"device": "abacus"},
        {"against": "nobody"},
        {"edition": "x"},
        {"against": lambda seen, mask: mask * np.nan},
    ],
)
def test_a_run_that_cannot_start_leaves_nothing(folder, mistake):
    with pytest.raises(ValueError, match=r"must be|unknown|NaN|cannot use the device"):
        train("one-night", out="run", **SMALL | mistake)
    assert not any(folder.iterdir())
