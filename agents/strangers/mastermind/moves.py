"""Mastermind's moves and cards by name."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.strangers.policy import Choice
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.mastermind.config import weapons_of

PLANS = ("barricade", "search", "execute")

Weights = Mapping[str, float | Array]


class _Sheet(NamedTuple):
    lines: list[slice]  # [name] its moves
    kept: Array  # the lines whose moves exist
    actions: Array  # and their ids


class Moves:
    def __init__(self, game: Game) -> None:
        self.weapons = weapons_of(game.options)
        cards = list(game.layout.axes["card"])
        self.weapon_cards = [cards.index(name) for name in self.weapons]
        breakers = ["break_obstacle", *(name for name, weapon in self.weapons.items() if weapon.breaks)]
        self.breaker_cards = [cards.index(name) for name in breakers]
        seats = [f"+{seat}" for seat in range(game.players)]
        self._blanks = {"+K": seats, "PLAN": list(PLANS), "WEAPON": list(self.weapons)}
        self._ids = {name: action for action, name in enumerate(game.action_names)}
        self._sheets: dict[tuple[str, ...], _Sheet] = {}

    def _sheet(self, names: tuple[str, ...]) -> _Sheet:
        moves: list[str] = []
        lines = []
        for name in names:
            filled = [
                name.replace(blank, word) for blank, words in self._blanks.items() if blank in name for word in words
            ]
            lines.append(slice(len(moves), len(moves) + (len(filled) or 1)))
            moves += filled or [name]
        kept = [line for line, move in enumerate(moves) if move in self._ids]
        return _Sheet(lines, np.array(kept, int), np.array([self._ids[moves[line]] for line in kept], int))

    def weigh(self, rows: int, weights: Weights) -> Choice:
        """A name with `+K` stands for a move at each seat, and one with `PLAN` or `WEAPON` for one with each of those.

        Moves that these options lack are left out.
        """
        if (names := tuple(weights)) not in self._sheets:
            self._sheets[names] = self._sheet(names)
        lines, kept, actions = self._sheets[names]
        values = np.empty((lines[-1].stop, rows))
        for line, weight in zip(lines, weights.values(), strict=True):
            values[line] = weight
        return Choice(actions, values[kept])
