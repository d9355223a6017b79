"""How often a bot lies, by the side that it believes it is on."""

import numpy as np

from hiddenroles.agents.runner.loop import play_games
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.arrays import Array
from hiddenroles.common.intervals import Estimate, Tally
from hiddenroles.envs.core.events import LIE
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.evaluation.sides import believed_sides, side_names


def tally_lies(tables: Tables, seats: Array, moves: Array | None = None) -> Tally:
    """Lies among the statements of `seats[game, seat]` in finished games; with `moves[action]`, among those alone."""
    said, tally = tables.statements, Tally()
    counted = np.arange(said.shape[1]) < tables.games["statements"][:, None]
    counted &= seats[tables.rows[:, None], said["speaker"]]
    tally.add(said["label"] == LIE, counted if moves is None else counted & moves[said["action"]])
    return tally


def lie_rates(game: Game, bot: Seated, opponent: Seated, seed: int, games: int) -> dict[str, Estimate]:
    """The share of its statements that are lies, from one seat among opponents. Silent sides are left out."""
    numbers = np.arange(games)
    own = np.arange(game.players) == numbers[:, None] % game.players
    tables = play_games(game, [opponent, bot], seed, numbers, own.astype(int))
    sides = believed_sides(game, tables.games)
    tallies = {side: tally_lies(tables, own & (sides == index)) for index, side in enumerate(side_names(game))}
    return {side: tally.rate() for side, tally in tallies.items() if tally.seats}
