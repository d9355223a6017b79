"""Playing the same deals with an agent in each seat, and without it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.runner.loop import concurrencies
from hiddenroles.agents.runner.matches import play_listed, whole_deals
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.runner.wrapped import WrappedEnvs
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation.sides import dealt_sides, sides_of

SEAT_MODES = ("one", "team")
_DEALS_AT_ONCE = 1024
_LOGGED_DEALS_AT_ONCE = 8  # agents that read views are slow, so progress should show sooner


class Outcomes(NamedTuple):
    """Each array is [deals, seats]: how the game went in which that seat was being measured."""

    won: Array
    rewards: Array
    endings: Array


class Duplicates(NamedTuple):
    dealt: Array  # [deals, seats] roles
    agent: Outcomes
    baseline: Outcomes
    untouched: Array  # [deals, seats] no move was replaced in that seat's game, nor in the baseline
    replaced_games: int
    records: list[str]


def blocks_of(deals: int, agents: list[Seated]) -> Iterator[Array]:
    block = _LOGGED_DEALS_AT_ONCE if any(agent.reads_views for agent in agents) else _DEALS_AT_ONCE
    block = max([block, *(2 * calls for calls in concurrencies(agents))])
    return (np.arange(first, min(first + block, deals)) for first in range(0, deals, block))


def _groups(sides: Array, seats: str) -> Array:
    """[deal, seat] The agent takes each group of seats in turn: a single seat, or a dealt side. They count from 1."""
    groups: Array = sides if seats == "team" else np.broadcast_to(np.arange(sides.shape[1]), sides.shape)
    return groups + 1


def play_duplicates(
    played: Game | WrappedEnvs, agent: Seated, opponent: Seated, seed: int, seats: str, recorded: bool, numbers: Array
) -> Iterator[Duplicates]:
    """Deals as they are finished. Slot 0 of a deal is the opponents' own game, and the others are the groups'."""
    game = played if isinstance(played, Game) else played.game
    groups = _groups(dealt_sides(game, seed, numbers), seats)
    taken = groups[:, None, :] == np.arange(groups.max() + 1)[:, None]  # [deal, slot, seat]
    needed = taken.any(axis=2)
    needed[:, 0] = True
    places = np.flatnonzero(needed)
    listed = [opponent, agent], seed, numbers[places // needed.shape[1]], taken[needed].astype(int)
    returns = np.zeros((len(places), game.players))
    stream = play_listed(game, *listed, recorded) if isinstance(played, Game) else played.play(*listed, returns)
    seat = np.arange(game.players)
    for games, replaced, records in whole_deals(game, needed, (p._replace(places=places[p.places]) for p in stream)):
        dealt, deal = games["dealt"][:, 0, : game.players].copy(), np.arange(len(games))[:, None]
        slots = _groups(sides_of(game, dealt), seats)
        order = np.searchsorted(numbers, games["number"][:, 0])[:, None]
        if (slots != groups[order, seat]).any():
            raise InputError('an environment that places the cards itself cannot be used with seats="team"')
        outcomes = []
        for slot in (slots, 0 * slots):
            rewards = by_rules = games["reward"][deal, slot, seat]
            if isinstance(played, WrappedEnvs):
                rewards = returns[np.searchsorted(places, order * needed.shape[1] + slot), seat]
            outcomes.append(Outcomes(by_rules > 0, rewards, games["ending"][deal, slot]))
        measured, baseline = outcomes
        untouched = ~(replaced[deal, slots] | replaced[:, :1])
        yield Duplicates(dealt, measured, baseline, untouched, int(replaced.sum()), records)
