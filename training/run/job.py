"""A whole run: train with checkpoints, save, plot and evaluate."""

import dataclasses
import os
import platform
import time
from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from hiddenroles.agents.lookup import AgentSpec, Loaded, load, name_of
from hiddenroles.agents.policies.weights import WEIGHTS_NAME, save_weights
from hiddenroles.agents.provenance import RUN, fingerprint, module_fingerprint
from hiddenroles.agents.records.recording import Recorder
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.checks import check_flag, check_path, check_whole
from hiddenroles.common.errors import InputError
from hiddenroles.common.extras import require_training
from hiddenroles.common.files.atomic import write_atomically, write_json
from hiddenroles.common.notices import notify
from hiddenroles.common.results import as_json
from hiddenroles.common.signals import uninterrupted
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation.lift import MAX_GAMES, Evaluation, Plan, Report
from hiddenroles.training.lies import lie_rates
from hiddenroles.training.recipes import RECIPES
from hiddenroles.training.run.checkpoint import Checkpoint, read_checkpoint, reading, resumed_settings
from hiddenroles.training.run.folder import CURVE, EVALUATION, TENSORBOARD, RunFolder, new_folder
from hiddenroles.training.settings import check_settings

if TYPE_CHECKING:
    from hiddenroles.training.trainer import Trainer

FORMAT_VERSION = 1
DEFAULT_GAMES = 10_000
CHECKPOINT_SECONDS = 20.0
_CURVE_POINTS = 12
_PACKAGES = ("hiddenroles", "numpy", "numba", "torch", "stable-baselines3", "sb3-contrib")

ProgressCallback = Callable[[str, int, int], None]  # (what is being done, how much so far, of how much)


