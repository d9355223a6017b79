"""Writing features. One writer for each game yields the observation, the state and the mask."""

from typing import NamedTuple

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import fill, lowest
from hiddenroles.envs.core.layout import MASK, STATE, Span, position
from hiddenroles.envs.engine.jit.compiled import inlined
from hiddenroles.envs.engine.jit.intrinsics import copy_bytes


class FeatureWriter(NamedTuple):
    """A zeroed row of features, and which of the three it is to become."""

    out: Array
    mode: int


@inlined
def show(writer: FeatureWriter, block: Span, row: int, column: int, value: int) -> None:
    """Write a fact of a `Seen.ALWAYS` block. The caller must skip a block that the options leave empty."""
    writer.out[position(block, row, column)] = value


@inlined
def show_set(writer: FeatureWriter, block: Span, row: int, columns: int) -> None:
    """Set the columns whose bits are set."""
    while columns:
        writer.out[position(block, row, lowest(columns))] = 1
        columns &= columns - 1


@inlined
def show_all(writer: FeatureWriter, block: Span, row: int, values: Array) -> None:
    copy_bytes(writer.out, position(block, row, 0), values, 0, len(values))


@inlined
def show_few(writer: FeatureWriter, block: Span, row: int, values: Array) -> None:
    """Fill a row of 4 to 8 columns from the start of `values`, in two copies that may overlap."""
    first, rest = position(block, row, 0), block.width - 4
    copy_bytes(writer.out, first, values, 0, 4)
    copy_bytes(writer.out, first + rest, values, rest, 4)


@inlined
def show_rows(writer: FeatureWriter, block: Span, row: int, table: Array, keys: Array) -> None:
    """`show_few` for `table[key]` of each key, from `row` on. Each copy spills only into the row that comes next."""
    last = len(keys) - 1
    for index in range(last):
        copy_bytes(writer.out, position(block, row + index, 0), table[keys[index]], 0, 8)
    show_few(writer, block, row + last, table[keys[last]])


@inlined
def disclose(writer: FeatureWriter, block: Span, row: int, known: bool, rows: int = 1) -> bool:
    """Whether rows that the observer may not know are to be written. In a mask, mark them if they are known."""
    if writer.mode != MASK:
        return known | (writer.mode == STATE)
    if known:
        fill(writer.out, position(block, row, 0), position(block, row + rows, 0), 1)
    return False


@inlined
def secret(writer: FeatureWriter, block: Span, row: int, column: int, value: int, known: bool) -> None:
    """Write a fact that the observer may not know. Writing a zero costs less than a branch that cannot be guessed."""
    written = disclose(writer, block, row, known)
    if writer.mode != MASK:
        show(writer, block, row, column, value * written)


@inlined
def seat_rows(writer: FeatureWriter, players: int, all_known: bool) -> int:
    """How many seats' rows are worth writing. The observer's own comes first."""
    return players if all_known or writer.mode == STATE else 1
