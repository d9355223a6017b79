"""Whole `evaluate` and `tournament` commands beside the first release's, in turns. Linux only; needs the git history.

python benchmarks/evaluation_speed.py [--rounds 3] [--share 1.0]

It fails if any figure differs from the first release's, apart from the rounding of Student's t in an interval's ends.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from first_release import unpack_release

T_ROUNDING = 1e-3  # of an interval's width: the first release took Student's t from a series, good to that
JOBS = {  # and their deals
    "evaluate one-night scripted-bold --against scripted": 40_000,
    "evaluate mastermind scripted-bold --against scripted": 4000,
    "tournament one-night scripted scripted-bold scripted-noisy random": 2000,
    "tournament mastermind scripted scripted-bold scripted-noisy random": 300,
}


class Run(NamedTuple):
    seconds: float
    megabytes: float
    figures: Any


def run(job: str, deals: int, environment: dict[str, str]) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "hiddenroles.cli", *job.split(), "--games", str(deals), "--json", "out.json"]
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit(f"{job} failed")
        return Run(seconds, usage.ru_maxrss / 1024, json.loads(Path(folder, "out.json").read_text("utf-8")))


def differences(old: Any, new: Any, path: str = "") -> list[str]:
    """Keys may have been added, and the package's version may have moved."""
    if isinstance(old, dict) and isinstance(new, dict):
        keys = [key for key in old if key != "hiddenroles"]
        if {"low", "high"} <= old.keys() & new.keys():
            slack = T_ROUNDING * (old["high"] - old["low"])
            keys = [key for key in keys if key not in ("low", "high") or abs(old[key] - new[key]) > slack]
        return [found for key in keys for found in differences(old[key], new.get(key), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [found for pair in zip(old, new, strict=True) for found in differences(*pair, f"{path}[]")]
    return [] if old == new else [f"{path}: {old} became {new}"]


def compare(job: str, deals: int, rounds: int, environments: dict[str, dict[str, str]]) -> None:
    for environment in environments.values():
        run(job, 40, environment)  # compiles, if need be
    turns = [[run(job, deals, environment) for environment in environments.values()] for _ in range(rounds)]
    print(f"{job} --games {deals}")
    for name, runs in zip(environments, zip(*turns, strict=True), strict=True):
        ratios = sorted(turn[0].seconds / one.seconds for turn, one in zip(turns, runs, strict=True))
        if changed := [found for one in runs for found in differences(turns[0][0].figures, one.figures)]:
            sys.exit("\n".join(changed))
        seconds, megabytes = statistics.median(one.seconds for one in runs), max(one.megabytes for one in runs)
        speed = f"{statistics.median(ratios):.1f} x ({ratios[0]:.1f} to {ratios[-1]:.1f})"
        print(f"  {name}: {seconds:.1f} s, {speed}, {megabytes:.0f} MB, the same figures", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--share", type=float, default=1.0, help="of each job's deals")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        environments = {
            "first release": unpack_release(Path(folder)),
            "1 thread": os.environ | {"HIDDENROLES_THREADS": "1"},
            "2 threads": os.environ | {"HIDDENROLES_THREADS": "2"},
        }
        for job, deals in JOBS.items():
            compare(job, round(deals * given.share), given.rounds, environments)


if __name__ == "__main__":
    main()
