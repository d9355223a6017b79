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
    if status := run("ruff", "check") or run("ruff", "format", "--check"):
        return status
    # mypy takes one core for a minute or two, so it runs beside the rest, and reports last.
    with subprocess.Popen([sys.executable, "-m", "mypy"], cwd=ROOT, stdout=subprocess.PIPE, text=True) as mypy:
        compiling = [sys.executable, ROOT / "scripts" / "compile_game.py"]
        for process in [subprocess.Popen([*compiling, game]) for game in ("one-night", "mastermind")]:
            process.wait()
        status = run("pytest", "--numprocesses=2", "--dist=loadgroup", *sys.argv[1:])
        print("$ mypy", mypy.communicate()[0], sep="\n", end="")
    return status or mypy.returncode


if __name__ == "__main__":
    sys.exit(main())
