"""What a playtest counts at one table: wins, endings, lengths and cards."""

from collections import Counter, defaultdict
from typing import Any

from hiddenroles.common.arrays import Array
from hiddenroles.common.intervals import Contrast, Tally
from hiddenroles.common.results import as_json
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation.sides import victories


def _rates(tallies: dict[str, Tally]) -> dict[str, Any]:
    return {name: as_json(tally.rate()) for name, tally in tallies.items() if tally.seats}


class Survey:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.games = self._replaced_games = 0
        self._rates: dict[str, dict[str, Tally]] = defaultdict(lambda: defaultdict(Tally))  # [table][row]
        self._after: dict[str, dict[str, Tally]] = defaultdict(lambda: defaultdict(Tally))  # [milestone][side]
        self._counts: dict[str, dict[str, Tally]] = defaultdict(lambda: defaultdict(Tally))
        self._shifts: dict[str, dict[str, Contrast]] = defaultdict(lambda: defaultdict(Contrast))  # [card][group]
        self._histograms: dict[str, Counter[int]] = defaultdict(Counter)

    def add(self, games: Array, replaced: Array) -> None:
        """`games` are finished games' states, and `replaced` marks those with a move drawn for a language model."""
        game, rates = self.game, self._rates
        self.games += len(games)
        self._replaced_games += int(replaced.sum())
        won, sides = games["reward"][:, : game.players] > 0, victories(game, games)
        for side, side_won in sides.items():
            rates["by_side"][side].add(side_won)
            rates["without_replaced"][side].add(side_won, ~replaced[:, None])
        for number, role in enumerate(game.roles):
            rates["by_role"][role].add(won, games["dealt"][:, : game.players] == number)
        for seat, agent in enumerate(game.agents):
            rates["by_seat"][agent].add(won[:, seat : seat + 1])
        for number, ending in enumerate(game.endings):
            rates["by_ending"][ending].add(games["ending"][:, None] == number)
        for milestone, happened in game.milestones(games).items():
            rates["milestones"][milestone].add(happened[:, None])
            for side, side_won in sides.items():
                self._after[milestone][side].add(side_won, happened[:, None])
        for unit, lengths in game.lengths(games).items():
            self._counts["length"][unit].add(lengths[:, None])
            self._histograms[unit].update(lengths.tolist())
        groups = game.holder_groups(games)
        for card, use in game.card_use(games).items():
            self._counts["drawn"][card].add(use.drawn[:, None])
            self._counts["used"][card].add(use.used[:, None])
            for name, seats in groups.items():
                self._shifts[card][name].add(won, seats & use.opening, seats & ~use.opening)

    def _count(self, table: str, row: str) -> dict[str, float] | None:
        return as_json(self._counts[table][row].estimate(0, None))

    def summary(self) -> dict[str, Any]:
        rates = {table: _rates(rows) for table, rows in self._rates.items()}
        return {
            "options": self.game.options,
            "games": self.games,
            **{table: rates[table] for table in ("by_side", "by_role", "by_seat", "by_ending")},
            "replaced_games": self._replaced_games,
            "without_replaced": rates["without_replaced"] if 0 < self._replaced_games < self.games else None,
            "milestones": {
                name: {"share": share, "by_side": _rates(self._after[name])}
                for name, share in rates.get("milestones", {}).items()
            },
            "length": {
                unit: {"mean": self._count("length", unit), "histogram": {str(n): counts[n] for n in sorted(counts)}}
                for unit, counts in self._histograms.items()
            },
            "cards": {
                card: {
                    "drawn": self._count("drawn", card),
                    "used": self._count("used", card),
                    "shift": {group: as_json(contrast.estimate()) for group, contrast in groups.items()},
                }
                for card, groups in self._shifts.items()
            },
        }
