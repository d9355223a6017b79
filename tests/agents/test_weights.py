import json
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from hiddenroles.agents import load
from hiddenroles.envs import one_night_v0
from hiddenroles.evaluation import evaluate

RUN = Path(__file__).parent.parent / "data" / "run-v1"
OPTIONS = {"players": 3, "talk_rounds": 0}


def altered(tmp_path, about=None, tensors=None):
    with safetensors.safe_open(RUN / "weights.safetensors", "numpy") as file:
        metadata = json.loads(file.metadata()["hiddenroles"]) | (about or {})
    content = safetensors.numpy.load_file(RUN / "weights.safetensors") | (tensors or {})
    safetensors.numpy.save_file(content, tmp_path / "bot.safetensors", {"hiddenroles": json.dumps(metadata)})
    return tmp_path / "bot.safetensors"


def test_a_stored_run_of_format_1_still_plays_as_it_did():
    stored = json.loads((RUN / "evaluation.json").read_text())
    report = evaluate("one-night", RUN, against="random", games=stored["games"], seed=stored["seed"], **OPTIONS)
    assert report.win_rate.mean == pytest.approx(stored["win_rate"]["mean"], abs=0.002)
    assert stored.keys() <= report.to_dict().keys()


@pytest.mark.parametrize(
    ("about", "tensors", "message"),
    [
        ({"format_version": 99}, None, "format version 99.*upgrade hiddenroles"),
        ({"game": "chess-v0"}, None, "for the game 'chess-v0'"),
        ({"layout": "0"}, None, "another layout"),
        ({"options": None}, None, "has no options"),
        ({"activation": "eval"}, None, "unknown activation"),
        (None, {"layers.0.bias": np.full(64, np.nan, np.float32)}, "layer 0 holds NaN"),
        (None, {"layers.1.weight": np.zeros((3, 3), np.float32)}, "layer 1 is missing or has the wrong shape"),
        (None, {"inputs": np.array([10**6], np.int32)}, "not a list of feature numbers"),
        (None, {"layers.0.bias": np.ones(64, np.float32)}, "checksum does not match"),
    ],
)
def test_unusable_weights_are_refused_with_the_reason(tmp_path, about, tensors, message):
    with pytest.raises(ValueError, match=f"cannot use the weights .*bot.safetensors: .*{message}"):
        load(altered(tmp_path, about, tensors), one_night_v0.env(**OPTIONS))


def test_weights_for_other_options_name_the_difference():
    with pytest.raises(ValueError, match=r"other options: talk='free' \(here 'honest'\)$"):
        load(RUN, one_night_v0.env(talk="honest", **OPTIONS))


@pytest.mark.parametrize("keep", [0, 7, 100, -1])
def test_a_cut_file_is_refused(tmp_path, keep):
    (tmp_path / "weights.safetensors").write_bytes((RUN / "weights.safetensors").read_bytes()[:keep])
    with pytest.raises(ValueError, match="damaged, or not a safetensors file"):
        load(tmp_path, one_night_v0.env(**OPTIONS))


def test_foreign_and_missing_files_are_refused(tmp_path):
    with pytest.raises(ValueError, match="no such file"):
        load(tmp_path, one_night_v0.env())
    safetensors.numpy.save_file({"x": np.zeros(1)}, tmp_path / "weights.safetensors")
    with pytest.raises(ValueError, match="no hiddenroles metadata"):
        load(tmp_path, one_night_v0.env())
