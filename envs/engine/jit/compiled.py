"""How functions are handed to Numba: lazily, without allocation, and cached on all of their sources."""

import functools
import hashlib
import sys
import types
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from hiddenroles.envs.engine.jit.cache import KernelCache, can_save
from hiddenroles.envs.engine.jit.linking import KernelCompiler, link

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")

_SHARED_SOURCES = tuple(Path(__file__).parents[2] / folder for folder in ("core", "engine"))


def _interpreted(function: Function) -> Function:
    """Without the JIT, widen what is annotated `int` as compiled code does, so that int8 cannot overflow."""
    *parameters, returns = function.__annotations__.values()

    @functools.wraps(function)
    def widened(*arguments: Any) -> Any:
        result = function(
            *(np.int64(value) if kind is int else value for value, kind in zip(arguments, parameters, strict=False))
        )
        return np.int64(result) if returns is int else result

    return cast(Function, widened)


def rule(function: Function, inline: bool = False) -> Function:
    """Let compiled code call `function`, with positional arguments. From Python it stays as it is."""
    if numba.config.DISABLE_JIT:
        return _interpreted(function)
    link(function, lambda first: function, inline)
    return function


def inlined(function: Function) -> Function:
    """Like `rule`, for small functions on the hot path."""
    return rule(function, inline=True)


@functools.cache
def _digest(folders: tuple[Path, ...]) -> str:
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())
    for folder in folders:
        for source in sorted(folder.rglob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def kernel(function: Function, subject: str, folders: Iterable[Path] = ()) -> Function:
    """An entry point from Python, compiled on its first call. It releases the GIL.

    Its name in the disk cache carries a digest of the sources in and below `core`, `engine` and `folders`. `subject` is
    what the notice on a terminal says is being compiled.
    """
    if numba.config.DISABLE_JIT:
        return np.errstate(over="ignore")(function)
    copy = types.FunctionType(function.__code__, function.__globals__, function.__name__)
    copy.__qualname__ = f"{function.__name__}_{_digest((*_SHARED_SOURCES, *folders))}"
    copy.__dict__["compile_notice"] = subject
    options = {
        "nogil": True,
        "no_cfunc_wrapper": True,
        "error_model": "numpy",
        "pipeline_class": KernelCompiler,
    }
    options["_nrt"] = False  # no reference counts, so passing an array is free; the price is no allocation
    compiled = numba.njit(**options)(copy)
    compiled._cache = KernelCache(f"{function.__module__}.{copy.__qualname__}")
    return cast(Function, compiled)


def bind(compiled: Callable[..., Result], fixed: tuple[Any, ...], like: tuple[Any, ...] = ()) -> Callable[..., Result]:
    """A kernel with its first arguments given. The rest must have exactly the types of those in `like`.

    That spares the check of each argument's type, which takes longer than a move.
    """
    if not numba.config.DISABLE_JIT:
        compiled = cast(Any, compiled).compile(tuple(map(numba.typeof, (*fixed, *like))))
    return functools.partial(compiled, *fixed)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the pause. Numba reports a compilation only after the disk cache has missed."""

    def __init__(self) -> None:
        self._announced: set[str] = set()

    def on_start(self, compilation: Any) -> None:
        subject = getattr(compilation.data["dispatcher"].py_func, "compile_notice", "")
        if subject and subject not in self._announced and sys.stderr and sys.stderr.isatty():
            self._announced.add(subject)
            later = "later runs reuse the result" if can_save() else "set NUMBA_CACHE_DIR to keep the result"
            print(f"Compiling {subject}; {later}.", file=sys.stderr, flush=True)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
