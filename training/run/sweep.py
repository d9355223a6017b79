"""Several runs at once: one for each combination of some settings or game options."""

import functools
import itertools
import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from hiddenroles.agents.runner.matches import check_spread
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.checks import check_flag, check_sweep, optional_path
from hiddenroles.common.errors import InputError, quote
from hiddenroles.common.fan_out import RaySpec, check_ray, fan_out
from hiddenroles.common.progress import Meter, stage
from hiddenroles.envs.core.option_text import with_value
from hiddenroles.evaluation.lift import Report
from hiddenroles.training.run.folder import RunFolder, new_folder
from hiddenroles.training.run.job import Job, ProgressCallback
from hiddenroles.training.settings import SETTINGS

MAX_RUNS = 256
_TRAINING = 0.95  # roughly its share of a run's time; the rest is the final evaluation

Values = Mapping[str, Any]  # by name


def _combinations(sweep: Mapping[str, Sequence[Any]]) -> dict[str, dict[str, Any]]:
    """By the name of each one's subfolder."""
    for key, values in sweep.items():
        if isinstance(values, str) or not isinstance(values, Sequence) or not values:
            raise InputError(f"the sweep of {key} needs a list of values, not {quote(values)}")
    count = math.prod(len(values) for values in sweep.values())
    if not sweep or count > MAX_RUNS:
        raise InputError(f"a sweep must make 1 to {MAX_RUNS} runs, not {count if sweep else 0}")
    combinations = {}
    for values in itertools.product(*sweep.values()):
        chosen = dict(zip(sweep, values, strict=True))
        name = ",".join(f"{key}={json.dumps(value, default=str).strip(chr(34))}" for key, value in chosen.items())
        combinations[re.sub(r"[^\w.,=-]+", "_", name)] = chosen
    if len(combinations) < count:
        raise InputError("a sweep names the same value twice")
    return combinations


def _run_job(progress: ProgressCallback | None, job: Job) -> Report:
    """It keeps a meter of the whole run, which is all that can be seen of one on Ray."""
    share = 0.0

    def note(what: str, done: int, total: int) -> None:
        nonlocal share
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
        combinations = _combinations(check_sweep(sweep))

        def job(folder: Path | None, chosen: Values) -> Job:
            changed = dict(options)
            for key in chosen.keys() - SETTINGS:
                changed = with_value(changed, key, chosen[key])
            own = {**settings, **{key: chosen[key] for key in chosen.keys() & SETTINGS}}
            begun = resume and (folder is None or RunFolder(folder).checkpoint.exists())
            made = Job(name, changed, folder, own, resume=begun, **rest)
            check_spread(ray, [Seated(made.settings.against, made.game)])
            return made

        if out is None:
            for chosen in combinations.values():
                job(None, chosen)
        elif resume and not any(RunFolder(Path(out, run)).checkpoint.exists() for run in combinations):
            raise InputError(f"there is no run to resume in {out}")
        self.path = new_folder(f"{name}-sweep") if out is None else out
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
