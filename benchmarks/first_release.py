"""The first release's code, from the git history, for the benchmarks that compare with it."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

COMMIT = "e4bdd38"
ROOT = Path(__file__).resolve().parent.parent


def _environment(folder: Path) -> dict[str, str]:
    """In which Python finds the package in `folder`."""
    environment = os.environ | {"PYTHONPATH": str(folder), "NUMBA_CACHE_DIR": str(folder / "cache")}
    asking = [sys.executable, "-c", "import hiddenroles.envs as envs; print(envs.__file__)"]
    if not subprocess.check_output(asking, env=environment, cwd=folder, text=True).startswith(str(folder)):
        sys.exit(f"the installed package hides the one in {folder}")
    return environment


def unpack_release(folder: Path) -> dict[str, str]:
    """Returns the environment in which to run it."""
    archive = subprocess.check_output(["git", "archive", "--prefix=hiddenroles/", COMMIT], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return _environment(folder)


def link_today(folder: Path) -> dict[str, str]:
    """The same for this clone's code, whatever is installed."""
    folder.mkdir()
    (folder / "hiddenroles").symlink_to(ROOT)
    return _environment(folder)
