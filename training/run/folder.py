"""A run's folder. A run that is to replace another is written aside until it is complete."""

import os
import shutil
from pathlib import Path

from hiddenroles.agents.policies.weights import WEIGHTS_NAME
from hiddenroles.agents.provenance import ASIDE, CHECKPOINT, RUN
from hiddenroles.common.checks import check_path
from hiddenroles.common.errors import InputError
from hiddenroles.common.files.atomic import is_empty
from hiddenroles.common.files.claims import JSON_RESULT, claim_output, lock_folder

CURVE, EVALUATION, TENSORBOARD = "curve.png", "evaluation.json", "tensorboard"
CARD = "assessment.json"
_CONTENTS = (EVALUATION, CARD, WEIGHTS_NAME, CURVE, TENSORBOARD, RUN, CHECKPOINT)  # a move cut short leaves the last


def new_folder(name: str) -> Path:
    """`runs/name`, or the first free `runs/name-N`."""
    Path("runs").mkdir(exist_ok=True)
    path, number = Path("runs", name), 1
    while True:
        try:
            path.mkdir()
            return path
        except FileExistsError:
            number += 1
            path = Path("runs", f"{name}-{number}")


def _remove(path: Path) -> None:
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


class RunFolder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.shown = check_path("out", path)
        self.path = self.shown.absolute()  # a worker may be in another folder

    @property
    def work(self) -> Path:
        """Where the run in progress is."""
        return self.path / ASIDE if (self.path / ASIDE / CHECKPOINT).exists() else self.path

    @property
    def checkpoint(self) -> Path:
        return self.work / CHECKPOINT

    def lock(self) -> "RunFolder":
        """Keep other jobs out, and the job's own inputs and other outputs too."""
        for name in _CONTENTS:
            for path in (self.shown / name, self.shown / ASIDE / name):
                claim_output(path, JSON_RESULT if name == EVALUATION else "the run")
        lock_folder(self.shown)
        return self

    def check_free(self, overwrite: bool) -> None:
        if self.path.exists() and not overwrite and not is_empty(self.path):
            raise InputError(f"{self.shown} is not empty; choose another folder, or pass --resume or --overwrite")

    def claim(self) -> Path:
        """Where to write a new run's first checkpoint."""
        if not any((self.path / name).exists() for name in _CONTENTS):
            return self.path / CHECKPOINT
        for name in _CONTENTS:
            _remove(self.path / ASIDE / name)
        return self.path / ASIDE / CHECKPOINT

    def publish(self) -> None:
        """Move a finished run up, if it was written aside. Files that no run writes are left alone."""
        if (work := self.work) == self.path:
            return
        for name in (EVALUATION, CARD):
            (self.path / name).unlink(missing_ok=True)
        for name in _CONTENTS:
            if (work / name).exists():
                if name == TENSORBOARD:
                    _remove(self.path / name)
                (work / name).replace(self.path / name)
        self._tidy(work)

    def discard(self) -> None:
        """Remove a run that learned nothing."""
        work = self.work
        for name in _CONTENTS:
            _remove(work / name)
        self._tidy(work)

    def _tidy(self, folder: Path) -> None:
        if is_empty(folder) and folder != Path.cwd():
            for litter in folder.iterdir():
                litter.unlink()
            folder.rmdir()
