"""Tables at which one seat learns and an agent plays all the others."""

import numpy as np

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_choice, check_whole
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import OBSERVATION
from hiddenroles.envs.core.random_streams import FIRST_TRAINING_GAME, SEATING, check_seed, draw_each
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables


def _fixed_seat(game: Game, seat: int | str | None) -> int | None:
    if isinstance(seat, str):
        name = check_choice("seat", seat, ("random", *game.agents))
        return None if name == "random" else game.agents.index(name)
    return None if seat is None else check_whole("seat", seat, 0, game.players - 1)


class LearnerTables:
    """Between calls, each row is over or waits for a real choice by its learner.

    Every game gives every seat at least one such choice, so a new game is never already over.
    """

    def __init__(self, game: Game, size: int, against: AgentSpec, seat: int | str | None, *, logged: bool) -> None:
        self._fixed_seat = _fixed_seat(game, seat)
        self._opponents = Seated(against, game)
        self.tables = Tables(game, size, logged=logged or self._opponents.reads_views, skip_forced=True)
        self.learner = np.zeros(size, np.int64)  # [row] its seat
        self.seated = False  # whether any game has started

    def sit_down(self, rows: Array) -> None:
        """Call after new games have started in `rows`."""
        self.seated = True
        self._opponents.forget(rows)
        if self._fixed_seat is None:
            self.learner[rows] = draw_each(self.tables.games["key"][rows], SEATING, self.tables.game.players)
        else:
            self.learner[rows] = self._fixed_seat
        self._play_opponents(rows)

    def check_waiting(self, rows: Array) -> None:
        """Call before judging actions. A row does not wait if it is new, is over, or its opponent has raised."""
        if not self.seated or (self.tables.seats[rows] != self.learner[rows]).any():
            raise RuntimeError("no game is waiting for the learner's move; call reset()")

    def move(self, rows: Array, actions: Array) -> None:
        """Play the learners' legal `actions[row]`, and the opponents' answers."""
        self.tables.move(rows, actions[rows])
        self._play_opponents(rows)

    def over(self) -> Array:
        """[row] whether its game has ended."""
        over: Array = self.tables.seats == NONE
        return over

    def masks(self) -> Array:
        return self.tables.legal.astype(bool)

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


class LearnerBatch(LearnerTables):
    """Rows that take a seed's training games in turn, as they start."""

    def __init__(self, game: Game, size: int, against: AgentSpec, seat: int | str | None, seed: int) -> None:
        super().__init__(game, size, against, seat, logged=False)
        self.reseed(seed)

    def reseed(self, seed: int) -> None:
        """Games in progress go on, and the next to start is the seed's first."""
        self._seed, self._next_game = check_seed(seed), FIRST_TRAINING_GAME

    def start(self, rows: Array) -> None:
        self.tables.start(rows, self._seed, self._next_game + np.arange(len(rows)))
        self._next_game += len(rows)
        self.sit_down(rows)
