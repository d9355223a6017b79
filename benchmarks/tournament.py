"""Time and peak memory of whole `hiddenroles tournament one-night` commands, at two sizes. Linux only.

python benchmarks/tournament.py
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Four `random` agents cost almost nothing, so they show the harness's own time.
SIZES = {"scripted scripted-bold scripted-noisy random": (160, 1600), "random random random random": (1600, 16_000)}


def measure(agents: str, deals: int) -> tuple[int, float, float]:
    with tempfile.TemporaryDirectory() as folder:
        arguments = ["tournament", "one-night", *agents.split(), "--games", str(deals), "--out", folder]
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, "-m", "hiddenroles.cli", *arguments], stdout=subprocess.DEVNULL)
        usage = os.wait4(process.pid, 0)[2]
        seconds = time.perf_counter() - start
        return json.loads(Path(folder, "results.json").read_text())["games_played"], seconds, usage.ru_maxrss / 1024


def main() -> None:
    measure("scripted random", 1)  # compiles, if need be
    for agents, sizes in SIZES.items():
        runs = [measure(agents, deals) for deals in sizes]
        for games, seconds, megabytes in runs:
            print(f"{agents}: {games:,} games, {seconds:.1f} s, {megabytes:.0f} MB", flush=True)
        print(f"ten times the games took {runs[1][1] / runs[0][1]:.1f} times as long")


if __name__ == "__main__":
    main()
