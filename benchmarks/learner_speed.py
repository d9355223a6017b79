"""Learner decisions a second, playing and learning, beside stock MaskablePPO.

All have the same hidden layers and `scripted` opponents. The fair baseline runs on `BatchVecEnv` with `ppo_preset`.
The other is what a first try gives: `SingleSeatEnv`, and all of MaskablePPO's defaults.

    python benchmarks/learner_speed.py [GAME ...]
"""

import statistics
import sys
import time

import torch
from sb3_contrib import MaskablePPO

from hiddenroles.training.isolation import one_thread
from hiddenroles.training.recipes import RECIPES
from hiddenroles.training.sb3 import TablePPO
from hiddenroles.wrappers import SingleSeatEnv
from hiddenroles.wrappers.sb3 import BatchVecEnv, ppo_preset

ROUNDS = 3
SECONDS = 3.0
SINGLE, BATCH = "stock on SingleSeatEnv", "stock on BatchVecEnv"


def after_cloning(name: str, recipe: str) -> MaskablePPO:
    return TablePPO("MlpPolicy", name, recipe=lambda now: RECIPES[recipe](now._replace(progress=0.5)))


def stock(name: str, layers: list[int]) -> dict[str, MaskablePPO]:
    network, batch = {"net_arch": layers, "activation_fn": torch.nn.ReLU}, BatchVecEnv(name)
    preset = ppo_preset(batch)
    preset["policy_kwargs"] |= network
    return {
        SINGLE: MaskablePPO("MlpPolicy", SingleSeatEnv(name), policy_kwargs=network, device="cpu"),
        BATCH: MaskablePPO("MlpPolicy", batch, device="cpu", **preset),
    }


def rate(model: MaskablePPO) -> float:
    start, before = time.perf_counter(), model.num_timesteps
    while time.perf_counter() - start < SECONDS:
        model.learn(model.n_steps * model.n_envs, reset_num_timesteps=False)
    return (model.num_timesteps - before) / (time.perf_counter() - start)


def ratio(own: list[float], peers: list[float]) -> str:
    ratios = [mine / theirs for mine, theirs in zip(own, peers, strict=True)]
    return f"{statistics.median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"


def main() -> None:
    for name in sys.argv[1:] or ["one-night", "mastermind"]:
        ours = {recipe: after_cloning(name, recipe) for recipe in RECIPES}
        models = stock(name, ours["fixed"].policy.net_arch) | ours
        for model in models.values():
            model.learn(model.n_steps * model.n_envs)  # compile
        with one_thread():  # for torch, so that its idle threads do not hold up the stock learners' opponents
            rounds = [{label: rate(model) for label, model in models.items()} for _ in range(ROUNDS)]
        rates = {label: [each[label] for each in rounds] for label in models}
        for label, own in rates.items():
            ratios = "; ".join(f"{ratio(own, rates[peer])} times {peer}" for peer in (BATCH, SINGLE))
            print(f"{name}, {label}: {statistics.median(own):,.0f} decisions/s; {ratios}", flush=True)


if __name__ == "__main__":
    main()
