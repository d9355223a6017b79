"""Which game a `reset` plays."""

import secrets
import warnings
from collections.abc import Mapping
from typing import Any

from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_whole
from hiddenroles.common.errors import InputError, quote, unknown
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.random_streams import MAX_GAME_NUMBER, check_seed

_RESET_OPTIONS = ("deal", "game")


class GameSequence:
    """A seed starts again from game 0, and no seed plays the next game. The first default is random."""

    def __init__(self) -> None:
        self.seed: int | None = None
        self._next = 0
        self._given = False  # whether the user chose the seed
        self._copied = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        """SuperSuit makes its envs by pickling one. Unless a seed was asked for, they must not share their deals."""
        vars(self).update({"_given": True} | state, _copied=True)

    def choose(self, game: Game, seed: int | None, options: Mapping[str, Any] | None) -> tuple[int, int, Array]:
        """The seed, the game's number and the configs to deal with. Bad arguments raise before anything changes."""
        if options is None:
            options = {}
        elif not isinstance(options, Mapping):
            raise InputError(f"reset options must be a dict, not {quote(options)}")
        for key in options:
            if key not in _RESET_OPTIONS and key != "options":  # PettingZoo's api_test sends "options"
                warnings.warn(f"ignoring {unknown('reset option', key, _RESET_OPTIONS)}", stacklevel=3)
        deal = options.get("deal")
        configs = game.configs if deal is None else game.staged(deal)
        number = self._next if seed is None else 0
        number = check_whole("game", options.get("game", number), 0, MAX_GAME_NUMBER)
        if seed is not None:
            self.seed, self._given = check_seed(seed), True
        elif self.seed is None or (self._copied and not self._given and "game" not in options):
            self.seed, self._copied = secrets.randbits(63), False
        self._next = number + 1
        return self.seed, number, configs
