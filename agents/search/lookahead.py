"""One step of search: try a policy's likeliest moves in sampled worlds, and lean toward those that do better."""

from typing import NamedTuple

import numpy as np

from hiddenroles.agents.runner.loop import Runner
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.search.forward import after_each
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.events import LIE
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.branching import without_log
from hiddenroles.envs.engine.tables import Tables

_LIE_FINE = 2.0  # as much as turning a loss into a win, so that no lie of a sincere seat can pay


class Tuning(NamedTuple):
    moves: int  # the most that are tried
    least_prior: float  # a move that the policy makes less often than this is not tried
    temperature: float  # in reward: an advantage of this much makes a move e times as likely
    spread: float  # of true advantages, in reward. A measured one counts for less the further its error exceeds this


def candidates_of(prior: Array, tuning: Tuning) -> Array:
    likeliest = np.argsort(-prior, kind="stable")[: tuning.moves]
    return likeliest[prior[likeliest] >= tuning.least_prior]


def _is_sincere(tables: Tables, seat: int) -> bool:
    game = tables.game
    sides = list(game.sides.values())
    return bool(sides[game.believed_roles(tables.games[:1])[0, seat]] == sides[0])


def values_of(worlds: Tables, actions: Array, policy: Seated, others: Seated) -> Array:
    """[action, world] the mover's reward if `policy` plays on for it, less a sincere mover's fines for lies."""
    seat, played = int(worlds.seats[0]), after_each(without_log(worlds), actions)
    seating = np.tile(np.arange(played.game.players) != seat, (len(played.rows), 1)).astype(int)
    agents = [policy] if others.agent is policy.agent else [policy, others]  # one is asked half as often as two
    Runner(played, agents, seating % len(agents)).play(np.flatnonzero(played.seats != NONE))
    values = played.games["reward"][:, seat].astype(float)
    if _is_sincere(worlds, seat):
        said = np.arange(played.statements.shape[1]) < played.games["statements"][:, None]
        lies = said & (played.statements["speaker"] == seat) & (played.statements["label"] == LIE)
        values -= _LIE_FINE * lies.sum(axis=1)
    return values.reshape(len(actions), -1)


def improved(prior: Array, actions: Array, values: Array, tuning: Tuning) -> Array:
    """prior * exp(advantage / temperature). A move that was not tried has no advantage, and so keeps its odds."""
    gaps = values - prior[actions] @ values / prior[actions].sum()
    error = (np.square(gaps - gaps.mean(axis=1, keepdims=True)).sum(axis=1) + 1) / gaps.shape[1] ** 2  # squared
    advantages = np.zeros(len(prior))
    advantages[actions] = gaps.mean(axis=1) * tuning.spread**2 / (tuning.spread**2 + error)
    weights: Array = prior * np.exp((advantages - advantages.max()) / tuning.temperature)
    return np.asarray(weights / weights.sum())
