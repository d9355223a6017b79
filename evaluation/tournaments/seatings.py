"""The games of one deal. Each has a slot, and game `deal * slots + slot` is its index in the tournament."""

import itertools
from collections.abc import Sequence

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation.sides import dealt_sides

SIDES = ("detecting", "deceiving")  # dealt to the side that needs no lies, or to any other

_Lineup = tuple[int, ...]  # [seat] agent


def deceivers(game: Game, seed: int, numbers: Array) -> Array:
    """[deal, seat] whether the seat is dealt a deceiving role."""
    deceiving: Array = dealt_sides(game, seed, numbers) != 0
    return deceiving


class Seatings:
    """Each agent visits each host's table: in every seat in turn or, as a team, on each side in turn.

    A seating that comes up twice, as a host's visits to its own table do, is played once.
    """

    def __init__(self, players: int, agents: int, hosts: Sequence[int], seats: str) -> None:
        self.hosts = list(hosts)
        slots: dict[tuple[_Lineup, _Lineup], int] = {}  # who sits where if it detects, and if it deceives
        self._measured = np.zeros((len(SIDES), agents, len(hosts), players), np.int64)
        for guest, (table, host), seat in itertools.product(range(agents), enumerate(hosts), range(players)):
            alone = tuple(guest if other == seat else host for other in range(players))
            guests, others = (guest,) * players, (host,) * players
            for side, team in enumerate([(guests, others), (others, guests)]):
                seating = team if seats == "team" else (alone, alone)
                self._measured[side, guest, table, seat] = slots.setdefault(seating, len(slots))
        self._seatings = np.array(list(slots))  # [slot, side, seat]
        self.slots = len(slots)

    def chosen(self, slots: Array, deceiving: Array) -> Array:
        """[game, seat] the agent that sits there."""
        chosen: Array = np.where(deceiving, self._seatings[slots, 1], self._seatings[slots, 0])
        return chosen

    def measured(self, deceiving: Array) -> Array:
        """[deal, agent, table, seat] the slot in which the agent has that seat at that table."""
        slots: Array = np.where(deceiving[:, None, None, :], self._measured[1], self._measured[0])
        return slots
