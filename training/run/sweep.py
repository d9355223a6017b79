"""Several runs at once: one for each combination of some settings or game options."""

import functools
import itertools
import json
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from hiddenroles.agents.lookup import name_of
from hiddenroles.agents.runner.matches import check_spread
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.checks import check_flag, check_sweep, optional_path
from hiddenroles.common.errors import InputError, quote
from hiddenroles.common.fan_out import RaySpec, check_ray, fan_out
from hiddenroles.common.files.claims import lock_folder
from hiddenroles.common.notices import notify
from hiddenroles.common.progress import Meter, stage
from hiddenroles.envs.core.option_text import with_value
from hiddenroles.evaluation.lift import Report
from hiddenroles.training.run.folder import RunFolder, new_folder
from hiddenroles.training.run.job import Job, ProgressCallback
from hiddenroles.training.settings import SETTINGS

MAX_RUNS = 256
_TRAINING = 0.95  # roughly its share of a run's time; the rest is the final evaluation
_LONGEST_NAME = 250  # of a subfolder, leaving room for a number

Values = Mapping[str, Any]  # by name


def _named(value: Any) -> Any:
    """An object's own text may hold its address, which differs in each process."""
    if isinstance(value, np.generic):
        return value.item()
    plain = value is None or isinstance(value, str | int | float | Sequence | Mapping | os.PathLike)
    return value if plain else name_of(value)


def _folder_name(chosen: Values) -> str:
    name = ",".join(f"{key}={json.dumps(value, default=str).strip(chr(34))}" for key, value in chosen.items())
    return re.sub(r"[^\w.,=-]+", "_", name)


def _combinations(sweep: Mapping[str, Sequence[Any]], resumed: Path | None) -> dict[str, dict[str, Any]]:
    """By the name of each one's subfolder."""
    for key, values in sweep.items():
        if isinstance(values, str) or not isinstance(values, Sequence) or not values:
            raise InputError(f"the sweep of {key} needs a list of values, not {quote(values)}")
    count = math.prod(len(values) for values in sweep.values())
    if not sweep or count > MAX_RUNS:
        raise InputError(f"a sweep must make 1 to {MAX_RUNS} runs, not {count if sweep else 0}")
    for key, values in sweep.items():
        if any(value is other or repr(value) == repr(other) for value, other in itertools.combinations(values, 2)):
            raise InputError(f"a sweep names the same value twice, for {key}")
    combinations: dict[str, dict[str, Any]] = {}
    for values in itertools.product(*sweep.values()):
        chosen = dict(zip(sweep, values, strict=True))
        name = _folder_name({key: _named(value) for key, value in chosen.items()})[:_LONGEST_NAME]
        if resumed and any(map(callable, values)) and os.path.isdir(earlier := resumed / _folder_name(chosen)):  # noqa: PTH112
            name = earlier.name  # as the first release named it
        taken = {other.casefold() for other in combinations}  # some disks ignore letter case
        names = (name, *(f"{name}-{number}" for number in range(2, count + 2)))
        combinations[next(free for free in names if free.casefold() not in taken)] = chosen
    return combinations


def _run_job(progress: ProgressCallback | None, job: Job) -> Report:
    """It keeps a meter of the whole run, which is all that can be seen of one on Ray."""
    share = 0.0

    def note(what: str, done: int, total: int) -> None:
        nonlocal share
        if what != "assessing":  # which is short, and comes last
            share = _TRAINING * done / total if what == "training" else _TRAINING + (1 - _TRAINING) * done / total
        if progress:
            progress(what, done, total)

    with Meter(1, read=lambda: share):
        return job.run(note)


class Sweep:
    """Every run is checked before any folder is made. `rest` holds `Job`'s other arguments, by keyword."""

    def __init__(self, name: str, options: Values, settings: Values, sweep: Values, ray: RaySpec, **rest: Any) -> None:
        self._ray = check_ray(ray)
        out, resume = optional_path("out", rest.pop("out")), check_flag("resume", rest.pop("resume"))
        combinations = _combinations(check_sweep(sweep), out if resume else None)
        for key in sweep:
            if {**options, **settings}.get(key) is not None:
                notify(f"{key} is both given and swept; only the swept values are used")

        def job(folder: Path | None, chosen: Values) -> Job:
            changed = dict(options)
            for key in chosen.keys() - SETTINGS:
                changed = with_value(changed, key, chosen[key])
            own = {**settings, **{key: chosen[key] for key in chosen.keys() & SETTINGS}}
            begun = resume and (folder is None or RunFolder(folder).checkpoint.exists())
            made = Job(name, changed, folder, own, resume=begun, **rest)
            check_spread(ray, [Seated(agent, made.game) for agent, _ in made.settings.opponents])
            return made

        if out is None:
            for chosen in combinations.values():
                job(None, chosen)
        elif resume and not any(RunFolder(Path(out, run)).checkpoint.exists() for run in combinations):
            raise InputError(f"there is no run to resume in {out}")
        self.path = new_folder(f"{name}-sweep") if out is None else out
        lock_folder(self.path)
        self.jobs = {run: job(self.path / run, chosen) for run, chosen in combinations.items()}

    def run(self, progress: ProgressCallback = lambda *_: None) -> Iterator[tuple[str, Report]]:
        """A worker that replaces a dead one goes on from that run's checkpoint."""
        jobs = [job.claim() for job in self.jobs.values()]
        work, done = functools.partial(_run_job, None if self._ray else progress), 0
        every_run = stage("all runs", lambda: f"{done} of {len(jobs)} finished")
        with every_run, closing(fan_out(work, jobs, self._ray, len(jobs))) as reports:
            for run, report in zip(self.jobs, reports, strict=True):
                done += 1
                yield run, report
