"""Keeping a job's files from each other and from other jobs.

A job is one command, or one call such as `evaluate`. It runs inside `one_job`, and the code that opens a file says
what the file is for, before any work is done. Outside a job, as on a Ray worker, these calls do nothing.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from hiddenroles.common.errors import InputError
from hiddenroles.common.files.atomic import LOCK, writing

JSON_RESULT = "the JSON result"  # which `--json` may write over a folder's own copy


class _Use(NamedTuple):
    path: Path  # as the user gave it
    place: Path  # with links followed
    what: str


@dataclass
class _Claims:
    held: ExitStack
    inputs: set[_Use] = field(default_factory=set)
    outputs: set[_Use] = field(default_factory=set)
    locked: set[Path] = field(default_factory=set)


_CLAIMS: ContextVar[_Claims | None] = ContextVar("claims", default=None)


@contextmanager
def one_job() -> Iterator[None]:
    """Locks that are taken inside are held until the block ends."""
    with ExitStack() as held:
        held.callback(_CLAIMS.reset, _CLAIMS.set(_Claims(held)))
        yield


def _use(path: Path, what: str) -> _Use:
    return _Use(path, Path(os.path.realpath(path)), what)


def _is_stream(path: Path) -> bool:
    """A pipe or device can take several outputs."""
    return path.exists() and not path.is_file() and not path.is_dir()


def _keep_apart(inputs: Iterable[_Use], outputs: Iterable[_Use]) -> None:
    for read in inputs:
        for written in outputs:
            with suppress(OSError):  # an output that does not exist yet
                if written.place.samefile(read.place):
                    raise InputError(
                        f"writing {written.what} to {written.path} would destroy {read.what}; choose another place"
                    )


def claim_input(path: Path, what: str) -> None:
    """The job reads this file, so none of its outputs may go there. `what` is as in "the config"."""
    if (claims := _CLAIMS.get()) and (use := _use(path, what)) not in claims.inputs:
        _keep_apart([use], claims.outputs)
        claims.inputs.add(use)


def claim_output(path: Path | None, what: str) -> None:
    """The job will replace this file or add to it. `what` is as in "the report", and is alike for equal contents."""
    if not (claims := _CLAIMS.get()) or path is None or _is_stream(path):
        return
    if (use := _use(path, what)) in claims.outputs:
        return
    _keep_apart(claims.inputs, [use])
    name = f"{use.place}{os.sep}"
    for other in claims.outputs:
        if other.place == use.place and other.what != what:
            raise InputError(f"cannot write {what} to {path}: that file is also given to {other.what}")
        if (held := f"{other.place}{os.sep}") != name and (held.startswith(name) or name.startswith(held)):
            raise InputError(f"{min(path, other.path)} cannot be both a file and a folder")
    claims.outputs.add(use)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _unlink(path: Path) -> None:
    with suppress(OSError):  # on Windows the library removes it, once it is closed
        path.unlink()


def _lock(file: Path, shown: Path) -> None:
    if not (claims := _CLAIMS.get()) or file in claims.locked:
        return
    from filelock import FileLock, Timeout  # here, so that commands that add to nothing start sooner

    with writing(shown):
        for folder in reversed([folder for folder in file.parents if not folder.exists()]):
            folder.mkdir(exist_ok=True)
            claims.held.callback(_remove_if_empty, folder)
        try:
            claims.held.enter_context(FileLock(file, blocking=False))
        except Timeout:
            refusal = InputError(f"{shown} is in use by another job; wait for it to end, or choose another place")
        else:
            claims.held.callback(_unlink, file)
            claims.locked.add(file)
            return
    raise refusal


def lock_folder(path: Path) -> None:
    """Refuse every other job this folder until ours ends, or is killed. Lock it before looking at what it holds."""
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file, not a folder")
    _lock(Path(os.path.realpath(path), LOCK), path)


def lock_file(path: Path) -> None:
    """The same for a file that is added to."""
    if not _is_stream(path):
        place = Path(os.path.realpath(path))
        _lock(place.with_name(f".{place.name[:50]}{LOCK}"), path)
