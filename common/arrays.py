"""NumPy arrays, from whatever a caller gives."""

import sys
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def plain(value: Any) -> Any:
    """`value` with NumPy's scalars and arrays as Python's own numbers and lists, also inside lists and dicts."""
    if isinstance(value, np.floating):
        return float(value)  # `item` would leave a long double as it is
    if isinstance(value, np.generic | np.ndarray) and value.dtype.kind in "biufU":
        return value.tolist()
    if type(value) in (list, tuple):
        return type(value)(map(plain, value))
    return {plain(key): plain(item) for key, item in value.items()} if type(value) is dict else value


def _without_torch(value: Any) -> Any:
    """NumPy cannot read a tensor that has gradients, is on a GPU, or is a bfloat16."""
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(value, torch.Tensor):
        return (value.double() if value.is_floating_point() else value).numpy(force=True)
    return list(map(_without_torch, value)) if isinstance(value, list | tuple) else value


def as_array(value: object) -> np.ndarray[Any, Any]:
    """What cannot be an array becomes one of objects, for the caller to refuse by its type."""
    try:
        try:
            return np.asarray(value)
        except (TypeError, RuntimeError):
            return np.asarray(_without_torch(value))
    except (TypeError, ValueError, OverflowError, MemoryError, RuntimeError):  # the last is torch's
        return np.asarray(None)


def plain_array(array: Array, dtype: type) -> Array:
    """Contiguous, aligned and writable, as compiled code takes it. Many times quicker than `np.require`."""
    return array if array.dtype == dtype and array.flags.carray else array.astype(dtype, "C")
