"""Asking "what if" of the real rules: copying games and imposing moves."""

import copy

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables


def copy_rows(tables: Tables, rows: Array) -> Tables:
    """Independent games that carry on from `rows`, which may repeat."""
    copies = Tables(tables.game, 0, logged=False, skip_forced=tables.skip_forced)
    copies.rows = np.arange(len(rows))
    copies.games = tables.games.take(rows)
    copies.legal = tables.legal.take(rows, axis=0)
    copies.statements = tables.statements.take(rows, axis=0)
    copies.events = np.zeros((len(rows), tables.events.shape[1]), tables.events.dtype)
    if copies.events.size:  # most of a log is never written, and then costs no memory
        used = copies.games["events"].max()
        copies.events[:, :used] = tables.events[rows, :used]
    return copies


def copy_row(source: Tables, row: int, target: Tables, place: int) -> None:
    """Both must keep a log."""
    for name in ("games", "legal", "statements"):
        getattr(target, name)[place] = getattr(source, name)[row]
    used = source.games[row].events
    target.events[place, :used] = source.events[row, :used]


def without_log(tables: Tables) -> Tables:
    """The same games, made quick to copy and to play out."""
    quick = copy.copy(tables)
    quick.events, quick.skip_forced = np.zeros((len(tables.rows), 0), tables.events.dtype), True
    return quick


def resume(game: Game, states: Array) -> Tables:
    """Games that carry on from states in which nothing has been said yet."""
    tables = Tables(game, len(states), logged=False)
    tables.games = states
    tables.move(tables.rows, np.full(len(states), NONE))
    return tables


def impose(tables: Tables, rows: Array, actions: Array) -> None:
    """Play statements or ballots even where a ban on lies forbids them: a listener cannot tell who is bound."""
    tables.legal[rows, actions] = 1
    tables.move(rows, np.ascontiguousarray(actions, np.int64))


def has_choice(tables: Tables) -> Array:
    """[row] whether there is more than one legal move."""
    choosing: Array = tables.legal.sum(axis=1, dtype=np.int16) > 1
    return choosing
