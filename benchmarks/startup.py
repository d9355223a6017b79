"""Seconds from starting Python to the end of a first game: with an empty cache, then with a full one.

python benchmarks/startup.py [GAME ...]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

AEC_GAME = """
from hiddenroles.envs import {module}
env = {module}.env()
env.reset(seed=0)
while legal := env.legal_moves():
    env.last()
    env.step(max(legal.values()))
"""
BATCH_STEP = """
from hiddenroles.envs import {module}
batch = {module}.batch(4096)
batch.step(batch.observe()[1].argmax(axis=1))
"""


def seconds(arguments: list[str], cache: str) -> float:
    start = time.perf_counter()
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}
    subprocess.run([sys.executable, *arguments], env=environment, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    for game in sys.argv[1:] or ["one-night", "mastermind"]:
        module = f"{game.replace('-', '_')}_v0"
        for name, arguments in {
            "AEC env": ["-c", AEC_GAME.format(module=module)],
            "batch": ["-c", BATCH_STEP.format(module=module)],
            "watch, with scripted players": ["-m", "hiddenroles.cli", "watch", game],
        }.items():
            with tempfile.TemporaryDirectory() as cache:
                first = seconds(arguments, cache)
                later = statistics.median(seconds(arguments, cache) for _ in range(5))
            print(f"{game} {name}: first use {first:.1f} s, later {later:.2f} s")


if __name__ == "__main__":
    main()
