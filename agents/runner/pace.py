"""How far some games in progress have come, so that a slow agent's first game already gives an estimate."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from hiddenroles.common.progress import Meter, is_watched
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables

_SAMPLE = 16  # games
_NEARLY = 0.95  # the most that an unfinished game counts for
_usual_moves: dict[tuple[str, int, int], float] = {}  # in the last games of this size


def _random_length(game: Game, games: int) -> float:
    """No agent is asked, since one may be slow, paid for, or counting its calls."""
    tables, generator = Tables(game, games, logged=False, skip_forced=True), np.random.default_rng(0)
    tables.start(tables.rows, 0, tables.rows)
    while len(rows := np.flatnonzero(tables.seats != NONE)):
        legal = tables.legal[rows]
        Tables.move(tables, rows, ((1 + generator.random(legal.shape, np.float32)) * legal).argmax(axis=1))
    return float(tables.games["moves"].mean())


@contextmanager
def metering(tables: Tables) -> Iterator[None]:
    """Measures the playing of games that have just been dealt, by their moves."""
    if not is_watched():
        yield
        return
    game, moves, seats = tables.game, tables.games["moves"], tables.seats
    if (size := (game.id, game.players, game.max_moves)) not in _usual_moves:
        _usual_moves[size] = _random_length(game, min(_SAMPLE, len(moves)))
    dealt = moves.copy()
    needed = np.maximum(1, _usual_moves[size] - dealt)

    def played() -> float:
        return float(np.where(seats == NONE, 1, np.minimum((moves - dealt) / needed, _NEARLY)).sum())

    with Meter(len(moves), read=played):
        yield
    _usual_moves[size] = float(moves.mean())
