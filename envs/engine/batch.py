"""Many games stepped by one call."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hiddenroles.common.arrays import Array, as_array
from hiddenroles.common.checks import check_choice, check_flag, check_whole
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.core.events import LABELS, STATEMENT
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import MASK, STATE
from hiddenroles.envs.core.random_streams import MAX_GAME_NUMBER, seed_key
from hiddenroles.envs.core.result import Finished
from hiddenroles.envs.core.structs import NONE, OUTCOME
from hiddenroles.envs.engine.tables import ON_ILLEGAL, Tables, writable
from hiddenroles.envs.engine.threads import MAX_THREADS, RowThreads

MAX_BATCH_BYTES = 8 * 2**30


def largest_batch(game: Game) -> int:
    statements = 2 * game.max_statements * STATEMENT.itemsize
    buffers = len(game.layout.names) + 2 * len(game.action_names)
    return MAX_BATCH_BYTES // (game.rules.state.itemsize + OUTCOME.itemsize + statements + buffers)


def _game_numbers(games: int | Sequence[int] | Array, limit: int) -> Array:
    if isinstance(games, np.ndarray) and games.ndim == 0:
        games = games.item()
    if isinstance(games, str | bytes) or not isinstance(games, Sequence | np.ndarray):
        return np.arange(check_whole("the batch size", games, 1, limit))
    if not 1 <= len(games[: limit + 1]) <= limit:  # a range may be too long even for `len`
        raise InputError(f"the length of the list of games must be a whole number from 1 to {limit:,}")
    return np.array([check_whole("a game number", number, 0, MAX_GAME_NUMBER) for number in games])


def _as_actions(actions: ArrayLike, size: int) -> Array:
    given = as_array(actions)
    if given.shape != (size,) or given.dtype.kind not in "iu":
        raise InputError(
            f"actions must be {size} integers, one for each game, "
            f"not an array of {given.dtype} with shape {quote(given.shape)}"
        )
    return given.astype(np.int64, order="C")


def checked_actions(tables: Tables, playing: Array, actions: ArrayLike) -> Array:
    """An action for every row, as int64. Raises unless those of the rows `playing` are legal."""
    chosen = _as_actions(actions, len(tables.rows))
    row = tables.first_illegal(playing, chosen)
    if row != NONE:
        raise tables.refusal(row, int(chosen[row]), f"row {row}: ")
    return chosen


class Batch:
    """Given a size n, row i plays games i, i + n, i + 2n, ... of the seed, each restarting as it ends.

    Given a list of game numbers, row i plays `games[i]` and then stops: its seat is -1, its buffers are
    zero and its action is ignored.
    """

    def __init__(
        self,
        game: Game,
        games: int | Sequence[int] | Array,
        *,
        seed: int = 0,
        threads: int = 1,
        skip_forced: bool = False,
        on_illegal: str = "raise",
    ) -> None:
        numbers = _game_numbers(games, largest_batch(game))
        size = len(numbers)
        self._game = game
        self._key = seed_key(seed)
        self._restart = np.ndim(games) == 0
        self._threads = RowThreads(size, min(check_whole("threads", threads, 1, MAX_THREADS), size))
        self._replace_illegal = check_choice("on_illegal", on_illegal, ON_ILLEGAL) == "random"
        self._tables = Tables(game, size, logged=False, skip_forced=check_flag("skip_forced", skip_forced))
        self._observation = np.zeros((size, len(game.layout.names)), np.int8)
        self._action_mask = np.zeros_like(self._tables.legal)
        self._seat = np.zeros(size, np.int64)
        self._done = np.zeros(size, np.bool_)
        self._outcomes = np.zeros(size, OUTCOME)
        self._statements = np.zeros_like(self._tables.statements)
        self.feature_names = list(game.layout.names)
        self.action_names = list(game.action_names)
        self.replaced = np.zeros(size, np.bool_)  # [n] where the last step replaced an illegal move
        self._tables.deal(self._tables.rows, seed, numbers)
        self._advance(np.full(size, NONE))

    def __len__(self) -> int:
        return len(self._seat)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name != "_kernel"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(writable(state))
        self._outcomes = self._outcomes.view(OUTCOME)
        self._statements = self._statements.view(STATEMENT)

    @property
    def options(self) -> dict[str, Any]:
        return self._game.options

    @property
    def numbers(self) -> Array:
        """[n] the number of the game in each row."""
        return self._tables.games["number"].copy()

    def observe(self) -> tuple[Array, Array, Array]:
        """Each mover's observation, action mask and seat. The next step overwrites these arrays."""
        # Views, so that a caller who reshapes or resizes one cannot change what compiled code writes to.
        return self._observation.view(), self._action_mask.view(), self._seat.view()

    def state(self) -> Array:
        """[n, features] the whole truth, laid out from each seat to move."""
        return self._tables.features(self._tables.rows, self._tables.seats.copy(), STATE)

    def observation_mask(self) -> Array:
        """[n, features] what each seat to move knows."""
        return self._tables.features(self._tables.rows, self._tables.seats.copy(), MASK)

    def step(self, actions: ArrayLike) -> tuple[Array, Array]:
        """Play one move in every row. Returns new arrays: rewards [n, players] and done [n]."""
        tables = self._tables
        if self._replace_illegal:
            chosen = _as_actions(actions, len(self))
            self.replaced = tables.replace_illegal(chosen)
        else:
            playing = tables.rows if self._restart else np.flatnonzero(tables.seats != NONE)
            chosen = checked_actions(tables, playing, actions)
        return self._advance(chosen), self._done.copy()

    def finished(self) -> Finished:
        """The games that the last step finished."""
        game = self._game
        rows = np.flatnonzero(self._done)
        outcomes = self._outcomes[rows]
        longest = outcomes["statements"].max(initial=0)
        statements = self._statements[rows, :longest]
        spoken = np.arange(longest) < outcomes["statements"][:, None]
        return Finished(
            rows=rows,
            numbers=outcomes["number"],
            endings=np.array(game.endings)[outcomes["ending"]],
            dealt_roles=np.array(game.roles)[outcomes["dealt"][:, : game.players]],
            roles=np.array(game.roles)[outcomes["role"][:, : game.players]],
            speakers=np.where(spoken, statements["speaker"], NONE),
            statements=np.where(spoken, statements["action"], NONE),
            labels=np.where(spoken, np.array(LABELS)[statements["label"]], ""),
        )

    def _advance(self, actions: Array) -> Array:
        rewards = np.zeros((len(self), self._game.players), np.float32)
        self._done.fill(False)
        self._threads.run(functools.partial(self._kernel, actions, rewards))
        return rewards

    @functools.cached_property
    def _kernel(self) -> Callable[[Array, Array, Array, int], None]:
        tables = self._tables
        stored = tables.games, self._game.configs, tables.legal, tables.events, tables.statements
        settings = self._key, self._restart, tables.skip_forced
        written = self._observation, self._action_mask, self._seat, self._done, self._outcomes, self._statements
        like = np.empty(0, np.int64), np.empty((0, 0), np.float32), np.empty((0, 0), np.int64), 0
        return self._game.kernels().advance.bind((*stored, *settings, *written), like)
