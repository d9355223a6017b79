"""Run every check: ruff, mypy and pytest. Further arguments go to pytest."""

import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def link_sources() -> None:
    """mypy and editors do not follow setuptools' folder mapping, so they get it as links in `.linked`."""
    package = ROOT / ".linked" / "hiddenroles"
    package.mkdir(parents=True, exist_ok=True)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    for folder in project["tool"]["setuptools"]["package-dir"].values():
        (package / folder).unlink(missing_ok=True)
        (package / folder).symlink_to(Path("..", "..", folder), target_is_directory=True)


def main() -> int:
    link_sources()
    pytest = ["pytest", "--numprocesses=2", "--dist=loadgroup", *sys.argv[1:]]
    for command in (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], pytest):
        print("$", *command, flush=True)
        if status := subprocess.call([sys.executable, "-m", *command], cwd=ROOT):
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main())
