"""One Night's batch speed: classic beside the first release's, and Ultimate beside classic, in turns in one run.

The release is taken from git, so run this in a clone. Each contestant has a process of its own, which waits while the
others play. They play random legal moves on one thread, with an observation at every move.

    python benchmarks/edition_speed.py [--rounds N] [--seconds S]
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from first_release import link_today, unpack_release
from random_batch import make_batch, our_batch

BATCH = 4096
RELEASE, CLASSIC, ULTIMATE = "classic, first release", "classic", "ultimate"


def contend(edition: str) -> None:
    """For each line of input, play for that many seconds and print the moves a second."""
    stepper = our_batch(make_batch("one-night", BATCH, 1, edition=edition))
    for line in sys.stdin:
        stepper()  # refill the caches
        start, moves = time.perf_counter(), 0
        while time.perf_counter() - start < float(line):
            moves += stepper()
        print(moves / (time.perf_counter() - start), flush=True)


def rate(process: "subprocess.Popen[str]", seconds: float) -> float:
    assert process.stdin
    assert process.stdout
    print(seconds, file=process.stdin, flush=True)
    return float(process.stdout.readline() or sys.exit("a contestant failed"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=31)
    parser.add_argument("--seconds", type=float, default=0.3, help="of each contestant's turn")
    parser.add_argument("--contend", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.contend:
        contend(given.contend)
        return
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        release, today = unpack_release(Path(folder, "release")), link_today(Path(folder, "today"))
        contestants = {RELEASE: (release, CLASSIC), CLASSIC: (today, CLASSIC), ULTIMATE: (today, ULTIMATE)}
        processes = {}
        for name, (environment, edition) in contestants.items():
            command, pipe = [sys.executable, str(Path(__file__).resolve()), "--contend", edition], subprocess.PIPE
            process = subprocess.Popen(command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, text=True)
            processes[name] = stack.enter_context(process)
            rate(process, given.seconds)  # wait until it has compiled
        rounds = [[rate(process, given.seconds) for process in processes.values()] for _ in range(given.rounds)]
    rates = dict(zip(processes, np.array(rounds).T, strict=True))
    for name, values in rates.items():
        print(f"{name}: {np.median(values):,.0f} moves/s")
    for name, peer in ((CLASSIC, RELEASE), (ULTIMATE, CLASSIC)):
        low, middle, high = np.percentile(rates[name] / rates[peer], (25, 50, 75))
        print(f"{name} over {peer}: {middle:.3f} (quartiles {low:.3f} to {high:.3f})")


if __name__ == "__main__":
    main()
