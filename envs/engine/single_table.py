"""One game in progress, reached with as little Python as can be: the hot path of the AEC env."""

from collections.abc import Iterator

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.random_streams import seed_key
from hiddenroles.envs.engine.tables import Tables

_BLOCK = 32  # observations allocated at once


class SingleTable:
    """Row 0 of `tables`, with the kernels bound to its arrays."""

    def __init__(self, tables: Tables, with_mask: bool) -> None:
        self._tables, self._with_mask = tables, with_mask
        game, kernels = tables.game, tables.game.kernels()
        games, logs = tables.games, (tables.events, tables.statements)
        self._number, actions = np.zeros(1, np.int64), np.zeros(1, np.int64)
        self._deal = kernels.deal.bind((games,), (game.configs, *logs, tables.rows, seed_key(0), self._number))
        self._see = kernels.observe_one.bind(
            (games, game.configs, tables.legal, game.layout.public),
            (0, np.empty((0, 0), np.int8), 0),
        )
        self.action = actions.data  # set its one element, and then call `move`
        self.move = kernels.move.bind((games, game.configs, tables.legal, *logs, tables.rows, actions, False))
        self.rewards = games["reward"][0]
        self.observations = {agent: self._observations(seat) for seat, agent in enumerate(game.agents)}

    def __reduce__(self) -> tuple[type, tuple[Tables, bool]]:
        return SingleTable, (self._tables, self._with_mask)

    def deal(self, seed: int, number: int, configs: Array) -> None:
        """Follow it with a move of NONE."""
        tables = self._tables
        self._number[0] = number
        self._deal(configs, tables.events, tables.statements, tables.rows, seed_key(seed), self._number)

    def _observations(self, seat: int) -> Iterator[dict[str, Array]]:
        """Each is new, and shows the game as it is when asked for. No two seats share a block of memory."""
        see, features, actions = self._see, len(self._tables.game.layout.names), self._tables.legal.shape[1]
        while True:
            block = np.zeros((_BLOCK, 2 * features + actions), np.int8)
            parts = block[:, :features], block[:, features:-actions], block[:, -actions:]
            for row, observation, known, legal in zip(range(_BLOCK), *parts, strict=True):
                see(seat, block, row)
                if self._with_mask:
                    yield {"observation": observation, "observation_mask": known, "action_mask": legal}
                else:
                    yield {"observation": observation, "action_mask": legal}
