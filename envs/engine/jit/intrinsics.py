"""Machine instructions that Numba has no spelling for. Each function's body is what it means in plain Python.

`prefetch` and `copy_bytes` each buy a fifth of the Mastermind batch's speed. `fetch_add` is what lets threads share
rows without the GIL, and never take one twice.
"""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from hiddenroles.common.arrays import Array
from hiddenroles.envs.engine.jit.compiled import compiled_as, inlined

Function = TypeVar("Function", bound=Callable[..., Any])

_COUNTING = threading.Lock()
_CACHE_LINE = 64
_HOT_BYTES = 1280  # a longer struct should end with the fields that few moves touch
_READ, _KEEP_CLOSE, _DATA = 0, 3, 1


def _lowered(lower: Callable[..., Any], returns: Any = types.void) -> Callable[[Function], Function]:
    """Compile calls as `lower(builder, *arguments)`, with each array as a pointer and each integer as an int64."""

    def register(function: Function) -> Function:
        def build(context: Any, builder: Any, call: Any, values: Any) -> Any:
            arguments = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else context.cast(builder, value, kind, types.int64)
                for kind, value in zip(call.args, values, strict=True)
            ]
            return lower(builder, *arguments) or context.get_dummy_value()

        class Template(AbstractTemplate):  # type: ignore[misc]
            key = staticmethod(function)

            def generic(self, given: tuple[Any, ...], keywords: Any) -> Any:
                return returns(*given)

        infer_global(function, types.Function(Template))
        lower_builtin(function, types.VarArg(types.Any))(build)
        return function

    return register


def _prefetch(builder: Any, array: Any, index: Any) -> None:
    """A struct is an array of bytes to LLVM; a number has no count."""
    start = builder.bitcast(builder.gep(array, [index]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for offset in range(0, min(getattr(array.type.pointee, "count", 1), _HOT_BYTES), _CACHE_LINE):
        line = builder.gep(start, [index.type(offset)])
        builder.call(function, [line, *map(cgutils.int32_t, (_READ, _KEEP_CLOSE, _DATA))])


@_lowered(_prefetch)
def prefetch(array: Array, index: int) -> None:
    """Start loading the element at a flat index. One past the end does no harm, since a prefetch never faults."""


@inlined
def prefetch_row(rows: Array, row: int) -> None:
    """The same for a row of an int8 array."""
    for index in range(row * rows.shape[1], (row + 1) * rows.shape[1], _CACHE_LINE):
        prefetch(rows, index)


@_lowered(lambda builder, counter, amount: builder.atomic_rmw("add", counter, amount, "monotonic"), types.int64)
def fetch_add(counter: Array, amount: int) -> int:
    """Add to the first element of an int64 array, and return what it held. No two threads get the same answer."""
    with _COUNTING:
        counter[0] += amount
        return int(counter[0] - amount)


def _copy(builder: Any, target: Any, at: Any, source: Any, start: Any, count: Any) -> None:
    cgutils.raw_memcpy(builder, builder.gep(target, [at]), builder.gep(source, [start]), count, 1)


def _copy_loop(target: Array, at: int, source: Array, start: int, count: int) -> None:
    for index in range(count):
        target[at + index] = source[start + index]


@(compiled_as(_copy_loop) if numba.config.BOUNDSCHECK else _lowered(_copy))
def copy_bytes(target: Array, at: int, source: Array, start: int, count: int) -> None:
    """Between contiguous int8 arrays that do not overlap. A small constant count becomes one load and one store."""
    target[at : at + count] = source[start : start + count]
