"""A whole run: train, save, evaluate and plot."""

import dataclasses
import os
import platform
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from hiddenroles.agents.lookup import AgentSpec, load, name_of
from hiddenroles.agents.weights import WEIGHTS_NAME, save_weights
from hiddenroles.envs.constructors import game_beside
from hiddenroles.envs.files import write_atomically, write_json
from hiddenroles.envs.game import Game
from hiddenroles.envs.options import check_whole
from hiddenroles.evaluation.interrupts import uninterrupted
from hiddenroles.evaluation.intervals import Estimate
from hiddenroles.evaluation.lift import MAX_GAMES, Evaluation, Report
from hiddenroles.training.folder import CURVE, EVALUATION, RUN, TENSORBOARD, RunFolder
from hiddenroles.wrappers.extras import require_training

if TYPE_CHECKING:
    from sb3_contrib import MaskablePPO

FORMAT_VERSION = 1
DEFAULT_STEPS = {"one-night": 2_000_000, "mastermind": 4_000_000}
DEFAULT_GAMES = 10_000
_CURVE_POINTS = 12
_CURVE_GAMES = 1000
_PACKAGES = ("hiddenroles", "numpy", "numba", "torch", "stable-baselines3", "sb3-contrib")

Progress = Callable[[str, int, int], None]  # (what is being done, how much so far, of how much)


class Job:
    """Checks its arguments, then claims a folder. Ctrl-C during `run` keeps the weights learned so far."""

    def __init__(
        self, game: Game, out: str | os.PathLike[str] | None, steps: int | None,
        seed: int, against: AgentSpec, games: int, overwrite: bool,
    ) -> None:  # fmt: skip
        self._game = game
        self._steps = check_whole("steps", DEFAULT_STEPS[game.name] if steps is None else steps, 1, 10**11)
        self._seed = check_whole("seed", seed, 0, 2**32 - 1)  # SB3's limit
        self._games = check_whole("games", games, 1, MAX_GAMES)
        self._against = against
        load(against, game)
        require_training()
        self._curve: list[tuple[int, Estimate]] = []
        self.folder = RunFolder(game.name, out, overwrite)
        self.saved = False

    def run(self, progress: Progress = lambda *_: None) -> Report:
        try:
            self._train(progress)
        finally:
            if not self.saved:
                self.folder.discard()
        evaluation = Evaluation(self._game, self.folder.path, self._against, self._games, self._seed, "one")
        report = evaluation.run(lambda deals: progress("evaluating", deals, self._games))
        write_json(self.folder.path / EVALUATION, report.to_dict())
        return report

    def _train(self, progress: Progress) -> None:
        from stable_baselines3.common.logger import configure

        from hiddenroles.training import fixed
        from hiddenroles.training.isolation import isolated

        def between_updates() -> None:
            progress("training", model.num_timesteps, self._steps)
            if model.num_timesteps >= len(self._curve) * self._steps / _CURVE_POINTS:
                self._measure(model)

        started = time.monotonic()
        with isolated():
            model = fixed.build(self._game, self._against, self._seed)
            model.set_logger(configure(str(self.folder.staging / TENSORBOARD), ["tensorboard"]))
            try:
                fixed.learn(model, self._steps, between_updates)
                self._measure(model)
                model.logger.dump(model.num_timesteps)
            except BaseException:
                model.logger.close()
                if model.num_timesteps:
                    self._save(model, time.monotonic() - started, finished=False)
                raise
        model.logger.close()
        progress("training", self._steps, self._steps)
        self._save(model, time.monotonic() - started, finished=True)

    def _measure(self, model: "MaskablePPO") -> None:
        from hiddenroles.wrappers.networks import to_numpy

        policy, games = to_numpy(model, self._game), min(self._games, _CURVE_GAMES)
        lift = Evaluation(self._game, policy, self._against, games, self._seed, "one").run().lift
        self._curve.append((model.num_timesteps, lift))
        model.logger.record("eval/lift", lift.mean)

    def _save(self, model: "MaskablePPO", seconds: float, finished: bool) -> None:
        from hiddenroles.training.curve import draw_curve
        from hiddenroles.wrappers.networks import to_numpy

        game, staging, against = self._game, self.folder.staging, name_of(self._against)
        about = {
            "format_version": FORMAT_VERSION,
            "game": game.id,
            "options": game.options,
            "recipe": "fixed",
            "against": against,
            "seed": self._seed,
            "steps": self._steps,
            "steps_done": model.num_timesteps,
            "finished": finished,
            "seconds": round(seconds, 1),
            "versions": {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES},
            "curve": [{"steps": steps, "lift": dataclasses.asdict(lift)} for steps, lift in self._curve],
        }
        with uninterrupted():
            save_weights(to_numpy(model, game), staging / WEIGHTS_NAME)
            write_json(staging / RUN, about)
            title = f"{game.title}, {game.players} players, seed {self._seed}"
            write_atomically(staging / CURVE, draw_curve(self._curve, title, against))
            self.folder.publish(keep_earlier=not finished)
            self.saved = True


def train(
    game: str,
    out: str | os.PathLike[str] | None = None,
    *,
    steps: int | None = None,
    seed: int = 0,
    against: AgentSpec = "scripted",
    games: int = DEFAULT_GAMES,
    overwrite: bool = False,
    **options: Any,
) -> Report:
    """Train a bot into the folder `out`, and return its evaluation, whose `agent` is that folder."""
    return Job(game_beside(train, game, options), out, steps, seed, against, games, overwrite).run()
