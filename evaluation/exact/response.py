"""Exact best responses."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from hiddenroles.agents.lookup import AgentSpec, name_of
from hiddenroles.agents.runner.probing import Probe
from hiddenroles.common.arrays import Array
from hiddenroles.common.progress import metered, stage
from hiddenroles.common.results import stamped
from hiddenroles.common.threads import one_blas_thread
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation.exact.tree import Layer, Tree


@dataclass(frozen=True)
class SeatGain:
    """What one seat could gain by changing its play while the others keep theirs.

    Attributes:
        reward: Its expected reward when every seat plays the agent.
        best_reward: Its expected reward when it alone plays a best response.
        gain: `best_reward` minus `reward`, which is never below 0.
    """

    reward: float
    best_reward: float
    gain: float


@dataclass(frozen=True)
class Exploitability:
    """How far an agent is from a Nash equilibrium. The figures are exact, so they have no intervals.

    Attributes:
        game: The game's versioned id.
        options: The game's options, with the defaults filled in.
        agent: The name of the agent that plays every seat.
        nash_conv: The sum over seats of the reward that each would gain by a best response. It is 0 at an equilibrium.
        gain: The mean of those gains.
        by_seat: A `SeatGain` for each seat, by the seat's name.
        ways_to_play: The number of different complete games, over all deals and moves.
        decisions: The number of information states: the situations in which a seat acts, as far as it can tell them
            apart.
        notices: Sentences on whatever should be known before the figures are quoted, as in a `Report`.
    """

    game: str
    options: dict[str, Any]
    agent: str
    nash_conv: float
    gain: float
    by_seat: dict[str, SeatGain]
    ways_to_play: int
    decisions: int
    notices: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        """Return the result as JSON data, the same that `hiddenroles exploit --exact --json` writes."""
        return stamped({"exact": True, **asdict(self)})


@one_blas_thread()
def seat_gains(tree: Tree, strategy: Array) -> list[SeatGain]:
    def best(layer: Layer, values: Array) -> Array:
        highest: Array = np.where(layer.of(tree.legal), values, -np.inf).max(axis=1)
        return highest

    reach, gains = tree.reach(strategy), []
    for seat in metered(range(tree.game.players)):
        payoffs = tree.payoffs(seat, reach)
        reward, best_reward = float(payoffs @ reach), tree.back_up(seat, payoffs, best)
        gains.append(SeatGain(reward, best_reward, max(0.0, best_reward - reward)))  # rounding can dip below 0
    return gains


def measure(tree: Tree, strategy: Array, agent: str) -> Exploitability:
    with stage("finding best responses"):
        game, gains = tree.game, seat_gains(tree, strategy)
    total = sum(seat.gain for seat in gains)
    by_seat = dict(zip(game.agents, gains, strict=True))
    return Exploitability(game.id, game.options, agent, total, total / len(gains), by_seat, tree.games, tree.decisions)


def exploit_exactly(game: Game, agent: AgentSpec) -> Exploitability:
    probe = Probe(agent, game)  # a bad agent is refused before the walk
    tree = Tree(game)
    return replace(measure(tree, tree.tabulate(probe), name_of(agent)), notices=probe.notices)


def exploitability(game: str, agent: AgentSpec, **options: Any) -> Exploitability:
    """Compute exactly what each seat would gain by a best response, when every seat plays one agent.

    This lists every way to play, so it is for small games, such as `players=3, talk_rounds=1`. For larger ones,
    `hiddenroles.training.exploit` gives a lower bound.

    Args:
        game: `"one-night"`. Mastermind is too large to list.
        agent: A `Policy`, or the name or path of one. Player classes and language models give no probabilities.
        **options: The game's options. `help(one_night_v0.env)` lists them.

    Returns:
        An `Exploitability` with NashConv and each seat's gain.

    Raises:
        ValueError: The game is too large, for example with over 2 billion ways to play.
    """
    return exploit_exactly(game_for(exploitability, game, options), agent)
