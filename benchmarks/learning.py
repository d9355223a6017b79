"""The README's training command for each seed: its time and peak memory, and the bot's report card. Linux only.

    python benchmarks/learning.py GAME [SEED ...]

The runs are kept in `runs/learning`.
"""

import os
import subprocess
import sys
import time

from hiddenroles.evaluation import assess

CARD_SEED = 1000  # not a training run's


def main() -> None:
    game, *seeds = sys.argv[1:]
    for seed in seeds or ["0", "1", "2"]:
        run = f"runs/learning/{game}-{seed}"
        flags = ["--recipe", "robust", "--seed", seed, "--out", run, "--overwrite"]
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, "-m", "hiddenroles.cli", "train", game, *flags], stdout=sys.stderr)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"training failed with seed {seed}")
        seconds, processor = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
        print(f"{game} seed {seed}: {seconds:.0f} s ({processor:.0f} s of CPU), {usage.ru_maxrss / 1024:.0f} MB")
        card = assess(game, run, seed=CARD_SEED)
        worst = min((table for table in card.tables if table.held_out), key=lambda table: table.one_copy.lift.mean)
        print(f"  held-out lift {card.held_out_lift:+.3f}, lowest {worst.one_copy.lift:+.3f} at {worst.name}")
        print(f"  worst_lift {card.worst_lift:+.3f} at {card.worst_table}, tell_auc {card.tell_auc:.3f}", flush=True)


if __name__ == "__main__":
    main()
