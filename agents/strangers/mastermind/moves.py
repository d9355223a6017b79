"""Mastermind's moves and cards by name, and a sheet of weights for them."""

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.mastermind.config import weapons_of

PLANS = ("barricade", "search", "execute")


class Moves:
    def __init__(self, game: Game) -> None:
        self.names = game.action_names
        self.weapons = weapons_of(game.options)
        cards = list(game.layout.axes["card"])
        self.weapon_cards = [cards.index(name) for name in self.weapons]
        breakers = ["break_obstacle", *(name for name, weapon in self.weapons.items() if weapon.breaks)]
        self.breaker_cards = [cards.index(name) for name in breakers]
        self._players = game.players
        self._ids: dict[str, int | Array] = {name: action for action, name in enumerate(self.names)}

    def find(self, name: str) -> int | Array:
        """A move's id. A name with `+K` gives one for each seat, and one with `PLAN` or `WEAPON` one for each of those.

        A move that these options lack has the id after the last.
        """
        if name not in self._ids:
            seats = [f"+{seat}" for seat in range(self._players)]
            blanks = {"+K": seats, "PLAN": PLANS, "WEAPON": list(self.weapons)}
            every = [name.replace(blank, word) for blank, words in blanks.items() if blank in name for word in words]
            self._ids[name] = np.array([self.find(one) for one in every]) if every else len(self.names)
        return self._ids[name]

    def weigh(self, rows: int, weights: dict[str, float | Array]) -> Array:
        """[action, row] from weights by name. Other moves get none."""
        sheet = np.zeros((len(self.names) + 1, rows))
        for name, weight in weights.items():
            sheet[self.find(name)] = weight
        return sheet[:-1]
