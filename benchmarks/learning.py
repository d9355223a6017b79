"""Time, peak memory and lift of `hiddenroles train GAME` with no other flags, for each seed. Linux only.

python benchmarks/learning.py GAME [SEED ...]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from hiddenroles.evaluation import Estimate


def main() -> None:
    game, *seeds = sys.argv[1:]
    for seed in seeds or ["0", "1", "2"]:
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "hiddenroles.cli", "train", game, "--seed", seed]
            start = time.perf_counter()
            process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
            usage = os.wait4(process.pid, 0)[2]
            seconds = time.perf_counter() - start
            report = json.loads(Path(folder, "runs", game, "evaluation.json").read_text())
        lift, gain = (Estimate(**report[name]) for name in ("lift", "gain"))
        costs = f"{seconds:.0f} s ({usage.ru_utime + usage.ru_stime:.0f} s of CPU), {usage.ru_maxrss / 1024:.0f} MB"
        print(f"{game} seed {seed}: {costs}, lift {lift:+.3f}, gain {gain:+.3f}", flush=True)


if __name__ == "__main__":
    main()
