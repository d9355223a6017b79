"""Seats and games by side. A side is an index into `side_names`, and side 0 is the one that needs no lies."""

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.tables import Tables


def side_names(game: Game) -> list[str]:
    return list(dict.fromkeys(game.sides.values()))


def sides_of(game: Game, roles: Array) -> Array:
    sides: Array = np.array([side_names(game).index(side) for side in game.sides.values()])[roles]
    return sides


def dealt_sides(game: Game, seed: int, numbers: Array) -> Array:
    """[deal, seat], which no move can change."""
    tables = Tables(game, len(numbers), logged=False)
    tables.start(tables.rows, seed, numbers)
    return sides_of(game, tables.games["dealt"][:, : game.players])


def believed_sides(game: Game, games: Array) -> Array:
    """[game, seat] the side of the role that each seat last knew itself to have."""
    return sides_of(game, game.believed_roles(games))


def victories(game: Game, games: Array) -> dict[str, Array]:
    """For each of the game's victors, whether it won [game, 1]."""
    victors = np.array(game.victors)[games["ending"]]
    return {side: (victors == side)[:, None] for side in dict.fromkeys(game.victors)}