class Job:
    """Making one only checks the arguments. `claim` writes a first checkpoint, and `run` goes on from the latest."""

    def __init__(
        self,
        name: str,
        options: Mapping[str, Any],
        out: str | os.PathLike[str] | None,
        settings: Mapping[str, Any],
        games: int = DEFAULT_GAMES,
        *,
        device: str = "cpu",
        overwrite: bool = False,
        resume: bool = False,
        record: str | os.PathLike[str] | None = None,
    ) -> None:
        resume, overwrite = check_flag("resume", resume), check_flag("overwrite", overwrite)
        self._games, self._device, self._resuming = check_whole("games", games, 1, MAX_GAMES), device, resume
        if out is not None:
            self.folder = RunFolder(out).lock()
        if resume:
            if out is None or overwrite:
                raise InputError("--resume needs the run's folder as --out, and cannot go with --overwrite")
            if not (path := self.folder.checkpoint).exists():
                raise InputError(f"there is no run to resume in {self.folder.shown}")
            self.game, saved = read_checkpoint(path, name, options)
            self.settings = resumed_settings(path, self.game, saved.settings, settings)
        else:
            self.game = make_game(name, options)
            self.settings = check_settings(name, settings)
            if out is not None:
                self.folder.check_free(overwrite)
        given, opponent = self.settings.against, Seated(self.settings.against, self.game)
        self._fingerprints = {name_of(given): fingerprint(given, opponent.agent) or module_fingerprint(given)}
        # Loaded once, so that it stays the same if its file changes, and one cap on calls covers the whole run.
        self.settings = dataclasses.replace(
            self.settings, against=Loaded(opponent.agent, opponent.name, opponent.notices)
        )
        Recorder(record)  # a file that will not do is refused before training
        self._record = None if record is None else check_path("record", record).absolute()  # a worker may be elsewhere
        require_training()
        if not isinstance(device, str) or device != "cpu":
            from hiddenroles.training.ppo import check_device

            check_device(device)

    def claim(self, suffix: str = "") -> "Job":
        if not hasattr(self, "folder"):
            self.folder = RunFolder(new_folder(self.game.name + suffix)).lock()
        if not self._resuming:
            Checkpoint(self.settings.to_json()).write(self.folder.claim(), self.game)
        return self

    def run(self, progress: ProgressCallback = lambda *_: None) -> Report:
        from hiddenroles.training.isolation import isolated

        if not self.folder.checkpoint.exists():
            raise InputError(f"the run in {self.folder.path} cannot be seen from here; Ray's nodes must share it")
        self._saved = read_checkpoint(self.folder.checkpoint, self.game.name, self.game.options)[1]
        self._saved.note_opponents(self._fingerprints)
        changed = self._saved.changed_agents
        notices = [notify(f"the opponent {name} changed while the run was stopped") for name in changed]
        try:
            with isolated():
                self._train(progress)
        except BaseException:
            if not self._saved.counters and not self._resuming:
                self.folder.discard()
            raise
        self.folder.publish()
        plan = Plan(self._games, self.settings.seed, self._record)
        trained = Loaded(load(self.folder.path, self.game), str(self.folder.shown))  # an output, and so no input
        evaluation = Evaluation(self.game, trained, self.settings.against, plan)
        report = evaluation.run(lambda deals: progress("evaluating", deals, self._games))
        report = dataclasses.replace(report, notices=report.notices + notices, changed_agents=changed)
        write_json(self.folder.path / EVALUATION, report.to_dict())
        return report

    def _trainer(self) -> "Trainer":
        from hiddenroles.training.trainer import Trainer

        settings = self.settings
        trainer = Trainer(self.game, RECIPES[settings.recipe], settings, self._device)
        if self._saved.counters:
            with reading(self.folder.checkpoint):
                trainer.restore(self._saved.counters, self._saved.tensors)
        return trainer

    def _train(self, progress: ProgressCallback) -> None:
        from hiddenroles.training.run.tensorboard import TensorBoardLog

        trainer, steps = self._trainer(), self.settings.steps
        log = TensorBoardLog(self.folder.work / TENSORBOARD)
        self._saved_at = time.monotonic()
        try:
            while True:
                progress("training", trainer.steps_done, steps)
                logged = self._measure_if_due(trainer)
                if not trainer.finished:
                    logged |= trainer.train_iteration()
                log.add(trainer.steps_done, logged)
                if trainer.finished and self._saved.curve[-1]["steps"] == trainer.steps_done:
                    break
                if time.monotonic() - self._saved_at >= CHECKPOINT_SECONDS:
                    self._save(trainer)
        finally:
            if trainer.steps_done:
                self._save(trainer)
                self._plot()

    def _measure_if_due(self, trainer: "Trainer") -> dict[str, float]:
        game, settings, curve = self.game, self.settings, self._saved.curve
        if curve and curve[-1]["steps"] == trainer.steps_done:
            return {}
        if not trainer.finished and trainer.steps_done < len(curve) * settings.steps / _CURVE_POINTS:
            return {}
        policy, games = trainer.policy(), min(self._games, game.parts.training.curve_games)
        lift = Evaluation(game, policy, settings.against, Plan(games, settings.seed)).run().lift
        lies = lie_rates(game, Seated(policy, game), Seated(settings.against, game), settings.seed, games)
        rates = {side: as_json(rate) for side, rate in lies.items()}
        curve.append({"steps": trainer.steps_done, "lift": as_json(lift), "lie_rate": rates})
        return {"eval/lift": lift.mean} | {f"eval/lie_rate_{side}": rate.mean for side, rate in lies.items()}

    def _save(self, trainer: "Trainer") -> None:
        saved, work, now = self._saved, self.folder.work, time.monotonic()
        with uninterrupted():
            counters, saved.tensors = trainer.state()
            if counters != saved.counters:
                saved.seconds += now - self._saved_at
            saved.counters, self._saved_at = counters, now
            saved.write(self.folder.checkpoint, self.game)
            save_weights(trainer.policy(), work / WEIGHTS_NAME)
            about = {
                "format_version": FORMAT_VERSION,
                "game": self.game.id,
                "options": self.game.options,
                **saved.settings,
                "steps_done": trainer.steps_done,
                "finished": trainer.finished,
                "changed_agents": saved.changed_agents,
                "seconds": round(saved.seconds, 1),
                "versions": {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES},
                "curve": saved.curve,
            }
            write_json(work / RUN, about)

    def _plot(self) -> None:
        from hiddenroles.training.run.curve import draw_curve

        game, settings = self.game, self.settings
        title = f"{game.title}, {game.players} players: {settings.recipe}, seed {settings.seed}"
        write_atomically(self.folder.work / CURVE, draw_curve(self._saved.curve, title, name_of(settings.against)))


def exploiter(
    name: str, options: Mapping[str, Any], agent: AgentSpec, steps: int | None, seed: int | None, **rest: Any
) -> Job:
    """A claimed run that learns a best response to a table of `agent`."""
    settings = {"recipe": "fixed", "against": agent, "steps": steps, "seed": seed}
    return Job(name, options, settings=settings, **rest).claim("-exploiter")
