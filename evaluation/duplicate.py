"""Playing the same deals with an agent in each seat, and without it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.seating import Seated, play_out
from hiddenroles.envs.game import Game
from hiddenroles.envs.records import Array
from hiddenroles.envs.tables import Tables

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


def play_games(game: Game, agents: list[Seated], seed: int, numbers: Array, chosen: Array) -> Array:
    """The finished games' records. `chosen[game, seat]` is the index of the agent in that seat."""
    logged = any(agent.reads_views for agent in agents)
    tables = Tables(game, len(numbers), logged=logged, skip_forced=True)
    tables.start(tables.rows, seed, numbers)
    play_out(tables, agents, chosen)
    return tables.games


def blocks_of(deals: int, agents: list[Seated]) -> Iterator[Array]:
    block = _LOGGED_DEALS_AT_ONCE if any(agent.reads_views for agent in agents) else _DEALS_AT_ONCE
    return (np.arange(first, min(first + block, deals)) for first in range(0, deals, block))


def play_duplicates(game: Game, agent: Seated, opponent: Seated, seed: int, seats: str, numbers: Array) -> Duplicates:
    players = game.players
    side_of = np.unique(list(game.sides.values()), return_inverse=True)[1]
    without = play_games(game, [opponent], seed, numbers, np.zeros((len(numbers), players), int))
    dealt = without["dealt"][:, :players]
    baseline = Outcomes(without["reward"][:, :players], without["ending"][:, None].repeat(players, 1))
    # The agent takes each group of seats in turn: a single seat, or a dealt side.
    groups = side_of[dealt] if seats == "team" else np.broadcast_to(np.arange(players), dealt.shape)
    measured = Outcomes(np.empty_like(baseline.rewards), np.empty_like(baseline.endings))
    for group in np.unique(groups):
        taken = groups == group
        present = taken.any(axis=1)
        games = play_games(game, [opponent, agent], seed, numbers[present], taken[present].astype(int))
        measured.rewards[taken] = games["reward"][:, :players][taken[present]]
        measured.endings[taken] = games["ending"].repeat(taken[present].sum(axis=1))
    return Duplicates(dealt, measured, baseline)
