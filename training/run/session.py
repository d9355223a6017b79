"""One stretch of a run's training: SB3's `learn`, with the curve, the log and checkpoints kept between iterations."""

import platform
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import numpy as np
from stable_baselines3.common.callbacks import BaseCallback, ConvertCallback
from stable_baselines3.common.logger import Logger

from hiddenroles.agents.lookup import name_of
from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.policies.weights import MAX_WEIGHTS_BYTES, WEIGHTS_NAME, save_weights
from hiddenroles.agents.provenance import RUN
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.errors import InputError, quote
from hiddenroles.common.files.atomic import write_atomically, write_json
from hiddenroles.common.results import as_json
from hiddenroles.common.signals import uninterrupted
from hiddenroles.evaluation.lift import Plan
from hiddenroles.training.algorithm.ppo import RolloutCallback, State, TablePPO, largest_state, restore, state_of
from hiddenroles.training.isolation import seed_torch
from hiddenroles.training.lies import lie_rates
from hiddenroles.training.run.checkpoint import Checkpoint, reading
from hiddenroles.training.run.curve import draw_curve
from hiddenroles.training.run.folder import CARD, CURVE, EVALUATION, TENSORBOARD, RunFolder
from hiddenroles.training.run.tensorboard import TensorBoardLog
from hiddenroles.training.settings import Settings, evaluation_of

FORMAT_VERSION = 1
_CURVE_POINTS = 12
_PACKAGES = ("hiddenroles", "numpy", "numba", "torch", "stable-baselines3", "sb3-contrib")


def check_callbacks(given: Any) -> list[BaseCallback]:
    listed = given if isinstance(given, list) else [] if given is None else [given]
    if any(isinstance(one, type) or not (isinstance(one, BaseCallback) or callable(one)) for one in listed):
        raise InputError(f"callback must be an instance of SB3's BaseCallback, or a list of them, not {quote(given)}")
    return [one if isinstance(one, BaseCallback) else ConvertCallback(one) for one in listed]


class Session(RolloutCallback):
    """It keeps a copy of the model after each iteration, so that an update can be given up at any moment."""

    model: TablePPO

    def __init__(
        self, model: TablePPO, settings: Settings, folder: RunFolder, saved: Checkpoint, games: int, every: float
    ) -> None:
        """`games` limits the deals behind a point of the curve, and `every` is the seconds between checkpoints."""
        super().__init__()
        self.model, self._settings, self._folder, self._saved, self._every = model, settings, folder, saved, every
        self._game = model.policy.game
        self._games = min(games, self._game.parts.training.curve_games)
        self._kept: tuple[State, NeuralPolicy] | None = None
        if (size := largest_state(model)) > 0.99 * MAX_WEIGHTS_BYTES:
            limit = f"{size / 2**20:,.0f} MB, and the limit is {MAX_WEIGHTS_BYTES // 2**20} MB"
            raise InputError(f"this network is too large: its checkpoint could take {limit}")
        if saved.counters:
            with reading(folder.checkpoint):
                restore(model, (saved.counters, saved.tensors), saved.settings["steps"])

    def train(self, callbacks: list[BaseCallback], progress: Callable[[int], None]) -> None:
        model, work = self.model, self._folder.work
        model.set_logger(Logger(str(work), [TensorBoardLog(work / TENSORBOARD)]))
        self._progress, self._saved_at, self._began_at = progress, time.monotonic(), model.num_timesteps
        left, ended = max(0, self._settings.steps - model.num_timesteps), False
        try:
            model.learn(left, [self, *callbacks], log_interval=None, reset_num_timesteps=False)
            self._between_iterations(last=True)
            progress(self._steps_done)
            ended = True
        finally:
            if self._kept and (ended or self._steps_done):
                self._save()
                self._plot()

    @property
    def _steps_done(self) -> int:
        assert self._kept
        return self._kept[0][0]["steps_done"]

    def _on_rollout_start(self) -> None:
        self._between_iterations(last=False)
        if self._steps_done and time.monotonic() - self._saved_at >= self._every:
            self._save()
        self._progress(self._steps_done)
        # A user's network may draw from torch's generator, and must draw the same after a resume.
        seed = np.random.SeedSequence([self._settings.seed, self._steps_done]).generate_state(1)
        seed_torch(int(seed[0]), self.model.device)

    def _between_iterations(self, last: bool) -> None:
        actor = self.model.policy.actor()
        self._kept = state_of(self.model), actor
        done, curve, steps = self._steps_done, self._saved.curve, self._settings.steps
        before = curve[-1]["steps"] if curve else -steps
        if done > before and (last or done * _CURVE_POINTS // steps > before * _CURVE_POINTS // steps):
            self._measure(actor)
        if done > self._began_at:
            self.model.dump_logs()
        else:
            self.logger.dump(done)

    def _measure(self, actor: NeuralPolicy) -> None:
        game, against, seed = self._game, self._settings.against, self._settings.seed
        lift = evaluation_of(game, actor, self._settings, Plan(self._games, seed)).run().lift
        lies = lie_rates(game, Seated(actor, game), Seated(against, game), seed, self._games)
        rates = {side: as_json(rate) for side, rate in lies.items()}
        self._saved.curve.append({"steps": self._steps_done, "lift": as_json(lift), "lie_rate": rates})
        self.logger.record("eval/lift", lift.mean)
        for side, rate in lies.items():
            self.logger.record(f"eval/lie_rate_{side}", rate.mean)

    def _save(self) -> None:
        assert self._kept
        saved, work, now = self._saved, self._folder.work, time.monotonic()
        (counters, saved.tensors), actor = self._kept
        with uninterrupted():
            if counters != saved.counters:
                saved.seconds += now - self._saved_at
                for name in (EVALUATION, CARD):  # they were of the weights before a run was made longer
                    (work / name).unlink(missing_ok=True)
            saved.counters, saved.settings["steps"], self._saved_at = counters, self._settings.steps, now
            saved.write(self._folder.checkpoint, self._game)
            save_weights(actor, work / WEIGHTS_NAME)
            about = {
                "format_version": FORMAT_VERSION,
                "game": self._game.id,
                "options": self._game.options,
                **saved.settings,
                "steps_done": self._steps_done,
                "finished": self._steps_done >= self._settings.steps,
                "changed_agents": saved.changed_agents,
                "seconds": round(saved.seconds, 1),
                "versions": {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES},
                "curve": saved.curve,
            }
            write_json(work / RUN, about)

    def _plot(self) -> None:
        game, settings = self._game, self._settings
        recipe = name_of(settings.recipe)
        title = f"{game.title}, {game.players} players: {recipe}, seed {settings.seed}"
        write_atomically(self._folder.work / CURVE, draw_curve(self._saved.curve, title, name_of(settings.against)))
