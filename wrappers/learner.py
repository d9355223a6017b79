"""Tables at which one seat learns and an agent plays all the others."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hiddenroles.agents.lookup import Loaded
from hiddenroles.agents.opponents import Opponents, as_one_agent
from hiddenroles.agents.runner.loop import CALLER, Runner, play_games
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_choice, check_whole
from hiddenroles.common.errors import IllegalMoveError
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import OBSERVATION
from hiddenroles.envs.core.random_streams import FIRST_TRAINING_GAME, SEATING, check_seed, draw_each
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.batch import checked_actions
from hiddenroles.envs.engine.tables import PUBLIC, Tables
from hiddenroles.envs.rendering.renderer import Renderer

_MASKS = (
    "The likely cause is a policy that was not given action_masks(). With SB3, use MaskablePPO, "
    "predict(observation, action_masks=...), and evaluate_policy and MaskableEvalCallback from "
    "sb3_contrib.common.maskable, since SB3's own ignore masks"
)


def with_cure(refusal: IllegalMoveError) -> IllegalMoveError:
    return IllegalMoveError(f"{refusal}. {_MASKS}")


def seat_number(game: Game, seat: object) -> int:
    if isinstance(seat, str):
        return game.agents.index(check_choice("seat", seat, game.agents))
    return check_whole("seat", seat, 0, game.players - 1)


def _fixed_seat(game: Game, seat: int | str | None) -> int | None:
    if seat is None or (isinstance(seat, str) and check_choice("seat", seat, ("random", *game.agents)) == "random"):
        return None
    return seat_number(game, seat)


class LearnerTables:
    """Between calls, each row is over or waits for a real choice by its learner.

    Every game gives every seat at least one such choice, so a new game is never already over.
    """

    def __init__(self, game: Game, size: int, against: Opponents, seat: int | str | None, *, logged: bool) -> None:
        self._fixed_seat = _fixed_seat(game, seat)
        self._opponents = Seated(as_one_agent(against), game)
        self.use(Tables(game, size, logged=logged or self._opponents.reads_views, skip_forced=True))

    def use(self, tables: Tables) -> None:
        """Move to other tables, which must skip forced moves. The opponents stay loaded."""
        self.tables = tables
        self._runner = Runner(tables, [self._opponents])
        self.learner = np.zeros(len(tables.rows), np.int64)  # [row] its seat
        self.last_actions = np.full(len(tables.rows), NONE)  # [row] as given to `move`
        self.seated = False  # whether any game has started

    def deal(
        self, rows: Array, seed: int, numbers: Array, configs: Array | None = None, seats: Array | None = None
    ) -> None:
        """Start new games, and play up to the learner's first choice."""
        self._runner.start(rows, seed, numbers, configs)
        self.seated, players = True, self.tables.game.players
        drawn = draw_each(self.tables.games["key"][rows], SEATING, players) if seats is None else seats
        self.learner[rows] = drawn if self._fixed_seat is None else self._fixed_seat
        self._runner.seating[rows] = np.where(np.arange(players) == self.learner[rows, None], CALLER, 0)
        self._runner.play(rows)

    def baseline(self, seed: int) -> Array | None:
        """[row] the opponents' own reward in the learner's seat, or None if that would be paid for."""
        if self._opponents.clients:
            return None
        alone = Seated(Loaded(self._opponents.agent, self._opponents.name), self.tables.game)  # with players of its own
        played = play_games(self.tables.game, [alone], seed, self.tables.games["number"].copy())
        rewards: Array = played.games["reward"][self.tables.rows, self.learner]
        return rewards

    def check_waiting(self, rows: Array) -> None:
        """Call before judging actions. A row does not wait if it is new, is over, or its opponent has raised."""
        if not self.seated or (self.tables.seats[rows] != self.learner[rows]).any():
            raise RuntimeError("no game is waiting for the learner's move; call reset()")

    def move(self, rows: Array, actions: Array) -> None:
        """Play the learners' legal `actions[row]`, and the opponents' answers."""
        self.last_actions = actions
        self.tables.move(rows, actions[rows])
        self._runner.play(rows)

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


class LearnerBatch(LearnerTables):
    """Rows that take a seed's training games in turn, as they start."""

    def __init__(
        self,
        game: Game,
        size: int,
        against: Opponents,
        seat: int | str | None,
        seed: int,
        render_mode: str | None = None,
        viewer: str = PUBLIC,
        language: str = "en",
    ) -> None:
        shown = render_mode is not None
        self._renderers = [Renderer(game, render_mode, viewer, language) for _ in range(size if shown else 1)]
        self._render_mode = render_mode
        super().__init__(game, size, against, seat, logged=shown)
        self.reseed(seed)

    def reseed(self, seed: int) -> None:
        """Games in progress go on, and the next to start is the seed's first."""
        self._seed, self._next_game = check_seed(seed), FIRST_TRAINING_GAME

    def start(self, rows: Array) -> None:
        first, self._next_game = self._next_game, self._next_game + len(rows)
        self.deal(rows, self._seed, first + np.arange(len(rows)))
        if self._render_mode == "human":
            for row in rows.tolist():
                self._renderers[row].restart()
            self.render(rows)

    def move(self, rows: Array, actions: Array) -> None:
        super().move(rows, actions)
        if self._render_mode == "human":
            self.render(rows)

    def checked(self, playing: Array, actions: ArrayLike) -> Array:
        """An action for every row. Raises unless those of the rows `playing` are legal."""
        try:
            return checked_actions(self.tables, playing, actions)
        except IllegalMoveError as refusal:
            raise with_cure(refusal) from None

    def render(self, rows: Array) -> list[Any]:
        if not self.seated:
            raise RuntimeError("call reset() before render()")
        if self._render_mode is None:
            return [self._renderers[0].render(self.tables)] * len(rows)  # which warns
        return [self._renderers[row].render(self.tables, row) for row in rows.tolist()]
