"""Train the shipped bots into `runs/bots`, copy them into the package, and print their rows for docs/bots.md.

    python scripts/ship_bots.py [NAME ...]

An interrupted run is resumed.
"""

import shutil
import sys
import time
from pathlib import Path

from hiddenroles.agents.policies.shipped import BOTS
from hiddenroles.agents.policies.weights import WEIGHTS_NAME
from hiddenroles.agents.scripted.styles import HELD_OUT
from hiddenroles.evaluation import evaluate
from hiddenroles.training import train

DEALS, DEAL_SEED = 4000, 1000
SHORT = 2_000_000
# By file name: the game, the steps (None is the recipe's default) and the options.
SHIPPED = {
    "one-night-classic-5": ("one-night", None, {}),
    "mastermind-5": ("mastermind", None, {}),
    **{f"one-night-classic-{players}": ("one-night", SHORT, {"players": players}) for players in (3, 4, 6, 7)},
    **{
        f"one-night-{edition}-5": ("one-night", SHORT, {"edition": edition})
        for edition in ("halloween", "superhuman", "monster", "yokai")
    },
}


def ship(name: str) -> None:
    game, steps, options = SHIPPED[name]
    run, start = Path("runs", "bots", name), time.process_time()
    train(game, out=run, recipe="league", steps=steps, seed=0, games=100, resume=run.exists(), **options)
    minutes = (time.process_time() - start) / 60
    BOTS.mkdir(exist_ok=True)
    shutil.copyfile(run / WEIGHTS_NAME, BOTS / f"{name}.safetensors")
    lifts = (
        evaluate(game, run, against=against, games=DEALS, seed=DEAL_SEED, **options).lift
        for against in ("scripted", HELD_OUT)
    )
    print(f"| {name} | {minutes:.1f} | {' | '.join(f'{lift:+.3f}' for lift in lifts)} |", flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or SHIPPED:
        ship(name)
