"""Playing the same deals with an agent in each seat, and without it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.seating import Seated, play_out
from hiddenroles.envs.game import Game
from hiddenroles.envs.records import Array
from hiddenroles.envs.tables import Tables
from hiddenroles.evaluation.matches import play_listed, whole_deals

SEATINGS = ("one", "team")
_DEALS_AT_ONCE = 1024
_LOGGED_DEALS_AT_ONCE = 8  # agents that read views are slow, so progress should show sooner


class Outcomes(NamedTuple):
    """Each array is [deals, seats]: how the game went in which that seat was being measured."""

    rewards: Array
    endings: Array


class Duplicates(NamedTuple):
    dealt: Array  # [deals, seats] roles
    agent: Outcomes
    baseline: Outcomes
    untouched: Array  # [deals, seats] no move was replaced in that seat's game, nor in the baseline
    replaced_games: int
    records: list[str]


def play_games(game: Game, agents: list[Seated], seed: int, numbers: Array, chosen: Array) -> Array:
    """The finished games' records. `chosen[game, seat]` is the index of the agent in that seat."""
    logged = any(agent.reads_views for agent in agents)
    tables = Tables(game, len(numbers), logged=logged, skip_forced=True)
    tables.start(tables.rows, seed, numbers)
    play_out(tables, agents, chosen)
    return tables.games


def blocks_of(deals: int, agents: list[Seated]) -> Iterator[Array]:
    block = _LOGGED_DEALS_AT_ONCE if any(agent.reads_views for agent in agents) else _DEALS_AT_ONCE
    block = max([block, *(2 * agent.server.settings.concurrency for agent in agents if agent.server)])
    return (np.arange(first, min(first + block, deals)) for first in range(0, deals, block))


def dealt_roles(game: Game, seed: int, numbers: Array) -> Array:
    """[deal, seat], which no move can change."""
    tables = Tables(game, len(numbers), logged=False)
    tables.start(tables.rows, seed, numbers)
    return tables.games["dealt"][:, : game.players].copy()


def _groups(game: Game, dealt: Array, seats: str) -> Array:
    """[deal, seat] The agent takes each group of seats in turn: a single seat, or a dealt side. They count from 1."""
    side_of = np.unique(list(game.sides.values()), return_inverse=True)[1]
    groups: Array = side_of[dealt] if seats == "team" else np.broadcast_to(np.arange(game.players), dealt.shape)
    return groups + 1


def play_duplicates(
    game: Game, agent: Seated, opponent: Seated, seed: int, seats: str, recorded: bool, numbers: Array
) -> Iterator[Duplicates]:
    """Deals as they are finished. Slot 0 of a deal is the opponents' own game, and the others are the groups'."""
    groups = _groups(game, dealt_roles(game, seed, numbers), seats)
    taken = groups[:, None, :] == np.arange(groups.max() + 1)[:, None]  # [deal, slot, seat]
    needed = taken.any(axis=2)
    needed[:, 0] = True
    places = np.flatnonzero(needed)
    stream = play_listed(
        game, [opponent, agent], seed, numbers[places // needed.shape[1]], taken[needed].astype(int), recorded
    )
    seat = np.arange(game.players)
    for games, replaced, records in whole_deals(game, needed, (p._replace(places=places[p.places]) for p in stream)):
        dealt, deal = games["dealt"][:, 0, : game.players].copy(), np.arange(len(games))[:, None]
        slots = _groups(game, dealt, seats)
        measured, baseline = (
            Outcomes(games["reward"][deal, slot, seat], games["ending"][deal, slot]) for slot in (slots, 0 * slots)
        )
        untouched = ~(replaced[deal, slots] | replaced[:, :1])
        yield Duplicates(dealt, measured, baseline, untouched, int(replaced.sum()), records)
