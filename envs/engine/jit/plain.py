"""Running a kernel as plain Python, with the arithmetic of compiled code.

Compiled code widens a small integer to 64 bits before it computes with it. NumPy does not, so `int8(19) ** 2` would
overflow. Here every integer is widened as it is read from an array or a struct.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

_INT64 = np.int64(0)  # adding it widens a number several times faster than converting does
_NARROW = frozenset((np.int8, np.int16, np.int32, np.uint8, np.uint16, np.uint32))


class _Array(np.ndarray[Any, Any]):
    def __getitem__(self, index: Any) -> Any:
        value = np.ndarray.__getitem__(self, index)
        return _INT64 + value if type(value) in _NARROW else value


class _Structs(np.ndarray[Any, Any]):
    def __getitem__(self, index: Any) -> Any:
        return _read(np.ndarray.__getitem__(self, index))

    def __setitem__(self, index: Any, value: Any) -> None:
        np.ndarray.__setitem__(self, index, value._stored if type(value) is _Struct else value)


class _Struct:
    """Also several times quicker than NumPy's own access to a field by attribute."""

    def __init__(self, stored: np.void) -> None:
        vars(self).update(_stored=stored, dtype=stored.dtype)

    def __getattr__(self, name: str) -> Any:
        value = _read(np.void.__getitem__(self._stored, name))
        if type(value) in (_Array, _Structs, _Struct):  # a view, so it stays current
            vars(self)[name] = value
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        self._stored[name] = value


def _read(value: Any) -> Any:
    kind = type(value)
    if kind in _NARROW:
        return _INT64 + value
    if kind is np.ndarray:
        return value.view(_Structs if value.dtype.names else _Array)
    return _Struct(value) if kind is np.record or kind is np.void else value


def run_plain(kernel: Callable[..., Any], *arguments: Any) -> Any:
    with np.errstate(all="ignore"):  # hashes overflow on purpose
        return kernel(*map(_read, arguments))
