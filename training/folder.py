"""A run's folder. A run is written aside, and replaces an earlier one only once it is complete."""

import os
import shutil
import tempfile
from pathlib import Path

from hiddenroles.agents.weights import WEIGHTS_NAME
from hiddenroles.envs.errors import InputError

RUN, CURVE, EVALUATION, TENSORBOARD = "run.json", "curve.png", "evaluation.json", "tensorboard"
_CONTENTS = (WEIGHTS_NAME, CURVE, EVALUATION, TENSORBOARD, RUN)


def _new_default(game: str) -> Path:
    Path("runs").mkdir(exist_ok=True)
    path, number = Path("runs", game), 1
    while True:
        try:
            path.mkdir()
            return path
        except FileExistsError:
            number += 1
            path = Path("runs", f"{game}-{number}")


class RunFolder:
    def __init__(self, game: str, out: str | os.PathLike[str] | None, overwrite: bool) -> None:
        self.path = _new_default(game) if out is None else Path(out)
        self._is_new = out is None or not self.path.exists()
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file, not a folder")
        if not self._is_new and not overwrite and any(self.path.iterdir()):
            raise InputError(f"{self.path} is not empty; choose another folder, or pass --overwrite")
        self.path.mkdir(parents=True, exist_ok=True)
        self.staging = Path(tempfile.mkdtemp(prefix="unfinished-", dir=self.path))

    def publish(self, keep_earlier: bool) -> None:
        """Move the staged files into place. Files that no run writes are left alone.

        With `keep_earlier`, a run that is already there stays, and this one remains in its own subfolder.
        """
        if keep_earlier and (self.path / WEIGHTS_NAME).exists():
            self.path = self.staging
            return
        for name in _CONTENTS:
            staged, final = self.staging / name, self.path / name
            if name == TENSORBOARD and final.is_dir():
                shutil.rmtree(final)
            if staged.exists():
                staged.replace(final)
            else:
                final.unlink(missing_ok=True)
        self.staging.rmdir()

    def discard(self) -> None:
        shutil.rmtree(self.staging)
        if self._is_new and not any(self.path.iterdir()):
            self.path.rmdir()
