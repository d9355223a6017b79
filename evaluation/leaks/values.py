"""Taking any observation or info apart into plain values, and saying where two of them differ."""

import dataclasses
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from itertools import zip_longest
from numbers import Number
from typing import Any, TypeAlias

import numpy as np

from hiddenroles.common.errors import InputError, quote

Leaves: TypeAlias = dict[str, Any]  # by path, such as "observation.action_mask": an array, or a value as text

_PLAIN = (type(None), bytes, Number, np.generic, Enum)
_DEEPEST = 32


def leaves_of(value: Any, path: str, ignored: Sequence[str], depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Copies, since a wrapper may write into the same buffer again."""
    if path in ignored:
        return
    if depth > _DEEPEST:
        raise InputError(f"cannot compare {path[:80]}...: it is nested more than {_DEEPEST} deep; list it in `ignore`")
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, _PLAIN):
        yield path, repr(value)
    elif isinstance(value, set | frozenset):
        yield path, repr(sorted(map(repr, value)))
    elif _is_array(value) and (array := np.array(np.asarray(value))).dtype != object:
        yield path, array
    else:
        members = _members(value, path)
        for name, member in members.items():
            yield from leaves_of(member, name, ignored, depth + 1)
        if isinstance(value, Mapping):  # the order of keys can tell as much as a value
            yield f"{path}.keys()", repr([key for key in value if f"{path}.{key}" not in ignored])
        elif not members:
            yield path, f"an empty {type(value).__name__}"


def _is_array(value: Any) -> bool:
    return not isinstance(value, Mapping) and (hasattr(value, "__array__") or hasattr(value, "__array_interface__"))


def _members(value: Any, path: str) -> dict[str, Any]:
    if _is_array(value):
        value = np.ravel(value).tolist()
    if isinstance(value, list | tuple | deque):
        return {f"{path}[{index}]": member for index, member in enumerate(value)}
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {f"{path}.{key}": member for key, member in value.items()}
    raise InputError(
        f"cannot compare {path}, which is a {type(value).__name__}; hand over arrays, text, numbers, and "
        "dicts, lists or dataclasses of those, or list it in `ignore`"
    )


def same(first: Any, second: Any) -> bool:
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        return (first.shape, first.dtype, first.tobytes()) == (second.shape, second.dtype, second.tobytes())
    return type(first) is type(second) and bool(first == second)


def differing(first: Leaves, second: Leaves) -> list[str]:
    return [path for path in first | second if not same(first.get(path), second.get(path))]


def describe(path: str, first: Any, second: Any, names: Sequence[str]) -> str:
    """The first place at which two parts differ. `names` is used if it fits an array's last axis."""
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        if (first.shape, first.dtype) != (second.shape, second.dtype):
            first, second = (f"{array.dtype} of shape {array.shape}" for array in (first, second))
        else:
            place = next(at for at in np.ndindex(first.shape) if first[at].tobytes() != second[at].tobytes())
            path += f"{list(place)}" if place else ""
            path += f" ({names[place[-1]]})" if first.shape[-1:] == (len(names),) else ""
            first, second = first[place], second[place]
    elif isinstance(first, str) and isinstance(second, str):
        lines = enumerate(zip_longest(first.split("\n"), second.split("\n")), 1)
        number, pair = next((number, pair) for number, pair in lines if pair[0] != pair[1])
        path += f", line {number}," if "\n" in first + second else ""
        first, second = _from_the_difference(*pair)
    first, second = ("absent" if part is None else part for part in (first, second))
    shown = [quote(part) if isinstance(part, np.ndarray) and part.ndim else part for part in (first, second)]
    return f"{path} is `{shown[0]}` in one and `{shown[1]}` in the other"


def _from_the_difference(first: str | None, second: str | None) -> list[str | None]:
    """Long lines are cut to the part around their first difference."""
    at = next((at for at, (one, two) in enumerate(zip_longest(first or "", second or "")) if one != two), 0)
    start, stop = max(0, at - 60), at + 60
    return [line and "..." * (start > 0) + line[start:stop] + "..." * (len(line) > stop) for line in (first, second)]
