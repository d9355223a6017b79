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
