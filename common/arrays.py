"""NumPy arrays, from whatever a caller gives."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def as_array(value: object) -> np.ndarray[Any, Any]:
    """What cannot be an array becomes one of objects, for the caller to refuse by its type."""
    try:
        return np.asarray(value)
    except (TypeError, ValueError, OverflowError, MemoryError, RuntimeError):  # the last is torch's
        return np.asarray(None)


def plain_array(array: Array, dtype: type) -> Array:
    """Contiguous, aligned and writable, as compiled code takes it. Many times quicker than `np.require`."""
    return array if array.dtype == dtype and array.flags.carray else array.astype(dtype, "C")
