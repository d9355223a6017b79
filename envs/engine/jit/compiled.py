"""Marking functions for Numba. Each can also run as plain Python, with the same result."""

import functools
import hashlib
import time
import types
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

import numba
import numpy as np

from hiddenroles.common.progress import Meter
from hiddenroles.common.signals import abandonable
from hiddenroles.envs.engine.jit.cache import KernelCache
from hiddenroles.envs.engine.jit.linking import KernelCompiler, link
from hiddenroles.envs.engine.jit.plain import run_plain

Function = TypeVar("Function", bound=Callable[..., Any])
Returned = TypeVar("Returned")

_SHARED_SOURCES = tuple(Path(__file__).parents[2] / folder for folder in ("core", "engine"))
_SHORT_JOB = ContextVar("short_job", default=False)
_PATIENCE = 4.0  # seconds of processor time that one kernel may spend as plain Python


@contextmanager
def short_job() -> Iterator[None]:
    """Inside, a kernel that is asked about one game runs as plain Python, unless it has been compiled before.

    A usual game takes a second or two that way, and compiling takes twenty. A kernel that has used up its patience,
    as on a long file of games or at a very large table, is compiled after all.
    """
    token = _SHORT_JOB.set(True)
    try:
        yield
    finally:
        _SHORT_JOB.reset(token)


def rule(function: Function, inline: bool = False) -> Function:
    """Let compiled code call `function`, with positional arguments. From Python it stays as it is."""
    link(function, lambda first: function, inline)
    return function


def inlined(function: Function) -> Function:
    """Like `rule`, for small functions on the hot path."""
    return rule(function, inline=True)


def compiled_as(loop: Function) -> Callable[[Function], Function]:
    """For a slice that is quick in plain Python, where `loop` does the same and is quicker to compile."""

    def register(function: Function) -> Function:
        link(function, lambda first: loop, inline=True)
        return function

    return register


@functools.cache
def _digest(folders: tuple[Path, ...]) -> str:
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())
    for folder in folders:
        for source in sorted(folder.rglob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def _compile(numba_compile: Callable[[Any], Any], signature: Any) -> Any:
    """LLVM's longest calls take seconds, and its callbacks into Python would swallow a Ctrl-C."""
    with Meter(None, "compiling"):
        return abandonable(lambda: numba_compile(signature))


@functools.lru_cache(maxsize=256)
def _element_type(dtype: np.dtype[Any]) -> Any:
    return numba.from_dtype(dtype)


def _type_of(argument: Any) -> Any:
    """As `numba.typeof`, which takes milliseconds over a large struct each time that it sees one."""
    if not isinstance(argument, np.ndarray) or not argument.dtype.names:
        return numba.typeof(argument)
    return numba.typeof(argument.view(f"S{argument.itemsize}")).copy(dtype=_element_type(argument.dtype))


class Kernel(Generic[Returned]):
    """An entry point from Python into compiled code. It is compiled on its first call, and releases the GIL.

    The function's first argument has a row for each piece of work. `subject` is what the user is told is being
    compiled. The disk cache is keyed on every source in and below `core`, `engine` and `folders`.
    """

    def __init__(self, function: Callable[..., Returned], subject: str, folders: Iterable[Path] = ()) -> None:
        self._plain: Callable[..., Returned] = functools.partial(run_plain, function)
        copy = types.FunctionType(function.__code__, function.__globals__, function.__name__)
        copy.__qualname__ = f"{function.__name__}_{_digest((*_SHARED_SOURCES, *folders))}"
        # Reference counts take a quarter to a half of the speed. Without Numba's runtime, nothing can allocate.
        options = {"nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy", "_nrt": False}
        self.dispatcher: Any = numba.njit(**options, pipeline_class=KernelCompiler)(copy)
        self._cache = self.dispatcher._cache = KernelCache(f"{function.__module__}.{copy.__qualname__}", subject)
        if not numba.config.DISABLE_JIT:
            self.dispatcher.compile = functools.partial(_compile, self.dispatcher.compile)
        self._file: Path | None = None  # where the cache would hold it, once its arguments' types are known
        self._patience = _PATIENCE

    @property
    def is_compiled(self) -> bool:
        return bool(getattr(self.dispatcher, "overloads", None) or (self._file and self._file.exists()))

    def __call__(self, *arguments: Any) -> Returned:
        if numba.config.DISABLE_JIT:
            return self._plain(*arguments)
        if _SHORT_JOB.get() and len(arguments[0]) == 1 and self._patience > 0 and not self.is_compiled:
            self._file = self._file or self._cache.file_for(tuple(map(numba.typeof, arguments)))
            if not self.is_compiled:
                began, returned = time.thread_time(), self._plain(*arguments)
                self._patience -= time.thread_time() - began
                return returned
        return cast(Returned, self.dispatcher(*arguments))

    def bind(self, fixed: tuple[Any, ...], like: tuple[Any, ...] = ()) -> Callable[..., Returned]:
        """The kernel with its first arguments given. The rest must have exactly the types of those in `like`.

        That spares the check of each argument's type, which takes longer than a move.
        """
        if numba.config.DISABLE_JIT:
            return functools.partial(self._plain, *fixed)
        return functools.partial(self.dispatcher.compile(tuple(map(_type_of, (*fixed, *like)))), *fixed)
