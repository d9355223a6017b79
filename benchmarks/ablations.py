"""The recipe `robust` at its default size, with one thing left out at a time.

    python benchmarks/ablations.py [--game one-night] [--no-exploiter] [NAME ...]

Each takes seven minutes on one core, or twenty in Mastermind. No held-out table is used, so that these figures may
guide the recipe.
"""

import argparse
from typing import Any

import numpy as np

from hiddenroles.agents.simple import simple_policy
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.agent import Policy
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation import evaluate
from hiddenroles.evaluation.assessment.honesty import honesty
from hiddenroles.training.algorithm.ppo import make_model
from hiddenroles.training.recipes import ERRATIC, LEARNER, Iteration, Recipe, UpdateConfig, robust
from hiddenroles.training.settings import check_settings

EXPLOITER_STEPS, DEAL_SEED = 2_000_000, 1000
DEALS = {"one-night": 6000, "mastermind": 1000}
UNSEEN = range(600, 612)  # simple players that neither training nor `crowd` draws


def without(weight: str) -> Recipe:
    return lambda iteration: robust(iteration)._replace(**{weight: 0.0})


def without_erratic(iteration: Iteration) -> UpdateConfig:
    config = robust(iteration)
    return config._replace(seats=np.where(config.seats == 1 + config.others.index(ERRATIC), LEARNER, config.seats))


def without_others(iteration: Iteration) -> UpdateConfig:
    config = robust(iteration)
    return config._replace(seats=np.full_like(config.seats, LEARNER)) if config.reinforcement else config


VARIANTS: dict[str, Recipe] = {
    "robust": robust,
    "no-erratic": without_erratic,
    "no-anchor": without("sincere_imitation"),
    "no-lie-fine": without("lie_fine"),
    "no-confession-fine": without("confession_fine"),
    "no-others": without_others,
}


def trained(game: Game, steps: int, **settings: Any) -> Policy:
    return make_model(game, check_settings(game.name, settings)).learn(steps).agent()


def ablate(game: Game, name: str, exploited: bool) -> None:
    usual, deals = check_settings(game.name, {"recipe": "robust"}), DEALS[game.name]
    bot = trained(game, usual.steps, recipe=VARIANTS[name], network=usual.network._asdict())
    unseen = [simple_policy(game, number) for number in UNSEEN]
    print(f"{name}: lift {evaluate(game.name, bot, against=unseen, games=deals, seed=DEAL_SEED).lift:+.3f}")
    for field, figure in vars(honesty(game, bot, deals, DEAL_SEED)).items():
        if figure and field != "give_aways":
            print(f"  {field} {figure:.3f}", flush=True)
    if exploited:
        exploiter = trained(game, EXPLOITER_STEPS, against=[(bot, 1)])
        gain = evaluate(game.name, exploiter, against=bot, games=deals, seed=DEAL_SEED).gain
        print(f"  an exploiter gains {gain:+.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=list(VARIANTS), metavar="NAME", help=", ".join(VARIANTS))
    parser.add_argument("--game", choices=list(DEALS), default="one-night")
    parser.add_argument("--no-exploiter", action="store_true")
    given = parser.parse_args()
    for name in given.names:
        ablate(make_game(given.game, {}), name, not given.no_exploiter)


if __name__ == "__main__":
    main()
