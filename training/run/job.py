"""A whole run: check what is asked, train with checkpoints, and evaluate."""

import dataclasses
import os
from collections.abc import Callable, Mapping
from typing import Any

from hiddenroles.agents.lookup import AgentSpec, Loaded, load
from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.provenance import examine_loaded, fingerprint, module_fingerprint
from hiddenroles.agents.records.recording import Recorder
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.checks import check_flag, check_path, check_whole
from hiddenroles.common.errors import InputError
from hiddenroles.common.extras import require_training
from hiddenroles.common.files.atomic import write_json
from hiddenroles.common.notices import notify
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation.assessment.card import Assessment
from hiddenroles.evaluation.assessment.running import Assessor
from hiddenroles.evaluation.assessment.sizes import short_deals
from hiddenroles.evaluation.lift import MAX_GAMES, Plan, Report
from hiddenroles.training.run.checkpoint import Checkpoint, read_checkpoint, resumed_settings
from hiddenroles.training.run.folder import CARD, EVALUATION, RunFolder, new_folder
from hiddenroles.training.settings import check_settings, evaluation_of, from_caller
from hiddenroles.training.start import starting_bot

DEFAULT_GAMES = 10_000
CHECKPOINT_SECONDS = 20.0
_BEST_RESPONSE = (
    "the recipe fixed trains a best response to one opponent; for a bot that holds up at other tables, "
    "use --recipe robust"
)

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
        callback: Any = None,
        exploiting: bool = False,
    ) -> None:
        self._exploiting = exploiting  # an exploiter is meant to be a best response, and gets no report card
        self.card: Assessment | None = None
        resume, overwrite = check_flag("resume", resume), check_flag("overwrite", overwrite)
        self._games, self._device, self._resuming = check_whole("games", games, 1, MAX_GAMES), device, resume
        given, begun = from_caller(settings), False
        if out is not None:
            self.folder = RunFolder(out).lock()
        if resume:
            if out is None or overwrite:
                raise InputError("--resume needs the run's folder as --out, and cannot go with --overwrite")
            if not (path := self.folder.checkpoint).exists():
                raise InputError(f"there is no run to resume in {self.folder.shown}")
            self.game, saved = read_checkpoint(path, name, options)
            self.settings, begun = resumed_settings(path, self.game, saved, given), bool(saved.counters)
        else:
            self.game = make_game(name, options)
            self.settings = check_settings(name, given)
            if out is not None:
                self.folder.check_free(overwrite)
        self._load_agents(begun)
        Recorder(record)  # a file that will not do is refused before training
        self._record = None if record is None else check_path("record", record).absolute()  # a worker may be elsewhere
        require_training()
        self._callbacks = []
        if not isinstance(device, str) or device != "cpu" or callback is not None:
            from hiddenroles.training.isolation import check_device
            from hiddenroles.training.run.session import check_callbacks

            check_device(device)
            self._callbacks = check_callbacks(callback)

    def _load_agents(self, begun: bool) -> None:
        """Each is loaded once, so that it stays the same if its file changes, and one cap on calls covers the run."""
        settings, opponents = self.settings, []
        self._fingerprints: dict[str, str | None] = {}
        self._notices: list[str] = []
        for given, share in settings.opponents:
            seated = Seated(given, self.game)
            self._fingerprints[seated.name] = fingerprint(given, seated.agent) or module_fingerprint(given)
            opponents.append((Loaded(seated.agent, seated.name, seated.notices), share))
            self._notices += seated.notices
        self._bot: NeuralPolicy | None = None
        policy_kwargs = settings.policy_kwargs
        if settings.start_from is not None and not begun:
            self._bot, policy_kwargs = starting_bot(settings.start_from, self.game, policy_kwargs)
            self._notices += examine_loaded(settings.start_from, self._bot)
        self.settings = dataclasses.replace(settings, opponents=tuple(opponents), policy_kwargs=policy_kwargs)

    def claim(self, suffix: str = "") -> "Job":
        if not hasattr(self, "folder"):
            self.folder = RunFolder(new_folder(self.game.name + suffix)).lock()
        if not self._resuming:
            Checkpoint(self.settings.to_json(), fingerprints=self._fingerprints).write(self.folder.claim(), self.game)
        return self

    def run(self, progress: ProgressCallback = lambda *_: None) -> Report:
        if not self.folder.checkpoint.exists():
            raise InputError(f"the run in {self.folder.path} cannot be seen from here; Ray's nodes must share it")
        saved = read_checkpoint(self.folder.checkpoint, self.game.name, self.game.options)[1]
        saved.note_opponents(self._fingerprints)
        changed = saved.changed_agents
        notices = self._notices + [notify(f"the opponent {name} changed while the run was stopped") for name in changed]
        if saved.settings["steps"] < self.settings.steps <= (done := saved.counters.get("steps_done", 0)):
            notify(f"the run's iterations already add up to {done:,} steps, so there is nothing more to train")
        if self.settings.recipe == "fixed" and not self._exploiting:
            notify(_BEST_RESPONSE)
        try:
            self._train(saved, progress)
        except BaseException:
            if not saved.counters and not self._resuming:
                self.folder.discard()
            raise
        if (done := saved.counters["steps_done"]) < self.settings.steps:
            notices.append(notify(f"a callback stopped the run after {done:,} of {self.settings.steps:,} steps"))
        self.folder.publish()
        plan = Plan(self._games, self.settings.seed, self._record)
        evaluation = evaluation_of(self.game, self._trained(), self.settings, plan)
        report = evaluation.run(lambda deals: progress("evaluating", deals, self._games))
        report = dataclasses.replace(report, notices=[*dict.fromkeys(report.notices + notices)], changed_agents=changed)
        write_json(self.folder.path / EVALUATION, report.to_dict())
        if not self._exploiting:
            self._assess(progress)
        return report

    def _assess(self, progress: ProgressCallback) -> None:
        deals, folder = short_deals(self.game, self._games), self.folder.path
        assessor = Assessor(self.game, self._trained(), deals, self.settings.seed, short=True, saved=folder)
        assessor.run(lambda games: progress("assessing", games, assessor.total))
        self.card = assessor.card()
        write_json(folder / CARD, self.card.to_dict())

    def _train(self, saved: Checkpoint, progress: ProgressCallback) -> None:
        steps = self.settings.steps
        progress("training", saved.counters.get("steps_done", 0), steps)  # before torch takes seconds to load

        from hiddenroles.training.algorithm.ppo import make_model
        from hiddenroles.training.isolation import isolated
        from hiddenroles.training.run.session import Session

        with isolated(self._device):
            model = make_model(self.game, self.settings, self._device, self._bot)
            session = Session(model, self.settings, self.folder, saved, self._games, CHECKPOINT_SECONDS)
            session.train(self._callbacks, lambda done: progress("training", done, steps))

    def _trained(self) -> Loaded:
        """The saved bot, under a name that loads it. It is an output, and so is not examined as an input."""
        kind, name = self.settings.policy_kwargs.get("features_extractor_class"), str(self.folder.shown)
        if kind is not None and "<locals>" not in kind.__qualname__:
            name += f"@{kind.__module__}:{kind.__qualname__}"
        return Loaded(load(self.folder.path, self.game, features_extractor_class=kind), name)


def exploiter(name: str, options: Mapping[str, Any], agent: AgentSpec, settings: Mapping[str, Any], **rest: Any) -> Job:
    """A claimed run that learns a best response to a table of `agent`."""
    settings = {**settings, "recipe": "fixed", "against": [(agent, 1)]}
    return Job(name, options, settings=settings, exploiting=True, **rest).claim("-exploiter")
