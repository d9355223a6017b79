"""An agent's lift at one table, in two seatings that share the table's own games as their baseline."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.runner.matches import play_listed, whole_deals
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.arrays import Array
from hiddenroles.common.intervals import Estimate, Tally
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation.assessment.card import SeatingLift
from hiddenroles.evaluation.sides import side_names, sides_of


class Played(NamedTuple):
    """Deals whose games have all ended. Slot 0 is the table's own game, and slot 1 + k has the agent in seat k."""

    numbers: Array  # [deal]
    sides: Array  # [deal, seat] as dealt
    won: Array  # [deal, slot, seat]
    replaced_games: int


def slots(game: Game, all_but_one: bool) -> int:
    """The games that a deal takes."""
    return 1 + game.players + all_but_one


def _all_but_one(game: Game, numbers: Array) -> Array:
    """[deal, seat] whether the agent has it. The seat that is left to the table moves on with each deal."""
    taken: Array = np.arange(game.players) != numbers[:, None] % game.players
    return taken


def play_table(game: Game, table: Seated, agent: Seated, seed: int, numbers: Array, size: int) -> Iterator[Played]:
    """Deals as they are finished, with `size` slots each."""
    chosen = np.tile(np.eye(size, game.players, -1, int), (len(numbers), 1, 1))
    chosen[:, 1 + game.players :] = _all_but_one(game, numbers)[:, None]
    stream = play_listed(game, [table, agent], seed, numbers.repeat(size), chosen.reshape(-1, game.players))
    for games, replaced, _ in whole_deals(game, np.ones(chosen.shape[:2], bool), stream):
        if len(games):
            sides, won = sides_of(game, games["dealt"][:, 0, : game.players]), games["reward"][..., : game.players] > 0
            yield Played(games["number"][:, 0].astype(int), sides, won, int(replaced.sum()))


class _SeatingTally:
    def __init__(self, game: Game) -> None:
        self.lift, self._wins, self._baseline_wins = Tally(), Tally(), Tally()
        self._sides = {side: Tally() for side in side_names(game)}

    def add(self, won: Array, played: Played, taken: Array) -> None:
        gained = won.astype(int) - played.won[:, 0]
        self.lift.add(gained, taken)
        self._wins.add(won, taken)
        self._baseline_wins.add(played.won[:, 0], taken)
        for side, tally in enumerate(self._sides.values()):
            tally.add(gained, taken & (played.sides == side))

    def result(self) -> SeatingLift:
        by_side = {side: tally.estimate(-1, 1) for side, tally in self._sides.items() if tally.seats}
        return SeatingLift(self.lift.estimate(-1, 1), by_side, self._wins.rate(), self._baseline_wins.rate())


class TableTally:
    def __init__(self, game: Game, deals: int) -> None:
        self._game, self.one_copy, self.all_but_one = game, _SeatingTally(game), _SeatingTally(game)
        self.finished = np.zeros(deals, bool)
        self.gained = np.zeros(deals, np.int8)  # [deal] one copy's wins over the baseline's, summed over the seats
        self.replaced_games = 0

    @property
    def deals(self) -> int:
        return self.one_copy.lift.deals

    def add(self, played: Played) -> None:
        seats = np.arange(self._game.players)
        alone = played.won[:, 1 + seats, seats]
        self.one_copy.add(alone, played, np.ones(alone.shape, bool))
        if played.won.shape[1] > 1 + len(seats):
            self.all_but_one.add(played.won[:, -1], played, _all_but_one(self._game, played.numbers))
        self.finished[played.numbers] = True
        self.gained[played.numbers] = alone.sum(axis=1) - played.won[:, 0].sum(axis=1)
        self.replaced_games += played.replaced_games


def mean_lift(game: Game, tables: Sequence[TableTally]) -> Estimate | None:
    """With one copy, over the deals that all of them have finished. They share deals, so a deal is the unit."""
    if not tables or not (finished := np.all([table.finished for table in tables], axis=0)).any():
        return None
    tally, totals = Tally(), np.sum([table.gained[finished] for table in tables], axis=0)
    tally.add_totals(totals, np.full(len(totals), game.players * len(tables)))
    return tally.estimate(-1, 1)
