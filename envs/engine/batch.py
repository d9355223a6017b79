"""Many games stepped by one call."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hiddenroles.common.arrays import Array, as_array
from hiddenroles.common.checks import check_choice, check_flag, check_whole
from hiddenroles.common.errors import InputError, quote
from hiddenroles.common.threads import MAX_THREADS, chosen_limit
from hiddenroles.envs.core.events import LABELS, STATEMENT
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import MASK, STATE
from hiddenroles.envs.core.random_streams import MAX_GAME_NUMBER, seed_key
from hiddenroles.envs.core.result import Finished
from hiddenroles.envs.core.structs import NONE, OUTCOME
from hiddenroles.envs.engine.tables import ON_ILLEGAL, Tables, writable
from hiddenroles.envs.engine.threads import RowThreads

MAX_BATCH_BYTES = 8 * 2**30
_HUGE_PAGE = 2 * 2**20


def largest_batch(game: Game) -> int:
    statements = 2 * game.max_statements * STATEMENT.itemsize
    buffers = len(game.layout.names) + 2 * len(game.action_names)
    return MAX_BATCH_BYTES // (game.rules.state.itemsize + OUTCOME.itemsize + statements + buffers)


def _on_huge_pages(zeros: Array) -> Array:
    """An equal array that is quicker to sweep. NumPy asks Linux for huge pages only for an array of two or more."""
    if zeros.nbytes < _HUGE_PAGE // 2:
        return zeros
    room = np.zeros(zeros.nbytes + 2 * _HUGE_PAGE, np.int8)
    return np.ndarray(zeros.shape, zeros.dtype, room.data, -room.ctypes.data % _HUGE_PAGE)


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
    """Many games, one in each of n rows, that one call steps together. Make it with a game's `batch()`.

    In each row one seat is to move. Call `observe`, choose an action for each row, and call `step`. A row that has
    finished its only game has seat -1 and arrays of zeros, and its action is ignored.

    Args:
        game: The rules and options, which a game's `batch` function supplies.
        games: A size n, or a list of game numbers. Given a size, row i plays the seed's games i, i + n, i + 2n and so
            on, and starts the next in the step that ends one. Given a list, row i plays `games[i]` once. The batch's
            arrays may take up to 8 GB.
        seed: Together with a game's number, it fixes that game's deal. The default is 0.
        threads: How many threads share each step, from 1 (the default) to 256. Results do not depend on it.
            The environment variable `HIDDENROLES_THREADS` caps it.
        skip_forced: If True, a seat that has only one legal move plays it without being asked. Who is asked then
            reveals secrets, so keep seats and step counts from agents. The default is False.
        on_illegal: With `"raise"` (the default), one illegal action raises `IllegalMoveError` and no row moves.
            `"random"` plays a random legal move instead, and flags the row in `replaced`.

    Attributes:
        feature_names: A name for each position of an observation.
        action_names: A name for each action id. Seats are counted from the mover, as in `"vote +2"`.
        replaced: A bool array [n] of the rows whose illegal action the last step replaced with a random move.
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
        tables = Tables(game, len(numbers), logged=False, skip_forced=check_flag("skip_forced", skip_forced))
        tables.games = _on_huge_pages(tables.games)
        tables.deal(tables.rows, seed, numbers)
        self._hold(tables, seed, np.ndim(games) == 0, threads, on_illegal)

    def _hold(self, tables: Tables, seed: int, restart: bool, threads: int, on_illegal: str) -> None:
        game, size = tables.game, len(tables.rows)
        self._game, self._tables, self._key, self._restart = game, tables, seed_key(seed), restart
        threads = check_whole("threads", threads, 1, MAX_THREADS)
        self._threads = RowThreads(size, min(threads, chosen_limit() or threads, size))
        self._replace_illegal = check_choice("on_illegal", on_illegal, ON_ILLEGAL) == "random"
        self._observation = _on_huge_pages(np.zeros((size, len(game.layout.names)), np.int8))
        self._action_mask = np.zeros_like(self._tables.legal)
        self._seat = np.zeros(size, np.int64)
        self._done = np.zeros(size, np.bool_)
        self._outcomes = np.zeros(size, OUTCOME)
        self._statements = np.zeros_like(self._tables.statements)
        self.feature_names = list(game.layout.names)
        self.action_names = list(game.action_names)
        self.replaced = np.zeros(size, np.bool_)
        self._advance(np.full(size, NONE))

    def __len__(self) -> int:
        """Return n, the number of rows."""
        return len(self._seat)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name != "_kernel"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(writable(state))
        self._outcomes = self._outcomes.view(OUTCOME)
        self._statements = self._statements.view(STATEMENT)

    @property
    def options(self) -> dict[str, Any]:
        """Return the game's options as a dict, with the defaults filled in."""
        return self._game.options

    @property
    def numbers(self) -> Array:
        """Return a new array [n] with the number of the game that each row is playing."""
        return self._tables.games["number"].copy()

    def observe(self) -> tuple[Array, Array, Array]:
        """Return what the seat to move knows in each row.

        Returns:
            The int8 observations [n, features], the int8 action masks [n, actions], and the number of each seat to move
            [n]. The next step overwrites these arrays, so copy what you want to keep.
        """
        # Views, so that a caller who reshapes or resizes one cannot change what compiled code writes to.
        return self._observation.view(), self._action_mask.view(), self._seat.view()

    def state(self) -> Array:
        """Return the true states, secrets included: a new int8 array [n, features], laid out like the observations."""
        return self._tables.features(self._tables.rows, self._tables.seats.copy(), STATE)

    def observation_mask(self) -> Array:
        """Return a new int8 array [n, features] that is 1 where the seat to move knows the state's value."""
        return self._tables.features(self._tables.rows, self._tables.seats.copy(), MASK)

    def step(self, actions: ArrayLike) -> tuple[Array, Array]:
        """Play one move in every row.

        Args:
            actions: An integer array [n] with an action id for each row.

        Returns:
            Two new arrays: the float32 rewards [n, players], which are 0 except in games that this step ended, and the
            bool flags [n] of those games.

        Raises:
            IllegalMoveError: An action is illegal while `on_illegal` is `"raise"`. No row has moved.
        """
        tables = self._tables
        if self._replace_illegal:
            chosen = _as_actions(actions, len(self))
            self.replaced = tables.replace_illegal(chosen)
        else:
            playing = tables.rows if self._restart else np.flatnonzero(tables.seats != NONE)
            chosen = checked_actions(tables, playing, actions)
        return self._advance(chosen), self._done.copy()

    def finished(self) -> Finished:
        """Return the endings, roles and statements of the games that the last step ended, as a `Finished`."""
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
