"""Asking the processor for memory ahead of its use."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from hiddenroles.envs.records import Array

_CACHE_LINE = 64
_READ, _KEEP_CLOSE, _DATA = 0, 3, 1


def prefetch(games: Array, row: int) -> None:
    """Start loading a game's record, whose fields are read in an order that the processor cannot guess.

    A row past the end does no harm, since a prefetch never faults.
    """


@type_callable(prefetch)  # type: ignore[untyped-decorator]
def _type(context: Any) -> Any:
    return lambda games, row: types.void


@lower_builtin(prefetch, types.Array, types.Integer)  # type: ignore[untyped-decorator]
def _lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, size = signature.args[0], signature.args[0].dtype.size
    data = builder.bitcast(context.make_array(array)(context, builder, arguments[0]).data, cgutils.voidptr_t)
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    record = builder.gep(data, [builder.mul(row, row.type(size))])
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for offset in range(0, size, _CACHE_LINE):
        line = builder.gep(record, [row.type(offset)])
        builder.call(function, [line, *map(cgutils.int32_t, (_READ, _KEEP_CLOSE, _DATA))])
    return context.get_dummy_value()
