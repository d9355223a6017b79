"""Learner decisions a second, playing and learning, beside stock MaskablePPO on the single-seat env.

Both have the same hidden layers and `scripted` opponents. The stock learner keeps all its other defaults.

    python benchmarks/learner_speed.py [GAME ...]
"""

import statistics
import sys
import time
from collections.abc import Callable

import torch
from sb3_contrib import MaskablePPO

from hiddenroles.envs.catalog import make_game
from hiddenroles.training.isolation import isolated
from hiddenroles.training.recipes import RECIPES, Iteration, UpdateConfig
from hiddenroles.training.settings import check_settings
from hiddenroles.training.trainer import Trainer
from hiddenroles.wrappers import SingleSeatEnv

ROUNDS = 3
SECONDS = 3.0

Learner = Callable[[], int]  # learns for a moment, and returns from how many decisions


def ours(name: str, recipe: str) -> tuple[Learner, list[int]]:
    def after_cloning(now: Iteration) -> UpdateConfig:
        return RECIPES[recipe](now._replace(progress=0.5))

    trainer = Trainer(make_game(name, {}), after_cloning, check_settings(name, {"recipe": recipe}))

    def learn() -> int:
        before = trainer.steps_done
        trainer.train_iteration()
        return trainer.steps_done - before

    return learn, [len(bias) for _, bias in trainer.policy().layers[:-1]]


def stock(name: str, layers: list[int]) -> Learner:
    network = {"net_arch": layers, "activation_fn": torch.nn.ReLU}
    model = MaskablePPO("MlpPolicy", SingleSeatEnv(name, against="scripted"), policy_kwargs=network, device="cpu")
    return lambda: model.learn(model.n_steps).num_timesteps


def rate(learner: Learner) -> float:
    start, decisions = time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        decisions += learner()
    return decisions / (time.perf_counter() - start)


def main() -> None:
    for name in sys.argv[1:] or ["one-night", "mastermind"]:
        learners = {}
        for recipe in RECIPES:
            learners[recipe], layers = ours(name, recipe)
            learners[recipe]()  # compile
        peer, peer_rates = stock(name, layers), []
        rates: dict[str, list[float]] = {recipe: [] for recipe in learners}
        for _ in range(ROUNDS):
            peer_rates.append(rate(peer))
            for recipe, learner in learners.items():
                with isolated():
                    rates[recipe].append(rate(learner))
        print(f"{name}, stock MaskablePPO: {statistics.median(peer_rates):,.0f} decisions/s")
        for recipe, own in rates.items():
            ratios = [mine / theirs for mine, theirs in zip(own, peer_rates, strict=True)]
            print(
                f"{name}, {recipe}: {statistics.median(own):,.0f} decisions/s; "
                f"ratio {statistics.median(ratios):.0f} (range {min(ratios):.0f} to {max(ratios):.0f})"
            )


if __name__ == "__main__":
    main()
