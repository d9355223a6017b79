"""From a scoreboard to standings, a cross-play matrix and paired differences, as JSON data."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

from hiddenroles.common.arrays import Array
from hiddenroles.common.intervals import Tally
from hiddenroles.common.results import as_json
from hiddenroles.evaluation.tournaments import ratings
from hiddenroles.evaluation.tournaments.scoreboard import ASPECTS, Counts, Scoreboard

_ERRORS_APART = 1.96 + 0.84  # a true difference of this many standard errors is found four times in five


def _tally(totals: Array, seats: Array) -> Tally:
    tally = Tally()
    tally.add_totals(totals, seats)
    return tally


def _scores(counts: Counts) -> dict[str, Any]:
    if not counts.seats.any():
        return {"win_rate": None, "lift": None}
    lift = _tally(counts.wins - counts.host_wins, counts.seats).estimate(-1, 1)
    return {"win_rate": as_json(_tally(counts.wins, counts.seats).rate()), "lift": as_json(lift)}


def scores(board: Scoreboard, names: Sequence[str]) -> dict[str, Any]:
    """`standings`, best first, and `cross_play`."""
    standings: list[dict[str, Any]] = [{"agent": name} for name in names]
    cross_play = {}
    for aspect in ASPECTS:
        counts = board.counts(aspect)
        for agent, rating in enumerate(ratings.rate(counts, board.hosts, ratings.RESAMPLES)):
            own = counts.of(agent)
            standings[agent][aspect] = {"rating": as_json(rating), **_scores(own), "seats": int(own.seats.sum())}
        cross_play[aspect] = {
            name: {names[host]: _scores(counts.of(agent, table)) for table, host in enumerate(board.hosts)}
            for agent, name in enumerate(names)
        }
    standings.sort(key=lambda row: -row["overall"]["lift"]["mean"] if row["overall"]["lift"] else math.inf)
    return {"standings": standings, "cross_play": cross_play}


def _rounded_up(number: float) -> int:
    """To two significant digits."""
    step = int(10 ** max(0, math.floor(math.log10(max(number, 1))) - 1))
    return max(1, math.ceil(number / step)) * step


def _fresh_variance(counts: Counts, agent: int) -> float:
    """Of its win rate, had each of its seats been in a deal of its own."""
    seats, wins = (each[:, agent].sum(axis=(0, 2)).astype(float) for each in (counts.seats, counts.wins))
    return float((wins * (1 - wins / seats)).sum() / seats.sum() ** 2)


def compare(counts: Counts, first: int, second: int, deals: int, games_a_deal: int) -> dict[str, Any] | None:
    """The first agent's win rate less the second's, in the same seats of the same deals."""
    one, other = counts.of(first), counts.of(second)
    if not one.seats.any():
        return None
    tally = _tally(one.wins - other.wins, one.seats)
    difference, variance = tally.estimate(-1, 1), tally.variance()
    told_apart = difference.low > 0 or difference.high < 0
    more = None
    if not told_apart and difference.mean and variance:
        more = _rounded_up(max(deals * (_ERRORS_APART**2 * variance / difference.mean**2 - 1), deals))
    return {
        "difference": as_json(difference),
        "told_apart": told_apart,
        "more_games": more,
        "more_games_played": more and more * games_a_deal,
        "saving": (_fresh_variance(counts, first) + _fresh_variance(counts, second)) / variance if variance else None,
    }


def pairs(
    board: Scoreboard, names: Sequence[str], order: Sequence[str], games_a_deal: int, as_teams: bool
) -> list[dict[str, Any]]:
    """Each agent in `order` against each that follows it."""
    counts = {aspect: board.counts(aspect) for aspect in ASPECTS}
    compared = []
    for first, second in itertools.combinations(order, 2):
        pair: dict[str, Any] = {"first": first, "second": second}
        for aspect in ASPECTS:
            pair[aspect] = compare(counts[aspect], names.index(first), names.index(second), board.deals, games_a_deal)
            if as_teams and pair[aspect]:  # a team's seats share a game even on fresh deals
                pair[aspect]["saving"] = None
        compared.append(pair)
    return compared
