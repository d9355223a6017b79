"""Tables at which one seat learns and an agent plays all the others."""

import numpy as np

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.seating import Seated
from hiddenroles.envs.game import Game
from hiddenroles.envs.layout import OBSERVATION
from hiddenroles.envs.options import check_choice, check_whole
from hiddenroles.envs.records import NONE, Array
from hiddenroles.envs.streams import SEATING, draw_each
from hiddenroles.envs.tables import Tables


def _fixed_seat(game: Game, seat: int | str | None) -> int | None:
    if seat is None or seat == "random":
        return None
    if isinstance(seat, str):
        return game.agents.index(check_choice("seat", seat, ("random", *game.agents)))
    return check_whole("seat", seat, 0, game.players - 1)


class LearnerTables:
    """Between calls, each row is over or waits for a real choice by its learner.

    Every game gives every seat at least one such choice, so a new game is never already over.
    """

    def __init__(self, game: Game, size: int, against: AgentSpec, seat: int | str | None, *, logged: bool) -> None:
        self._fixed_seat = _fixed_seat(game, seat)
        self._opponents = Seated(against, game)
        self.tables = Tables(game, size, logged=logged or self._opponents.reads_views, skip_forced=True)
        self.learner = np.zeros(size, np.int64)  # [row] its seat

    def sit_down(self, rows: Array) -> None:
        """Call after new games have started in `rows`."""
        self._opponents.forget(rows)
        if self._fixed_seat is None:
            self.learner[rows] = draw_each(self.tables.games["key"][rows], SEATING, self.tables.game.players)
        else:
            self.learner[rows] = self._fixed_seat
        self._play_opponents(rows)

    def move(self, actions: Array) -> None:
        """Play the learners' legal `actions`, and the opponents' answers."""
        if (self.tables.seats != self.learner).any():
            raise RuntimeError("no game is waiting for the learner; call reset()")
        self.tables.move(self.tables.rows, actions)
        self._play_opponents(self.tables.rows)

    def observe(self, rows: Array) -> Array:
        return self.tables.features(rows, self.learner[rows], OBSERVATION)

    def rewards(self) -> Array:
        """[row] zero until the game is over."""
        return self.tables.games["reward"][self.tables.rows, self.learner].astype(np.float32)

    def _play_opponents(self, rows: Array) -> None:
        while True:
            seats = self.tables.seats[rows]
            rows = rows[(seats != NONE) & (seats != self.learner[rows])]
            if not len(rows):
                return
            self.tables.move(rows, self._opponents.choose(self.tables, rows))
