"""`hiddenroles train GAME --recipe league` beside the first release: time, peak memory and lift. Linux only.

The release is taken from git, so run this in a clone. The two take turns, and the time is the whole command's, with
its start-up, learning curve and final evaluation. Both have the same network, steps and evaluation deals.

    python benchmarks/release_speed.py [--steps N] [--seeds N] [GAME ...]
"""

import argparse
import io
import json
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from hiddenroles.evaluation import Estimate

RELEASE = "e4bdd38"
ROOT = Path(__file__).parent.parent


class Outcome(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    lift: Estimate

    def __str__(self) -> str:
        costs = f"{self.seconds:.0f} s ({self.processor_seconds:.0f} s of CPU), {self.megabytes:.0f} MB"
        return f"{costs}, lift {self.lift:+.3f}"


def unpack_release(folder: Path) -> None:
    archive = subprocess.check_output(["git", "archive", "--prefix=hiddenroles/", RELEASE], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")


def link_today(folder: Path) -> None:
    folder.mkdir()
    (folder / "hiddenroles").symlink_to(ROOT.absolute())


def train(code: Path, game: str, *flags: str) -> Outcome:
    """`code` is the folder that holds the package."""
    launch = f"import sys, hiddenroles.cli as cli; assert cli.__file__.startswith({str(code)!r}); sys.exit(cli.main())"
    command = [sys.executable, "-c", launch, "train", game, "--recipe", "league", "--out", "run", *flags]
    with tempfile.TemporaryDirectory() as folder:
        start, variables = time.perf_counter(), os.environ | {"PYTHONPATH": str(code)}
        process = subprocess.Popen(command, cwd=folder, env=variables, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit(f"training with {code} failed")
        lift = Estimate(**json.loads(Path(folder, "run", "evaluation.json").read_text())["lift"])
    return Outcome(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, lift)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", default=["one-night", "mastermind"])
    parser.add_argument("--steps", help="by default, the recipe's own")
    parser.add_argument("--seeds", type=int, default=1)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        versions = {name: Path(folder, name) for name in ("release", "today")}
        unpack_release(versions["release"])
        link_today(versions["today"])
        for game in given.games:
            for code in versions.values():
                train(code, game, "--steps", "1", "--games", "2")  # compile
            ratios = []
            for seed in range(given.seeds):
                flags = ["--seed", str(seed), *(["--steps", given.steps] if given.steps else [])]
                outcomes = {name: train(code, game, *flags) for name, code in versions.items()}
                for name, outcome in outcomes.items():
                    print(f"{game}, seed {seed}, {name}: {outcome}", flush=True)
                ratios.append(outcomes["release"].seconds / outcomes["today"].seconds)
            spread = f"range {min(ratios):.2f} to {max(ratios):.2f}"
            print(f"{game}: {statistics.median(ratios):.2f} times as fast ({spread})", flush=True)


if __name__ == "__main__":
    main()
