"""The compiled loops that run any game's rules over rows of games.

They are serial and release the GIL, so callers may share the rows among threads. `prange` would load OpenMP,
which does not survive a fork.
"""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import fill
from hiddenroles.envs.core.events import Log
from hiddenroles.envs.core.feature_writer import FeatureWriter
from hiddenroles.envs.core.layout import MASK, OBSERVATION
from hiddenroles.envs.core.random_streams import ILLEGAL, branch, uniform
from hiddenroles.envs.core.structs import MAX_PLACES, MAX_SEATS, NONE, GameConfig, GameState, Outcome
from hiddenroles.envs.engine.jit.compiled import Kernel, inlined
from hiddenroles.envs.engine.jit.intrinsics import copy_bytes, prefetch, prefetch_row
from hiddenroles.envs.engine.jit.linking import link
from hiddenroles.envs.engine.threads import next_rows

REFUSED = -2  # from `move`, in place of the next seat
_BURST = 640  # bytes: a core stalls if it is asked to prefetch more at once


class Rules(NamedTuple):
    """All that the loops need from a game."""

    state: np.dtype[Any]
    start: Callable[[Any, Any, Log], None]  # (zeroed game, config, log)
    legal_moves: Callable[[Any, Any, Array], None]  # (game, config, zeroed mask)
    play: Callable[[Any, Any, Log, int], None]  # (game, config, log, legal action)
    write_features: Callable[[Any, Any, int, FeatureWriter], None]  # (game, config, observer, writer)


_RULES: dict[Any, Rules] = {}  # by the state's NumPy type and by its Numba type


def _chosen_by_state(name: str) -> Callable[..., None]:
    """A function that stands for the rule `name` of whichever game its first argument belongs to."""

    def interpreted(game: GameState, *arguments: Any) -> None:
        getattr(_RULES[game.dtype], name)(game, *arguments)

    link(interpreted, lambda state: getattr(_RULES[state], name), inline=False)
    return interpreted


_start, _legal_moves, _play, _write_features = map(_chosen_by_state, Rules._fields[1:])


@inlined
def _count_legal(legal: Array) -> int:
    return int(legal.sum())


@inlined
def _nth_legal(legal: Array, skip: int) -> int:
    for action in range(len(legal)):
        if legal[action]:
            if skip == 0:
                return action
            skip -= 1
    return NONE


@inlined
def _is_legal(legal: Array, action: int) -> bool:
    return 0 <= action < len(legal) and legal[action] != 0


@inlined
def _random_legal(game: GameState, legal: Array) -> int:
    return _nth_legal(legal, int(uniform(game.key, ILLEGAL, game.moves) * _count_legal(legal)))


@inlined
def _proceed(game: GameState, config: GameConfig, log: Log, legal: Array, action: int, skip_forced: bool) -> None:
    """Play `action`, if there is one, and leave the next legal moves in `legal`."""
    while True:
        if action != NONE:
            _play(game, config, log, action)
            game.moves += 1
        fill(legal, 0, len(legal), 0)
        if game.seat == NONE:
            return
        _legal_moves(game, config, legal)
        if not skip_forced or _count_legal(legal) != 1:
            return
        action = _nth_legal(legal, 0)


@inlined
def _deal(games: Array, row: int, config: GameConfig, log: Log, key: np.uint64, number: int) -> None:
    raw = games[row : row + 1].view(np.uint8)
    fill(raw, 0, len(raw), 0)
    game = games[row]
    game.number = number
    game.key = branch(key, number)
    _start(game, config, log)


@inlined
def _write(game: GameState, config: GameConfig, seat: int, mode: int, out: Array) -> None:
    fill(out, 0, len(out), 0)
    if seat != NONE:
        _write_features(game, config, seat, FeatureWriter(out, mode))


@inlined
def _keep_outcome(game: GameState, statements: Array, rewards: Array, outcome: Outcome, kept_statements: Array) -> None:
    for seat in range(len(rewards)):
        rewards[seat] = game.reward[seat]
    outcome.number = game.number
    outcome.ending = game.ending
    outcome.statements = game.statements
    for seat in range(MAX_SEATS):
        outcome.reward[seat] = game.reward[seat]
    for place in range(MAX_PLACES):
        outcome.dealt[place] = game.dealt[place]
        outcome.role[place] = game.role[place]
    for index in range(game.statements):
        kept_statements[index] = statements[index]


@inlined
def _prefetch_bytes(flat: Array, first: int, start: int, stop: int) -> None:
    for index in range(first + start, first + stop, 64):
        prefetch(flat, index)


def deal(
    games: Array, configs: Array, events: Array, statements: Array, rows: Array, key: np.uint64, numbers: Array
) -> None:
    """Follow it with a move of NONE. Kept apart so that the rules of play are compiled into one kernel less."""
    for index, row in enumerate(rows):
        _deal(games, row, configs[0], Log(events[row], statements[row]), key, numbers[index])


