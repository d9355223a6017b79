"""`hiddenroles train GAME --recipe league` beside the first release: time, peak memory and lift. Linux only.

The release is taken from git, so run this in a clone. The two take turns, and the time is the whole command's, with
its start-up, learning curve and final evaluation. Both have the same network, steps and evaluation deals.

    python benchmarks/release_speed.py [--steps N] [--seeds N] [GAME ...]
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
from typing import NamedTuple

from first_release import link_today, unpack_release

from hiddenroles.evaluation import Estimate


class Outcome(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    lift: Estimate

    def __str__(self) -> str:
        costs = f"{self.seconds:.0f} s ({self.processor_seconds:.0f} s of CPU), {self.megabytes:.0f} MB"
        return f"{costs}, lift {self.lift:+.3f}"


def train(environment: dict[str, str], game: str, *flags: str) -> Outcome:
    command = [sys.executable, "-m", "hiddenroles.cli", "train", game, "--recipe", "league", "--out", "run", *flags]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit(f"training with {environment['PYTHONPATH']} failed")
        lift = Estimate(**json.loads(Path(folder, "run", "evaluation.json").read_text())["lift"])
    return Outcome(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, lift)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", default=["one-night", "mastermind"])
    parser.add_argument("--steps", help="by default, the recipe's own")
    parser.add_argument("--seeds", type=int, default=1)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        versions = {"release": unpack_release(Path(folder, "release")), "today": link_today(Path(folder, "today"))}
        for game in given.games:
            for environment in versions.values():
                train(environment, game, "--steps", "1", "--games", "2")  # compile
            ratios = []
            for seed in range(given.seeds):
                flags = ["--seed", str(seed), *(["--steps", given.steps] if given.steps else [])]
                outcomes = {name: train(environment, game, *flags) for name, environment in versions.items()}
                for name, outcome in outcomes.items():
                    print(f"{game}, seed {seed}, {name}: {outcome}", flush=True)
                ratios.append(outcomes["release"].seconds / outcomes["today"].seconds)
            spread = f"range {min(ratios):.2f} to {max(ratios):.2f}"
            print(f"{game}: {statistics.median(ratios):.2f} times as fast ({spread})", flush=True)


if __name__ == "__main__":
    main()
