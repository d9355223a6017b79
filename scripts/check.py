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


def run(*command: str) -> int:
    print("$", *command, flush=True)
    return subprocess.call([sys.executable, "-m", *command], cwd=ROOT)


def main() -> int:
    link_sources()
    pytest = ["pytest", "--numprocesses=2", "--dist=loadgroup", *sys.argv[1:]]
    # Each game is compiled once, beside the linters. Otherwise both of pytest's workers would compile both.
    evaluate = [sys.executable, "-m", "hiddenroles.cli", "evaluate", "--games=2"]
    games = ("one-night", "mastermind")
    compiling = [subprocess.Popen([*evaluate, game, "scripted"], stdout=subprocess.DEVNULL) for game in games]
    status = run("ruff", "check") or run("ruff", "format", "--check") or run("mypy")
    for process in compiling:
        process.wait()
    return status or run(*pytest)


if __name__ == "__main__":
    sys.exit(main())
