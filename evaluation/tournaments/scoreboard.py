"""Wins counted in constant memory. Deals go round the bins, which are then independent units for resampling."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.evaluation.tournaments.seatings import SIDES

BINS = 1024
ASPECTS = {"overall": slice(None), **{side: slice(index, index + 1) for index, side in enumerate(SIDES)}}


class Counts(NamedTuple):
    """Each array is [bin, agent, table, side]."""

    seats: Array
    wins: Array
    host_wins: Array  # in the same seats, at the host's own table

    def of(self, agent: int, table: int | None = None) -> "Counts":
        """Totals [bin] over the sides, at one table or at all."""
        tables = slice(None) if table is None else slice(table, table + 1)
        return Counts(*(counts[:, agent, tables].sum(axis=(1, 2)) for counts in self))


class Scoreboard:
    def __init__(self, agents: int, hosts: Sequence[int]) -> None:
        self.hosts = list(hosts)
        self.deals = 0
        self._counts = np.zeros((len(Counts._fields), BINS, agents, len(hosts), len(SIDES)), np.int32)

    def add(self, numbers: Array, deceiving: Array, won: Array, left_out: Array | None = None) -> None:
        """`won` and `left_out` are [deal, agent, table, seat]. A seat is left out with the host's own game, too."""
        own = (slice(None), self.hosts, range(len(self.hosts)))
        counted = np.ones_like(won) if left_out is None else ~(left_out | left_out[own][:, None])
        sides = np.stack([~deceiving, deceiving], axis=2).astype(np.int32)[:, None]  # [deal, 1, seat, side]
        for counts, marks in zip(self._counts, (counted, counted & won, counted & won[own][:, None]), strict=True):
            np.add.at(counts, numbers % BINS, marks @ sides)
        self.deals += len(numbers)

    def counts(self, aspect: str) -> Counts:
        """Without the bins that hold nothing."""
        counts = self._counts[..., ASPECTS[aspect]]
        return Counts(*counts[:, counts[0].any(axis=(1, 2, 3))])
