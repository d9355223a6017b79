"""Which games are finished. A game's outcome is held only until the rest of its deal is in."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.runner.matches import Ended
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.structs import MAX_SEATS, NONE
from hiddenroles.evaluation.tournaments.seatings import Seatings

OUTCOME = np.dtype("<i2")  # a bit for each seat that won, and one for a replaced move
_REPLACED = 14
_PAGE = 256  # deals

assert MAX_SEATS <= _REPLACED


def outcomes_of(played: Ended) -> Array:
    won = played.games["reward"] > 0
    outcomes: Array = won @ (1 << np.arange(MAX_SEATS)) | played.replaced.astype(int) << _REPLACED
    return outcomes.astype(OUTCOME)


def was_replaced(outcomes: Array) -> Array:
    replaced: Array = outcomes >> _REPLACED == 1
    return replaced


class Visits(NamedTuple):
    """Each array is [deal, agent, table, seat]."""

    slots: Array
    won: Array
    replaced: Array  # for anyone in that game


def visits_of(seatings: Seatings, outcomes: Array, deceiving: Array) -> Visits:
    """`outcomes` is [deal, slot], and `deceiving` is [deal, seat]."""
    slots = seatings.measured(deceiving)
    each = outcomes[np.arange(len(outcomes))[:, None, None, None], slots]
    return Visits(slots, each >> np.arange(deceiving.shape[1], dtype=OUTCOME) & 1 == 1, was_replaced(each))


class Progress:
    def __init__(self, deals: int, slots: int) -> None:
        self._games, self._slots, self._page_size = deals * slots, slots, _PAGE * slots
        self._open: dict[int, Array] = {}  # by page: [deal, slot] outcomes, or NONE
        self._closed: set[int] = set()
        self.finished = 0  # games

    def add(self, indices: Array, outcomes: Array) -> Iterator[tuple[Array, Array]]:
        """Yields the deals that are now whole, and their outcomes. A game that is already in is ignored."""
        indices, first = np.unique(indices, return_index=True)
        pages = np.where(indices < self._games, indices // self._page_size, NONE)
        for page in sorted(set(np.unique(pages).tolist()) - {NONE} - self._closed):
            if page not in self._open:
                self._open[page] = np.full((_PAGE, self._slots), NONE, OUTCOME)
            held, (deals, slots) = self._open[page], np.divmod(indices % self._page_size, self._slots)
            new = (pages == page) & (held[deals, slots] == NONE)
            held[deals[new], slots[new]] = outcomes[first[new]]
            self.finished += int(new.sum())
            touched = np.unique(deals[new])
            if len(whole := touched[(held[touched] != NONE).all(axis=1)]):
                yield page * _PAGE + whole, held[whole]
                if (held != NONE).all():
                    self._closed.add(page)
                    del self._open[page]

    def missing(self, most: int) -> Iterator[Array]:
        """The indices of the games still to play, in order and at most `most` at a time."""
        for page, start in enumerate(range(0, self._games, self._page_size)):
            if page not in self._closed:
                indices = np.arange(start, min(start + self._page_size, self._games))
                if page in self._open:
                    indices = indices[self._open[page].ravel()[: len(indices)] == NONE]
                yield from (indices[first : first + most] for first in range(0, len(indices), most))
