"""Train the shipped bots into `runs/bots`, and copy them into the package. `benchmarks/bots.py` then measures them.

    python scripts/ship_bots.py [NAME ...]

An interrupted run is resumed.
"""

import shutil
import sys
from pathlib import Path

from hiddenroles.agents.policies.shipped import BOTS
from hiddenroles.agents.policies.weights import WEIGHTS_NAME
from hiddenroles.training import train

SHORT = 3_000_000
# By file name: the game, the steps and the options.
SHIPPED = {
    "one-night-classic-5": ("one-night", 20_000_000, {}),
    "mastermind-5": ("mastermind", 15_000_000, {}),
    **{f"one-night-classic-{players}": ("one-night", SHORT, {"players": players}) for players in (3, 4, 6, 7)},
    **{
        f"one-night-{edition}-5": ("one-night", SHORT, {"edition": edition})
        for edition in ("halloween", "superhuman", "monster", "yokai")
    },
}


def ship(name: str) -> None:
    game, steps, options = SHIPPED[name]
    run = Path("runs", "bots", name)
    train(game, out=run, recipe="robust", steps=steps, seed=0, games=100, resume=run.exists(), **options)
    shutil.copyfile(run / WEIGHTS_NAME, BOTS / f"{name}.safetensors")


if __name__ == "__main__":
    for name in sys.argv[1:] or SHIPPED:
        ship(name)
