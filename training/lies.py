"""How often a bot lies, by the side that it believes it is on."""

import numpy as np

from hiddenroles.agents.seating import Seated, play_out
from hiddenroles.envs.game import Game
from hiddenroles.envs.log import LIE
from hiddenroles.envs.records import Array
from hiddenroles.envs.tables import Tables
from hiddenroles.evaluation.intervals import Estimate, Tally


def side_names(game: Game) -> list[str]:
    return list(dict.fromkeys(game.sides.values()))


def believed_sides(game: Game, games: Array) -> Array:
    """[game, seat] an index into `side_names`."""
    sides: Array = np.array([side_names(game).index(side) for side in game.sides.values()])[game.believed_roles(games)]
    return sides


def lie_rates(game: Game, bot: Seated, opponent: Seated, seed: int, games: int) -> dict[str, Estimate]:
    """The share of its statements that are lies, from one seat among opponents. Silent sides are left out."""
    tables = Tables(game, games, logged=opponent.reads_views, skip_forced=True)
    tables.start(tables.rows, seed, tables.rows)
    seats = tables.rows % game.players
    play_out(tables, [opponent, bot], (np.arange(game.players) == seats[:, None]).astype(int))
    spoken = np.arange(game.max_statements) < tables.games["statements"][:, None]
    own = spoken & (tables.statements["speaker"] == seats[:, None])
    sides = believed_sides(game, tables.games)[tables.rows, seats]
    rates = {}
    for number, side in enumerate(side_names(game)):
        tally = Tally()
        tally.add(tables.statements["label"] == LIE, own & (sides == number)[:, None])
        if tally.seats:
            rates[side] = tally.rate()
    return rates