def move(
    games: Array,
    configs: Array,
    legal: Array,
    events: Array,
    statements: Array,
    rows: Array,
    actions: Array,
    skip: bool,
) -> int:
    """Returns the last row's next seat, or REFUSED on reaching an illegal action. NONE only finds the legal moves.

    With `skip`, forced moves are played at once.
    """
    seat = NONE
    for index, row in enumerate(rows):
        if actions[index] != NONE and not _is_legal(legal[row], actions[index]):
            return REFUSED
        _proceed(games[row], configs[0], Log(events[row], statements[row]), legal[row], actions[index], skip)
        seat = games[row].seat
    return seat


def write(games: Array, configs: Array, rows: Array, seats: Array, mode: int, out: Array) -> None:
    for index, row in enumerate(rows):
        prefetch(games, rows[min(index + 1, len(rows) - 1)])
        _write(games[row], configs[0], seats[index], mode, out[index])


def observe_one(games: Array, configs: Array, legal: Array, public: Array, seat: int, rows: Array, row: int) -> None:
    """Fill a zeroed row with the first game's observation, observation mask and action mask, end to end."""
    features, out = len(public), rows[row]
    mask = out[features:]
    _write_features(games[0], configs[0], seat, FeatureWriter(out[:features], OBSERVATION))
    _write_features(games[0], configs[0], seat, FeatureWriter(mask[:features], MASK))
    for index in range(features):
        mask[index] = public[index] | (mask[index] != 0)
    if games[0].seat == seat:
        copy_bytes(mask, features, legal[0], 0, legal.shape[1])


def advance(
    games: Array,  # [row]
    configs: Array,  # [1]
    legal: Array,  # [row, action]
    events: Array,  # [row, 0]
    statements: Array,  # [row, statement]
    key: np.uint64,
    restart: bool,
    skip_forced: bool,
    observation: Array,  # [row, feature]
    action_mask: Array,  # [row, action]
    seats: Array,  # [row]
    done: Array,  # [row]
    outcomes: Array,  # [row]
    kept_statements: Array,  # [row, statement]
    actions: Array,  # [row]
    rewards: Array,  # [row, seat]
    slices: Array,
    thread: int,
) -> None:
    """A batch's whole step in one pass, while each game is in the cache. An action of NONE only observes.

    `rewards` and `done` come zeroed. `slices` and `thread` come from a `RowThreads`. The next row is prefetched a
    little at a time, between the parts of this row's work.
    """
    config, raw, size, width = configs[0], games.view(np.int8), games.itemsize, observation.shape[1]
    while True:
        low, high = next_rows(slices, thread)
        if low == high:
            return
        for row in range(low, high):
            _prefetch_bytes(raw, (row + 1) * size, 0, min(_BURST, size))
            prefetch_row(legal, row + 1)
            game, log, mask, action = games[row], Log(events[row], statements[row]), legal[row], actions[row]
            while game.seat != NONE:
                _proceed(game, config, log, mask, action, skip_forced)
                if game.seat != NONE:
                    break
                done[row] = True
                _keep_outcome(game, log.statements, rewards[row], outcomes[row], kept_statements[row])
                if restart:
                    _deal(games, row, config, log, key, game.number + len(games))
                    action = NONE
            seats[row] = game.seat
            _prefetch_bytes(observation[row], width, 0, min(_BURST, width))
            fill(observation[row], 0, width, 0)
            _prefetch_bytes(raw, (row + 1) * size, _BURST, min(2 * _BURST, size))
            if game.seat != NONE:
                _write_features(game, config, game.seat, FeatureWriter(observation[row], OBSERVATION))
            _prefetch_bytes(observation[row], width, _BURST, width)
            prefetch(statements, (row + 1) * statements.shape[1] + games[min(row + 1, high - 1)].statements)
            prefetch_row(action_mask, row + 1)
            copy_bytes(action_mask[row], 0, mask, 0, len(mask))


def first_illegal(legal: Array, rows: Array, actions: Array) -> int:
    for row in rows:
        if not _is_legal(legal[row], actions[row]):
            return int(row)
    return NONE


def replace_illegal(games: Array, legal: Array, actions: Array, replaced: Array) -> None:
    for row in range(len(games)):
        replaced[row] = games[row].seat != NONE and not _is_legal(legal[row], actions[row])
        if replaced[row]:
            actions[row] = _random_legal(games[row], legal[row])


class Kernels:
    """The loops above for one game. Each compiles when it is first called."""

    def __init__(self, title: str, rules: Rules) -> None:
        if _RULES.get(rules.state, rules).play.__module__ != rules.play.__module__:
            raise TypeError(f"{title} has the same state struct as another game, so add or rename one of its fields")
        _RULES[rules.state] = _RULES[numba.from_dtype(rules.state)] = rules
        sources = [Path(inspect.getfile(rules.play)).parent]
        self.deal = Kernel(deal, title, sources)
        self.move = Kernel(move, title, sources)
        self.write = Kernel(write, title, sources)
        self.observe_one = Kernel(observe_one, title, sources)
        self.advance = Kernel(advance, title, sources)
        self.first_illegal = Kernel(first_illegal, title, sources)
        self.replace_illegal = Kernel(replace_illegal, title, sources)
