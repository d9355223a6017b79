"""Targets for the files that we write and read again."""

import json
import shutil
from pathlib import Path
from unittest import mock

import numpy as np
import safetensors.numpy
from hypothesis import strategies as st

from fuzzing.damage import choice, damaged_bytes, damaged_json, damaged_lines, one_in, sizes
from fuzzing.harness import command, target
from hiddenroles.agents import load
from hiddenroles.agents.policies.weights import checksum, read_tensors
from hiddenroles.agents.records import read_games
from hiddenroles.envs import one_night_v0
from hiddenroles.evaluation import evaluate, tournament
from hiddenroles.evaluation.datasets import score_detector
from hiddenroles.evaluation.tournaments import ratings, running

DATA = Path(__file__).parent.parent / "data"
_LONGEST_METADATA = 10_000_000  # characters; safetensors writes no header of more than 100 MB


def _changed_tensors(draw, tensors):
    tensors, name = dict(tensors), draw(choice(*sorted(tensors)))
    array, how = tensors[name].copy(), draw(st.integers(0, 5))
    if how == 0:
        del tensors[name]
    elif how == 1:
        with np.errstate(all="ignore"):
            tensors[name] = array.astype(draw(choice("f2", "f8", "i1", "i8", "u8", "?", "c8")))
    elif how == 2:
        shape = draw(choice((), (0,), (1,), (0, 2**40), (2**40, 0), (*array.shape, 1), array.shape[::-1]))
        tensors[name] = np.ones(shape, array.dtype)
    elif how == 3 and "inputs" in tensors:  # a small file for a vast network
        width, outputs = draw(sizes) * 10, len(tensors["layers.2.bias"])
        shapes = [(width, 0), (width,), (0, width), (0,), (outputs, 0), (outputs,)]
        names = [f"layers.{layer}.{part}" for layer in range(3) for part in ("weight", "bias")]
        tensors = {name: np.zeros(shape, np.float32) for name, shape in zip(names, shapes, strict=True)}
        tensors["inputs"] = np.zeros(0, np.int32)
    else:
        odd = [np.nan, np.inf, 3e38, -3e38, -1, 0] if array.dtype.kind == "f" else [0, np.iinfo(array.dtype).max]
        array.reshape(-1)[draw(choice(slice(None), slice(1)))] = draw(choice(*odd))
        tensors[name] = array
    return tensors


def _write_damaged(draw, sample, path):
    """Returns whether it was damaged as a disk would do it, with no checksum made to fit."""
    content, (about, tensors), how = sample.read_bytes(), read_tensors(sample), draw(st.integers(0, 4))
    if how == 0:
        content = draw(damaged_bytes(content))
    elif how == 1:
        end = 8 + int.from_bytes(content[:8], "little")
        header = draw(damaged_json(json.loads(content[8:end]))).encode()
        content = len(header).to_bytes(8, "little") + header + content[end:]
    elif how == 2:
        tensors = _changed_tensors(draw, tensors)
        content = safetensors.numpy.save(tensors, {"hiddenroles": json.dumps(about | {"checksum": checksum(tensors)})})
    else:
        text = draw(damaged_json(about))[:_LONGEST_METADATA]
        content = safetensors.numpy.save(tensors, {"hiddenroles": text})
    path.write_bytes(content)
    return how <= 1


def _policy_file(sample):
    options, path = read_tensors(sample)[0]["options"], Path("bot.safetensors")
    batch = one_night_v0.batch(2048, **options)
    seen, legal, _ = batch.observe()
    expected = load(sample, batch)(seen, legal)

    def case(draw):
        by_chance = _write_damaged(draw, sample, path)
        probabilities = load(path, batch)(seen, legal)
        assert not by_chance or np.array_equal(probabilities, expected)
        assert np.allclose((probabilities * legal).sum(axis=1), 1)
        evaluate("one-night", path, against="random", games=2, **options)

    return case


