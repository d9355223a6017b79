"""Lets our infos through Gymnasium's `NumpyToTorch` and `ArrayConversion`, which know only numbers."""

from typing import Any

import numpy as np
from gymnasium.error import DependencyNotInstalled

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.result import Result


def register_conversions() -> None:
    """Text and results pass unchanged, alone or in an array of objects. Gymnasium would garble or refuse them."""
    try:
        from gymnasium.wrappers.array_conversion import array_conversion
    except (ImportError, DependencyNotInstalled):  # without array-api-compat, there are no such wrappers
        return
    numeric = array_conversion.dispatch(np.ndarray)

    def convert_array(value: Array, xp: Any, device: Any = None) -> Any:
        if value.dtype != object:
            return numeric(value, xp, device)
        converted = np.empty_like(value)
        for index, item in np.ndenumerate(value):
            converted[index] = array_conversion(item, xp, device)
        return converted

    array_conversion.register(np.ndarray, convert_array)
    for kind in (str, Result):
        array_conversion.register(kind, lambda value, xp, device=None: value)
