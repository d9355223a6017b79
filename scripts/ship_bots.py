"""Train the shipped bots into `runs/bots`, and copy them into the package. `benchmarks/bots.py` then measures them.

    python scripts/ship_bots.py [NAME ...]

An interrupted run is resumed.
"""

import shutil
import sys
from pathlib import Path

import numpy as np

from hiddenroles.agents.policies.shipped import BOTS
from hiddenroles.agents.policies.weights import WEIGHTS_NAME
from hiddenroles.training import train
from hiddenroles.training.recipes import LEARNER, SIMPLE, Iteration, UpdateConfig, robust


def among_strangers(iteration: Iteration) -> UpdateConfig:
    """Self-play has made the bot hard to exploit. Now most of its games are with simple players."""
    config, draw = robust(iteration), iteration.generator
    simple = [1 + number for number, agent in enumerate(config.others) if agent == SIMPLE]
    seats = np.where(iteration.some_seats(0.15), LEARNER, draw.choice(simple, (iteration.tables, 1)))
    return config._replace(
        seats=np.where(draw.random((iteration.tables, 1)) < 0.6, seats, config.seats),
        sincere_imitation=config.sincere_imitation / 3,
        learning_rate=2 * config.learning_rate,
    )


def stricter(iteration: Iteration) -> UpdateConfig:
    """The usual fine leaves an impossible claim in about one game in 400."""
    return robust(iteration)._replace(confession_fine=0.2)


SHORT = [(robust, 3_000_000)]
# By file name: the game, its options, and the stages. Each is a recipe and its steps, and starts from the one before.
SHIPPED = {
    "one-night-classic-5": (
        "one-night",
        {},
        [(robust, 20_000_000), (among_strangers, 7_000_000), (among_strangers, 12_000_000)],
    ),
    "mastermind-5": ("mastermind", {}, [(robust, 15_000_000), (stricter, 2_500_000)]),
    **{f"one-night-classic-{players}": ("one-night", {"players": players}, SHORT) for players in (3, 4, 6, 7)},
    **{
        f"one-night-{edition}-5": ("one-night", {"edition": edition}, SHORT)
        for edition in ("halloween", "superhuman", "monster", "yokai")
    },
}


def ship(name: str) -> None:
    game, options, stages = SHIPPED[name]
    last = None
    for stage, (recipe, steps) in enumerate(stages):
        run = Path("runs", "bots", name, str(stage))
        if not (run / "assessment.json").exists():
            settings = {"recipe": recipe, "steps": steps, "seed": stage, "start_from": last}
            settings |= {"batch_size": 1024} if stage else {}  # which only `robust` itself has by default
            train(game, out=run, games=100, resume=run.exists(), **settings, **options)
        last = run
    shutil.copyfile(run / WEIGHTS_NAME, BOTS / f"{name}.safetensors")


if __name__ == "__main__":
    for name in sys.argv[1:] or SHIPPED:
        ship(name)
