"""Exact best responses."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from hiddenroles.agents.lookup import AgentSpec, name_of
from hiddenroles.agents.runner.probing import Probe
from hiddenroles.common.arrays import Array
from hiddenroles.common.results import stamped
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation.exact.tree import Layer, Tree


@dataclass(frozen=True)
class SeatGain:
    reward: float  # its mean reward when every seat plays the agent
    best_reward: float  # when it alone plays a best response
    gain: float


@dataclass(frozen=True)
class Exploitability:
    game: str
    options: dict[str, Any]
    agent: str
    nash_conv: float  # the sum of the seats' gains
    gain: float  # their mean
    by_seat: dict[str, SeatGain]
    ways_to_play: int
    decisions: int

    def to_dict(self) -> dict[str, Any]:
        return stamped({"exact": True, **asdict(self)})


def seat_gains(tree: Tree, strategy: Array) -> list[SeatGain]:
    def best(layer: Layer, values: Array) -> Array:
        highest: Array = np.where(layer.of(tree.legal), values, -np.inf).max(axis=1)
        return highest

    reach, gains = tree.reach(strategy), []
    for seat in range(tree.game.players):
        payoffs = tree.payoffs(seat, reach)
        reward, best_reward = float(payoffs @ reach), tree.back_up(seat, payoffs, best)
        gains.append(SeatGain(reward, best_reward, max(0.0, best_reward - reward)))  # rounding can dip below 0
    return gains


def measure(tree: Tree, strategy: Array, agent: str) -> Exploitability:
    game, gains = tree.game, seat_gains(tree, strategy)
    total = sum(seat.gain for seat in gains)
    by_seat = dict(zip(game.agents, gains, strict=True))
    return Exploitability(game.id, game.options, agent, total, total / len(gains), by_seat, tree.games, tree.decisions)


def exploit_exactly(
    game: Game, agent: AgentSpec, progress: Callable[[int, int], None] = lambda done, total: None
) -> Exploitability:
    probe = Probe(agent, game)  # a bad agent is refused before the walk
    tree = Tree(game)
    return measure(tree, tree.tabulate(probe, progress), name_of(agent))


def exploitability(game: str, agent: AgentSpec, **options: Any) -> Exploitability:
    """What each seat would gain by a best response, when every seat plays the policy `agent`."""
    return exploit_exactly(game_for(exploitability, game, options), agent)
