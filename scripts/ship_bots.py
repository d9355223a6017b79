"""Train the shipped bots into `runs/bots`, and copy them into the package. `benchmarks/bots.py` then measures them.

    python scripts/ship_bots.py [NAME ...]

An interrupted run is resumed.
"""

import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.policies.shipped import BOTS
from hiddenroles.agents.policies.weights import WEIGHTS_NAME, load_weights, save_weights
from hiddenroles.common.arrays import Array
from hiddenroles.envs.catalog import make_game
from hiddenroles.training import train
from hiddenroles.training.recipes import ERRATIC, LEARNER, SIMPLE, Iteration, Recipe, UpdateConfig, robust


def simple_tables(iteration: Iteration, config: UpdateConfig) -> Array:
    """[table, seat] one simple player at each table, with the learner in a few of its seats."""
    simple = [1 + number for number, agent in enumerate(config.others) if agent == SIMPLE]
    return np.where(iteration.some_seats(0.15), LEARNER, iteration.generator.choice(simple, (iteration.tables, 1)))


def among_strangers(iteration: Iteration) -> UpdateConfig:
    """Most games are with simple players. That raises the worst lift, but makes the bot easier to exploit."""
    config = robust(iteration)
    seats = simple_tables(iteration, config)
    return config._replace(
        seats=np.where(iteration.generator.random((iteration.tables, 1)) < 0.6, seats, config.seats),
        sincere_imitation=config.sincere_imitation / 3,
        learning_rate=2 * config.learning_rate,
    )


def stricter(iteration: Iteration) -> UpdateConfig:
    """The usual fine leaves an impossible claim in about one game in 400."""
    return robust(iteration)._replace(confession_fine=0.2)


def steadier(
    strangers: float = 0.45, confession_fine: float | None = None, anchor: float = 0.7, imitation: float = 0.15
) -> Recipe:
    """More simple players, and deceivers imitate too: left to itself, a rarely dealt role invents telling words."""

    def recipe(iteration: Iteration) -> UpdateConfig:
        config, share = robust(iteration), iteration.generator.random((iteration.tables, 1))
        erratic = np.where(iteration.one_seat(), 1 + config.others.index(ERRATIC), LEARNER)
        seats = np.where(share < strangers + 0.08, erratic, config.seats)
        return config._replace(
            seats=np.where(share < strangers, simple_tables(iteration, config), seats),
            sincere_imitation=anchor * config.sincere_imitation,
            imitation=imitation,
            learning_rate=2 * config.learning_rate,
            entropy=config.entropy / 2,
            confession_fine=confession_fine or config.confession_fine,
        )

    return recipe


class Partnered(NamedTuple):
    """`steadier`, with a `share` of the games among copies of a network that `league` trained apart."""

    share: float
    strangers: float
    confession_fine: float | None = None

    def recipe(self, partner: Path) -> Recipe:
        def partnered(iteration: Iteration) -> UpdateConfig:
            config = steadier(self.strangers / (1 - self.share), self.confession_fine)(iteration)
            seats = np.where(iteration.some_seats(0.15), LEARNER, 1 + len(config.others))
            with_partner = iteration.generator.random((iteration.tables, 1)) < self.share
            return config._replace(
                others=(*config.others, str(partner)), seats=np.where(with_partner, seats, config.seats)
            )

        return partnered


SHORT, STEADIER = [(robust, 3_000_000)], [(steadier(), 3_000_000)]
PARTNERED = [(Partnered(0.25, 0.4), 3_000_000)]
JIN_ET_AL = ["werewolf", "werewolf", "villager", "villager", "seer", "robber", "troublemaker", "insomniac"]
# By file name: the game, its options, and the stages. Each is a recipe and its steps, and starts from the one before.
SHIPPED = {
    "one-night-classic-5": (
        "one-night",
        {},
        [(robust, 20_000_000), (among_strangers, 7_000_000), (among_strangers, 12_000_000)],
    ),
    "mastermind-5": ("mastermind", {}, [(robust, 15_000_000), (stricter, 2_500_000)]),
    "one-night-classic-3": (
        "one-night",
        {"players": 3},
        [*SHORT, (steadier(confession_fine=0.05), 2_000_000), (Partnered(0.3, 0.35, 0.05), 2_000_000)],
    ),
    **{f"one-night-classic-{players}": ("one-night", {"players": players}, SHORT) for players in (4, 6, 7)},
    "one-night-halloween-5": ("one-night", {"edition": "halloween"}, SHORT + STEADIER),
    "one-night-yokai-5": (
        "one-night",
        {"edition": "yokai"},
        [*SHORT, (steadier(0.55), 3_000_000), (steadier(0.7, anchor=0.35, imitation=0.05), 5_000_000)],
    ),
    "one-night-superhuman-5": ("one-night", {"edition": "superhuman"}, SHORT * 2 + STEADIER + PARTNERED),
    "one-night-monster-5": (
        "one-night",
        {"edition": "monster"},
        SHORT * 2 + STEADIER + PARTNERED + [(Partnered(0.35, 0.35), 2_500_000)],
    ),
    "one-night-ultimate-5": ("one-night", {"edition": "ultimate"}, SHORT + STEADIER),
    "one-night-ultimate-5-jin": (
        "one-night",
        {"edition": "ultimate", "deck": JIN_ET_AL, "talk_rounds": 3},
        SHORT + STEADIER,
    ),
}
# The first stage is hard to exploit and the last does better with strangers. These ship a weighted mean of the two.
LAST_STAGE_SHARE = {"one-night-classic-5": 0.55}


def blend(first: NeuralPolicy, last: NeuralPolicy, share: float) -> NeuralPolicy:
    layers = [
        ((1 - share) * weight + share * later_weight, (1 - share) * bias + share * later_bias)
        for (weight, bias), (later_weight, later_bias) in zip(first.layers, last.layers, strict=True)
    ]
    return NeuralPolicy(first.game, first.inputs, layers, first.activation)


def partner_for(name: str) -> Path:
    (game, options, _), run = SHIPPED[name], Path("runs", "bots", name, "partner")
    if not (run / "assessment.json").exists():
        train(game, out=run, recipe="league", steps=2_000_000, seed=11, games=100, resume=run.exists(), **options)
    return run


def ship(name: str) -> None:
    game, options, stages = SHIPPED[name]
    runs = [Path("runs", "bots", name, str(stage)) for stage in range(len(stages))]
    last = None
    for stage, (run, (recipe, steps)) in enumerate(zip(runs, stages, strict=True)):
        if not (run / "assessment.json").exists():
            played = recipe.recipe(partner_for(name)) if isinstance(recipe, Partnered) else recipe
            settings = {"recipe": played, "steps": steps, "seed": stage, "start_from": last}
            settings |= {"batch_size": 1024} if stage else {}  # which only `robust` itself has by default
            train(game, out=run, games=100, resume=run.exists(), **settings, **options)
        last = run
    shipped = BOTS / f"{name}.safetensors"
    if name in LAST_STAGE_SHARE:
        ends = (load_weights(run / WEIGHTS_NAME, make_game(game, options)) for run in (runs[0], runs[-1]))
        save_weights(blend(*ends, LAST_STAGE_SHARE[name]), shipped)
    else:
        shutil.copyfile(runs[-1] / WEIGHTS_NAME, shipped)


if __name__ == "__main__":
    for name in sys.argv[1:] or SHIPPED:
        ship(name)
