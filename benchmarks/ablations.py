"""The recipe `robust` in One Night, at its default size, with one thing left out at a time.

    python benchmarks/ablations.py [NAME ...]

Each takes about eight minutes on one core. No held-out table is used, so that these figures may guide the recipe.
"""

import sys
from typing import Any

import numpy as np

from hiddenroles.agents.simple import simple_policy
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.agent import Policy
from hiddenroles.evaluation import evaluate
from hiddenroles.evaluation.assessment.honesty import honesty
from hiddenroles.training.algorithm.ppo import make_model
from hiddenroles.training.recipes import ERRATIC, LEARNER, Iteration, Recipe, UpdateConfig, robust
from hiddenroles.training.settings import check_settings

GAME = make_game("one-night", {})
USUAL = check_settings(GAME.name, {"recipe": "robust"})
EXPLOITER_STEPS, DEALS, DEAL_SEED = 2_000_000, 6000, 1000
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
    "one-ballot": without("all_ballots"),
    "no-erratic": without_erratic,
    "no-tell-fine": without("tell_fine"),
    "no-anchor": without("sincere_imitation"),
    "no-lie-fine": without("lie_fine"),
    "no-others": without_others,
}


def trained(steps: int, **settings: Any) -> Policy:
    return make_model(GAME, check_settings(GAME.name, settings)).learn(steps).agent()


def main() -> None:
    for name in sys.argv[1:] or VARIANTS:
        bot = trained(USUAL.steps, recipe=VARIANTS[name], network=USUAL.network._asdict())
        strangers = [simple_policy(GAME, number) for number in UNSEEN]
        lift = evaluate(GAME.name, bot, against=strangers, games=DEALS, seed=DEAL_SEED).lift
        talk = honesty(GAME, bot, DEALS, DEAL_SEED)
        print(f"{name}: lift {lift:+.3f}, tell {talk.tell_auc}, lies {talk.sincere_lie_rate}, peace {talk.peace_rate}")
        exploiter = trained(EXPLOITER_STEPS, against=[(bot, 1)])
        gain = evaluate(GAME.name, exploiter, against=bot, games=DEALS, seed=DEAL_SEED).gain
        print(f"{name}: an exploiter gains {gain:+.3f}", flush=True)


if __name__ == "__main__":
    main()
