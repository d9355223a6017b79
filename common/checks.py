"""Checks on a caller's arguments. Each returns the value in its plain type, or raises `InputError`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from hiddenroles.common.arrays import plain
from hiddenroles.common.errors import InputError, quote, unknown


def _scalar(value: object) -> object:
    """A NumPy scalar, or an array with no axes, as Python's own. Compared as a float16, a limit would overflow."""
    return plain(value) if isinstance(value, np.generic | np.ndarray) and value.ndim == 0 else value


def check_whole(name: str, value: object, low: int, high: int) -> int:
    value = value if type(value) is int else _scalar(value)
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {quote(value)}")
    return int(value)


def check_number(name: str, value: object, low: float, high: float) -> float:
    value = _scalar(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise InputError(f"{name} must be a number from {low} to {high}, not {quote(value)}")
    return float(value)


def check_flag(name: str, value: object) -> bool:
    if not isinstance(_scalar(value), bool):
        raise InputError(f"{name} must be true or false, not {quote(value)}")
    return bool(value)


def check_path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike) or "\0" in os.fsdecode(value):
        raise InputError(f"{name} must be a path, not {quote(value)}")
    return Path(os.fsdecode(value))


def optional_path(name: str, value: object) -> Path | None:
    return None if value is None else check_path(name, value)


def check_sweep(value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
        raise InputError(f'sweep must be like {{"players": [4, 5]}}, not {quote(value)}')
    return {key: plain(values) for key, values in value.items()}


def check_choice(name: str, value: object, allowed: Iterable[str]) -> str:
    names = list(allowed)
    if not isinstance(value, str) or value not in names:
        raise unknown(name, value, names)
    return str(value)


def check_names(name: str, value: object, noun: str, allowed: Sequence[str], longest: int) -> list[str]:
    """A list of roles or cards."""
    if not (isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 1)):
        raise InputError(f"{name} must be a list of {noun} names, not {quote(value)}")
    if len(value) > longest:
        raise InputError(f"{name} has {len(value)} {noun}s; the most is {longest}")
    return [check_choice(f"{noun} in {name}:", item, allowed) for item in value]
