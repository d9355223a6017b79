"""Exact NashConv of the solver, and of self-play PPO at several entropy bonuses, on one small One Night game.

python benchmarks/nash_conv.py [--steps 800000] [--seeds 2] [--out nash-conv.png]
"""

import argparse
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from hiddenroles.evaluation.exact import exploitability, solve
from hiddenroles.training.algorithm.ppo import RolloutCallback, TablePPO

OPTIONS = {"players": 3, "talk_rounds": 1, "vocabulary": "roles"}
ENTROPIES = (0.0, 0.02, 0.1, 0.3)
POINTS = 20


class Curve(RolloutCallback):
    def __init__(self, steps: int) -> None:
        super().__init__()
        self.steps, self.points = steps, {}

    def _on_rollout_start(self) -> None:
        if (done := self.model.num_timesteps) >= self.steps * len(self.points) / POINTS:
            self.points[done] = exploitability("one-night", self.model.agent(), **OPTIONS).nash_conv

    _on_training_end = _on_rollout_start


def ppo_curve(entropy: float, seed: int, steps: int) -> dict[int, float]:
    curve = Curve(steps)
    TablePPO("MlpPolicy", "one-night", recipe="self-play", seed=seed, entropy=entropy, **OPTIONS).learn(steps, curve)
    return curve.points


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name, default in {"steps": 800_000, "seeds": 2, "out": Path("nash-conv.png")}.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    given = parser.parse_args()
    figure = Figure(figsize=(9, 4), dpi=110, layout="constrained")
    solver, ppo = figure.subplots(1, 2, sharey=True)
    for seed in range(given.seeds):
        curve = solve("one-night", seed=seed, **OPTIONS).curve
        solver.loglog([point["iteration"] for point in curve], [point["best"] for point in curve], color="#1d2333")
        print(f"solver, seed {seed}: {curve[-1]['best']:.4f} after {curve[-1]['iteration']} iterations", flush=True)
        for index, entropy in enumerate(ENTROPIES):
            found = ppo_curve(entropy, seed, given.steps)
            ppo.plot(list(found), list(found.values()), color=f"C{index}", label=None if seed else f"{entropy:g}")
            print(f"PPO, entropy {entropy:g}, seed {seed}: {found[max(found)]:.4f}", flush=True)
    solver.set(title="The solver's best strategy so far", xlabel="iterations", ylabel="exact NashConv")
    ppo.set(title="Self-play PPO", xlabel="decisions trained on")
    ppo.xaxis.set_major_formatter(EngFormatter(sep=""))
    ppo.legend(title="entropy bonus", loc="lower left")
    for axes in (solver, ppo):
        axes.grid(alpha=0.3)
    figure.suptitle("One Night, 3 players, one lap of role claims; a line for each seed")
    figure.savefig(given.out)


if __name__ == "__main__":
    main()
