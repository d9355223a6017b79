"""For `check_installs.py`: building the package, and using it as an installed program from outside the checkout."""

import contextlib
import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
_LIMIT_SECONDS = 3600
_OWN_SETTINGS = ("PYTHON", "NUMBA_", "MYPY", "XDG_CACHE_HOME", "VIRTUAL_ENV")  # the developer's, not a new user's
_COMPILING = re.compile(r"^Compiling .* the result\.\n", re.MULTILINE)

Word = str | Path


class CheckError(Exception):
    pass


def expect(holds: object, what: str) -> None:
    if not holds:
        raise CheckError(what)


def run(
    *command: Word, status: int = 0, env: Mapping[str, str] = {}, typed: bytes = b"", **options: Any
) -> subprocess.CompletedProcess[bytes]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(_OWN_SETTINGS)}
    done = subprocess.run(
        command, env=inherited | dict(env), input=typed, capture_output=True, timeout=_LIMIT_SECONDS, **options
    )
    printed = (done.stdout + done.stderr).decode(errors="replace")[-6000:]
    expect(done.returncode == status, f"{' '.join(map(str, command))} exited with {done.returncode}:\n{printed}")
    return done


class Release:
    """The last commit, as a git URL, an sdist, and the wheel built from that sdist."""

    def __init__(self, work: Path) -> None:
        self.clone, self._dist = work / "clone", work / "dist"
        for folder in (self.clone, self._dist):
            shutil.rmtree(folder, ignore_errors=True)
        run("git", "clone", ROOT, self.clone)
        self.url = f"git+{self.clone.as_uri()}"
        self.project = tomllib.loads((self.clone / "pyproject.toml").read_text("utf-8"))

    @functools.cached_property
    def build_log(self) -> str:
        done = run(sys.executable, "-m", "build", "--outdir", self._dist, self.clone)
        return (done.stdout + done.stderr).decode()

    def _built(self, pattern: str) -> Path:
        expect(self.build_log, "the build printed nothing")
        return next(self._dist.glob(pattern))

    @property
    def wheel(self) -> Path:
        return self._built("*.whl")

    @property
    def sdist(self) -> Path:
        return self._built("*.tar.gz")

    def floors(self, extras: Sequence[str]) -> list[str]:
        """Each `name>=X` of the build, the base install and `extras`, as `name==X`."""
        declared = [*self.project["build-system"]["requires"], *self.project["project"]["dependencies"]]
        declared += [need for extra in extras for need in self.project["project"]["optional-dependencies"][extra]]
        floors = {need: re.match(r"([\w\[\].-]+)>=([\w.]+)", need) for need in declared}
        expect(all(floors.values()), f"no lowest version is declared in {[n for n in floors if not floors[n]]}")
        return [f"{floor[1]}=={floor[2]}" for floor in floors.values() if floor]


class Install:
    """A new virtual environment, and an empty current folder.

    Those of one Python take turns at one path, and so share compiled kernels as a reinstall does.
    """

    def __init__(self, work: Path, python: str, system_packages: bool = False) -> None:
        self.version = run(python, "-c", "import platform; print(platform.python_version())").stdout.decode().strip()
        self.path = work / f"venv-{self.version}"
        flags = ["--system-site-packages"] if system_packages else []
        run(python, "-m", "venv", "--clear", "--without-pip", *flags, self.path)
        self.python = self.path / "bin" / "python"
        self.packages = next(self.path.glob("lib/python3*/site-packages"))
        self.folder = Path(tempfile.mkdtemp(prefix="user-", dir=work))
        self.env = {"NUMBA_CACHE_DIR": str(work / "kernels"), "HIDDENROLES_PROGRESS": "0"}

    def pip(self, *arguments: Word) -> None:
        quick = ["--no-compile"] if arguments[0] == "install" else []  # most of torch is never imported
        run(sys.executable, "-m", "pip", "--quiet", "--python", self.python, *arguments, *quick, cwd=self.folder)

    def run(self, *command: Word, env: Mapping[str, str] = {}, **options: Any) -> subprocess.CompletedProcess[bytes]:
        """`command` starts with one of the environment's programs."""
        program = self.path / "bin" / command[0]
        return run(program, *command[1:], env=self.env | dict(env), **{"cwd": self.folder} | options)

    def command(self, line: str, **options: Any) -> str:
        """What `hiddenroles LINE` prints. On stderr it may only say that it is compiling."""
        done = self.run("hiddenroles", *line.split(), **options)
        complaint = _COMPILING.sub("", done.stderr.decode(errors="replace"))
        expect(not complaint, f"hiddenroles {line} complained: {complaint}")
        return done.stdout.decode()

    def has(self, module: str) -> bool:
        return finds(self.python, module)


def finds(python: Word, module: str) -> bool:
    code = f"import importlib.util; print(bool(importlib.util.find_spec({module!r})))"
    return run(python, "-I", "-c", code).stdout.strip() == b"True"


@contextlib.contextmanager
def read_only(folder: Path) -> Iterator[None]:
    run("chmod", "-R", "a+rX,a-w", folder)
    try:
        yield
    finally:
        run("chmod", "-R", "u+w", folder)


def files_in(folder: Path) -> dict[Path, int]:
    """With the time at which each was written."""
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}
