"""One Night as a tree of positions that never change, for code that copies and revisits states all the time."""

import functools
from collections import Counter
from typing import Any, Self

import numpy as np

from hiddenroles.common.errors import IllegalMoveError
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import ALL_SEEING, Tables


class Position:
    """`history` is a role for each place in turn, unless the deal is fixed, and then the actions."""

    def __init__(self, game: Game, history: tuple[int, ...], tables: Tables | None) -> None:
        self.game, self.history, self.tables = game, history, tables
        self.seat = int(tables.seats[0]) if tables else NONE
        self.legal: list[int] = tables.legal[0].nonzero()[0].tolist() if tables else []
        self._stories: dict[str, str] = {}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return position_after, (self.game, self.history)

    @functools.cached_property
    def draws(self) -> dict[int, float]:
        """During the deal, the chance of each role for the next place."""
        left = Counter(self.game.config.cards[: _places(self.game)].tolist()) - Counter(self.history)
        return {} if self.tables else {role: left[role] / left.total() for role in sorted(left)}

    @functools.cached_property
    def rewards(self) -> list[float]:
        players = self.game.players
        return self.tables.games["reward"][0, :players].astype(float).tolist() if self.tables else [0.0] * players

    def story(self, viewer: str) -> str:
        """The viewer's events, one to a line."""
        if self.tables is None:
            return " ".join([viewer, *(self.game.roles[role] for role in self.history if viewer == ALL_SEEING)])
        if viewer not in self._stories:
            events = (" ".join(map(str, event.values())) for event in self.tables.view(0, viewer)[1:])
            self._stories[viewer] = "\n".join([viewer, *events])
        return self._stories[viewer]


def _places(game: Game) -> int:
    return int(game.players + game.config.spares)


def _started(game: Game, deal: tuple[int, ...]) -> Tables:
    tables = Tables(game, 1, logged=True)
    tables.start(tables.rows, 0, tables.rows, game.staged([game.roles[role] for role in deal]) if deal else None)
    return tables


@functools.lru_cache(maxsize=32_768)
def position_after(game: Game, history: tuple[int, ...]) -> Position:
    if not history:
        return Position(game, history, None if game.config.shuffled else _started(game, ()))
    before, action = position_after(game, history[:-1]), history[-1]
    if before.tables is None:
        if action not in before.draws:
            raise IllegalMoveError(f"the deck has no card {action} left to deal")
        return Position(game, history, _started(game, history) if len(history) == _places(game) else None)
    if action not in before.legal:
        raise before.tables.refusal(0, action) if before.legal else IllegalMoveError("the game is over")
    tables = Tables(game, 0, logged=True)
    for name in ("rows", "games", "legal", "events", "statements"):
        setattr(tables, name, getattr(before.tables, name).take(before.tables.rows, axis=0))
    tables.move(tables.rows, np.array([action]))
    return Position(game, history, tables)
