"""Which game a `reset` plays."""

import secrets
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from hiddenroles.envs.errors import InputError, quote, unknown
from hiddenroles.envs.options import check_whole
from hiddenroles.envs.streams import MAX_GAME_NUMBER, check_seed
from hiddenroles.envs.tables import Tables

_RESET_OPTIONS = ("deal", "game")


class GameSequence:
    """A seed starts again from game 0, and no seed plays the next game. The first default is random."""

    def __init__(self) -> None:
        self.seed: int | None = None
        self._next = 0

    def start(self, tables: Tables, seed: int | None, options: Mapping[str, Any] | None) -> None:
        """Deal row 0. Bad arguments raise before anything changes."""
        if options is None:
            options = {}
        if not isinstance(options, Mapping):
            raise InputError(f"reset options must be a dict, not {quote(options)}")
        for key in options:
            if key not in _RESET_OPTIONS and key != "options":  # PettingZoo's api_test sends "options"
                warnings.warn(f"ignoring {unknown('reset option', key, _RESET_OPTIONS)}", stacklevel=3)
        deal = options.get("deal")
        configs = None if deal is None else tables.game.staged(deal)
        number = self._next if seed is None else 0
        number = check_whole("game", options.get("game", number), 0, MAX_GAME_NUMBER)
        if seed is None:
            seed = secrets.randbits(63) if self.seed is None else self.seed
        self.seed = check_seed(seed)
        self._next = number + 1
        tables.start(tables.rows, self.seed, np.array([number]), configs)
