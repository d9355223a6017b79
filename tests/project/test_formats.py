"""A sample of every file that we write. Each must keep opening, and today's must have the same fields."""

import contextlib
import csv
import io
import json
import shutil
from pathlib import Path
from unittest import mock

import pytest
import safetensors.numpy

from hiddenroles.agents.policies.weights import read_tensors
from hiddenroles.cli import main
from hiddenroles.envs.core.option_text import read_config
from hiddenroles.evaluation.datasets import score_detector
from hiddenroles.evaluation.tournaments import ratings
from hiddenroles.training.run.job import Job

SAMPLES = Path(__file__).parent.parent / "data" / "formats"
GAME = "one-night --config game.toml"
TOURNAMENT = f"tournament {GAME} scripted random --games 5 --out tournament"
COMMANDS = [
    f"describe {GAME} --json describe.json",
    "watch one-night --players 3 --record games.jsonl --json watch.json",
    "replay games.jsonl --csv moves.csv --json replay.json",
    f"evaluate {GAME} random --games 2 --json evaluate.json",
    f"exploit {GAME} random --exact --json exploit-exact.json",
    f"exploit {GAME} random --steps 1 --games 2 --json exploit.json",
    f"train {GAME} --steps 1 --games 2 --sweep seed=0 --json train-sweep.json",
    f"solve {GAME} --iterations 1 --out solved",
    "playtest one-night --players 3 --set deck=seer,thief,werewolf,tanner --games 2 --sweep talk_rounds=1,2 "
    "--json playtest.json",
    "deception one-night --players 3 --set talk_rounds=1 --games 6 --csv turns.csv --json deception.json",
    "dataset one-night random --players 3 --set vocabulary=roles --set talk_rounds=1 --games 4 --seed 2 --out dataset "
    "--json dataset.json",
    TOURNAMENT,
    "assess one-night stranger-league --games 40 --json assess.json",
]
ADDED = {"run/checkpoint.safetensors": {"/fingerprints/scripted: str"}}  # since the samples were written
KEYED_BY_PLAY = ("by_role", "by_ending")  # which keys they have depends on how a trained bot plays


def data_files(folder):
    kinds = (".json", ".jsonl", ".safetensors", ".csv")
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.suffix in kinds)
    # A run's short card has the format of assess.json, less whatever its few deals did not measure.
    return sorted(path.as_posix() for path in found if path.parts[0] != "runs" and path.name != "assessment.json")


def content_of(path):
    if path.suffix == ".safetensors":
        about, tensors = read_tensors(path)
        return about | {"tensors": {f"{name} {array.dtype} {array.ndim}": 0 for name, array in tensors.items()}}
    text = path.read_text("utf-8-sig")
    if path.suffix == ".csv":
        return {f"{place} {column}": 0 for place, column in enumerate(next(csv.reader(io.StringIO(text))))}
    return json.loads(text) if path.suffix == ".json" else [json.loads(line) for line in text.splitlines()]


def fields(data, place=""):
    """The path and type of every value."""
    if isinstance(data, dict):
        return set().union(
            *(fields(part, f"{place}/{'*' if place.endswith(KEYED_BY_PLAY) else key}") for key, part in data.items())
        )
    if isinstance(data, list):
        return set().union(*(fields(part, f"{place}[]") for part in data))
    return set() if data is None else {f"{place}: {'number' if type(data) in (int, float) else type(data).__name__}"}


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    with contextlib.chdir(folder), mock.patch.object(ratings, "RESAMPLES", 20):
        shutil.copy(SAMPLES / "game.toml", folder)
        assert [main(command.split()) for command in COMMANDS] == [0] * len(COMMANDS)
        small = {"recipe": "league", "steps": 1, "network": {"seat_units": 1, "table_units": 1}}
        Job("one-night", read_config(Path("game.toml")), "run", small, games=20).claim().run()
    return folder


@pytest.fixture
def copies(folder, monkeypatch):
    monkeypatch.setattr(ratings, "RESAMPLES", 20)
    shutil.copytree(SAMPLES, folder, dirs_exist_ok=True)


def test_todays_files_have_the_fields_of_the_samples(today):
    """The samples are never written again. List a new field in `ADDED`; one that goes needs a new format version."""
    for name in data_files(today):
        assert fields(content_of(today / name)) == fields(content_of(SAMPLES / name)) | ADDED.get(name, set()), name
    assert data_files(today) == data_files(SAMPLES)


def test_every_command_that_writes_json_has_a_sample(capsys):
    main(["--help"])
    commands = {line.split()[0] for line in capsys.readouterr().out.partition("Commands:\n")[2].splitlines()}
    assert commands - {command.split()[0] for command in COMMANDS} == {"play"}


def test_every_sample_but_a_table_names_its_version():
    for name in data_files(SAMPLES):
        content = content_of(SAMPLES / name)
        is_table = name.endswith((".csv", "train.jsonl", "test.jsonl"))  # for other programs, which go by its columns
        assert is_table or (content[0] if isinstance(content, list) else content)["format_version"] == 1


def read(name):
    return json.loads(Path(name).read_text("utf-8"))


def rounded(path):
    """The last digit of an interval depends on the processor's BLAS routines."""
    return json.loads(path.read_text("utf-8"), parse_float=lambda text: round(float(text), 12))


def test_the_samples_open_whole(copies, run):
    run("replay games.jsonl --json replay.json --csv moves.csv")
    assert read("replay.json") == read(SAMPLES / "replay.json")
    assert Path("moves.csv").read_text("utf-8") == (SAMPLES / "moves.csv").read_text("utf-8")
    train, test = (Path("dataset", f"{split}.jsonl") for split in ("train", "test"))
    test.write_bytes(test.read_bytes() + train.read_bytes())  # its own rows are all lies, which cannot be scored
    scores, splits = score_detector(len, "dataset"), read("dataset.json")["splits"].values()
    for count in ("deals", "rows", "lies"):
        assert scores[count] == sum(split[count] for split in splits)
    run(f"exploit {GAME} solved --exact --json exact.json")
    assert read("exact.json")["nash_conv"] == pytest.approx(read("solved/solution.json")["nash_conv"])
    assert "Going on from the" in run(f"{TOURNAMENT} --resume").out
    now, then = (rounded(folder / "tournament/results.json") for folder in (Path(), SAMPLES))
    for part in ("cross_play", "telling_games"):
        assert now[part] == then[part]
    run(f"evaluate {GAME} run --games 20 --json again.json")
    assert read("again.json")["win_rate"] == pytest.approx(read("run/evaluation.json")["win_rate"], abs=0.02)
    run("train one-night --out run --resume --games 2")
    assert read("run/run.json")["curve"] == read(SAMPLES / "run/run.json")["curve"]


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("games.jsonl", "replay games.jsonl"),
        ("run/weights.safetensors", f"evaluate {GAME} run"),
        ("run/checkpoint.safetensors", "train one-night --out run --resume"),
        ("solved/weights.safetensors", f"evaluate {GAME} solved"),
        ("tournament/progress.jsonl", f"{TOURNAMENT} --resume"),
    ],
)
def test_a_newer_file_is_refused_as_such_and_left_alone(copies, run, name, command):
    newer = json.dumps({"format_version": 2, "game": "one_night-v0", "options": {"moon": "full"}})
    content = safetensors.numpy.save({}, {"hiddenroles": newer}) if "safetensors" in name else f"{newer}\n".encode()
    Path(name).write_bytes(content)
    assert "format version 2, and this release reads up to 1; upgrade" in run(command, status=2).err
    assert Path(name).read_bytes() == content
