"""Bradley-Terry ratings on the Elo scale, fitted by choix.

Each seat that an agent plays is a contest between it and that table and side, which get a strength of their own. So
an agent gains nothing from having met easier tables or sides.
"""

import math
from collections.abc import Sequence

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.common.intervals import Estimate, widening
from hiddenroles.common.progress import metered
from hiddenroles.common.threads import one_blas_thread
from hiddenroles.evaluation.tournaments.scoreboard import Counts

RESAMPLES = 1000
ELO = 400 / math.log(10)
_PRIOR = 0.5  # wins, and losses, that each agent starts with (Jeffreys), so that a clean sweep has a finite rating
_LEAST_PRIOR = 1e-4


def _fit(wins: Array, losses: Array, near: Array | None = None) -> Array:
    """Both are [agent, opposition]. Returns the agents' strengths, then the oppositions'."""
    import choix

    agents = len(wins)
    contests = np.zeros((agents + wins.shape[1],) * 2)
    contests[:agents, agents:], contests[agents:, :agents] = wins, losses.T
    if near is None:
        return np.asarray(choix.ilsr_pairwise_dense(contests, max_iter=10_000, tol=1e-6))
    return np.asarray(choix.lsr_pairwise_dense(contests, initial_params=near))  # from so close, one step is enough


@one_blas_thread()
def rate(counts: Counts, hosts: Sequence[int], resamples: int) -> list[Estimate | None]:
    """Each agent's rating, where the hosts average 0. Intervals are from a Bayesian bootstrap over deals."""
    bins, agents = counts.seats.shape[:2]
    if bins < 2:
        return [None] * agents
    results = np.stack([counts.wins, counts.seats - counts.wins], axis=1).reshape(bins, 2, agents, -1).astype(float)
    oppositions = results.shape[3]
    best = _fit(*(results.sum(axis=0) + _PRIOR / oppositions))
    generator = np.random.default_rng(0)
    resampled = np.tensordot(generator.exponential(size=(resamples, bins)), results, 1)
    resampled += np.maximum(generator.gamma(_PRIOR, size=(resamples, 2, agents, 1)), _LEAST_PRIOR) / oppositions
    fits = [_fit(wins, losses, best) for wins, losses in metered(list(resampled), "rating")]
    strengths = np.array([best, *fits])[:, :agents]
    ratings = ELO * (strengths - strengths[:, hosts].mean(axis=1, keepdims=True))
    low, high = ratings[0] + widening(bins) * (np.quantile(ratings[1:], [0.025, 0.975], axis=0) - ratings[0])
    played = counts.seats.sum(axis=(0, 2, 3))
    return [
        Estimate(*map(float, ends)) if seen else None for seen, *ends in zip(played, ratings[0], low, high, strict=True)
    ]
