"""Seconds from starting Python to the end of a first game or move: with an empty cache, then with a full one.

python benchmarks/startup.py [GAME ...]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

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


COMMAND = ["-m", "hiddenroles.cli"]
SEEDS = range(5)


def seconds(arguments: list[str], cache: Path) -> float:
    """With nothing to read, `play` makes one move and ends at its next prompt."""
    start = time.perf_counter()
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    done = subprocess.run([sys.executable, *arguments], env=environment, input=b"1\n", capture_output=True)
    if done.returncode and "play" not in arguments:
        sys.exit(done.stderr.decode())
    return time.perf_counter() - start


def measure(game: str, folder: Path) -> None:
    module, full, record = f"{game.replace('-', '_')}_v0", folder / "full", str(folder / "games.jsonl")
    for name, script in {"AEC env": AEC_GAME, "batch": BATCH_STEP}.items():
        first, *later = (seconds(["-c", script.format(module=module)], folder / name) for _ in range(4))
        print(f"{game} {name}: first use {first:.1f} s, later {statistics.median(later):.1f} s", flush=True)
    seconds([*COMMAND, "evaluate", game, "scripted", "--games=1", "--record", record], full)
    for name, line in {
        "watch": lambda seed: ["watch", game, f"--seed={seed}"],
        "describe": lambda seed: ["describe", game],
        "replay": lambda seed: ["replay", record, f"--game={seed + 1}"],
        "play": lambda seed: ["play", game, "--terminal", f"--seed={seed}"],
    }.items():
        caches = {seed: (folder / f"{name}-{seed}", full) for seed in SEEDS}
        times = [[seconds([*COMMAND, *line(seed)], cache) for cache in caches[seed]] for seed in SEEDS]
        first, later = map(statistics.median, zip(*times, strict=True))
        worst = max(cold / warm for cold, warm in times)
        print(f"{game} {name}: first use {first:.1f} s, later {later:.1f} s; at worst {worst:.1f} times", flush=True)


def main() -> None:
    for game in sys.argv[1:] or ["one-night", "mastermind"]:
        with tempfile.TemporaryDirectory() as folder:
            measure(game, Path(folder))


if __name__ == "__main__":
    main()