@target
def weights():
    yield _policy_file(DATA / "run-v1" / "weights.safetensors")


@target
def solved_tables():
    yield _policy_file(DATA / "table-v1.safetensors")


@target
def records():
    path = Path("games.jsonl")
    shutil.copy(DATA / "records-v1.jsonl", path)
    sample = path.read_bytes()
    flags = ["--json", "game.json", "--csv", "moves.csv"]
    command("replay", str(path), *flags)
    rows = {row.partition(b",")[2] for row in Path("moves.csv").read_bytes().splitlines()}
    unchecked = b"\n".join(line.partition(b',"checksum"')[0] + b"}" for line in sample.splitlines())

    def case(draw):
        path.write_bytes(content := draw(damaged_lines(draw(choice(sample, unchecked)))))
        if draw(one_in(10)):  # adding a game loses at most a last line that was not whole
            command("watch", "one-night", "random", "--record", str(path))
            assert path.read_bytes().startswith(content.rstrip(b" \t\r\n\0").rpartition(b"\n")[0])
        else:
            command("replay", str(path), *flags, *["--html", "game.html"] * draw(one_in(20)))
            if content.count(b'"checksum":"') == 2:
                assert {row.partition(b",")[2] for row in Path("moves.csv").read_bytes().splitlines()} <= rows

    yield case


@target
def traces():
    games, path = DATA / "traces-v1" / "games.jsonl", Path("traces.jsonl")
    sample = (games.parent / path).read_bytes()

    def case(draw):
        path.write_bytes(draw(damaged_lines(sample)))
        (game,) = read_games(games, traces=path)
        assert all(turn.trace["move"] == turn.move for turn in game.turns if turn.trace)

    yield case


@target
def data_sets():
    def case(draw):
        folder = shutil.copytree(DATA / "formats" / "dataset", Path("data"), dirs_exist_ok=True)
        shutil.copy(folder / "train.jsonl", folder / "test.jsonl")  # it has both kinds of row, so it can be scored
        path = folder / draw(choice("train.jsonl", "test.jsonl"))
        path.write_bytes(draw(damaged_lines(path.read_bytes())))
        json.dumps(score_detector(len, folder, side=draw(choice("speaker", "listener"))), allow_nan=False)

    yield case


@target
def tournament_folders():
    def play(deals, out):
        options = {"players": 3, "talk_rounds": 0}
        # Slow, and no part of reading the folder.
        with mock.patch.object(running, "write_replays"), mock.patch.object(ratings, "RESAMPLES", 10):
            return tournament("one-night", ["scripted", "random"], games=deals, out=out, resume=True, **options)

    expected = play(4, "whole")["cross_play"]
    play(1, "sample")
    play(3, "sample")

    def case(draw):
        shutil.rmtree("t", ignore_errors=True)
        path = Path(shutil.copytree("sample", "t"), draw(choice("progress.jsonl", "progress.jsonl", "kept.jsonl")))
        path.write_bytes(content := draw(damaged_lines(path.read_bytes())))
        results = play(4, "t")
        assert results["cross_play"] == expected or content.count(b'"checksum":"') < 2
        assert play(4, "t") == results  # what the first run added is readable too

    yield case


@target
def run_folders():
    sample = DATA / "checkpoint-v1"

    def case(draw):
        shutil.rmtree("run", ignore_errors=True)
        path = Path(shutil.copytree(sample, "run"), "checkpoint.safetensors")
        _write_damaged(draw, sample / path.name, path)
        if draw(one_in(10)):  # the checkpoint is all that a run needs
            other = Path("run", draw(choice("run.json", "weights.safetensors")))
            other.write_bytes(draw(damaged_bytes(other.read_bytes())))
        command("train", "one-night", "--out", "run", "--resume", "--steps", "2000", "--games", "2")
        assert json.loads(Path("run/run.json").read_text())["finished"]

    yield case
