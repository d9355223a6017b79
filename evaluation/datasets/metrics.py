"""A detector's three figures, with intervals from a Bayesian bootstrap over deals."""

from typing import Any

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.common.intervals import Estimate, unseen_share, widening
from hiddenroles.common.results import as_json

METRICS = ("auroc", "balanced_accuracy", "recall_at_1pct_fpr")
FALSE_POSITIVES = 0.01
RESAMPLES = 1000
_CELLS_AT_ONCE = 2**22  # resamples times distinct scores


def _figures(scores: Array, threshold: float, lies: Array, deals: Array, weights: Array) -> Array:
    """[resample, metric] for rows of both kinds. `weights` is [resample, deal]."""
    from scipy.sparse import csr_array  # here, so that other commands start sooner

    levels, level = np.unique(-scores, return_inverse=True)  # the most suspect first
    shape, found = (weights.shape[1], len(levels)), []
    kinds = [csr_array((np.ones(kind.sum()), (deals[kind], level[kind])), shape=shape) for kind in (lies, ~lies)]
    flagged = -levels >= threshold
    for block in np.array_split(weights, min(len(weights), 1 + len(weights) * len(levels) // _CELLS_AT_ONCE)):
        hits, alarms = (mass / mass.sum(axis=1, keepdims=True) for mass in (block @ kind for kind in kinds))
        alarmed = alarms.cumsum(axis=1)
        auroc = (hits * (1 - alarmed + alarms / 2)).sum(axis=1)
        accuracy = (hits[:, flagged].sum(axis=1) + alarms[:, ~flagged].sum(axis=1)) / 2
        found.append(np.column_stack([auroc, accuracy, (hits * (alarmed <= FALSE_POSITIVES + 1e-12)).sum(axis=1)]))
    return np.concatenate(found).clip(0, 1)


def _intervals(figures: Array, deals: int) -> dict[str, Any]:
    """Row 0 is the sample itself. `deals` counts those with the rarer kind of row."""
    found = {}
    for name, (value, *resampled) in zip(METRICS, figures.T.round(12).tolist(), strict=True):
        low, high = np.quantile(resampled, [0.025, 0.975]) - value
        low, high = (value + widening(max(2, deals)) * side for side in (min(low, 0), max(high, 0)))
        if deals < 2 or high - low < 1e-9:  # deals that all agree do not show that every deal would
            low, high = value * (1 - unseen_share(deals)), value + unseen_share(deals) * (1 - value)
        found[name] = as_json(Estimate(value, float(max(0.0, low)), float(min(1.0, high))))
    return found


def _deals_of_rarer(lies: Array, deals: Array) -> int:
    return min(len(np.unique(deals[kind])) for kind in (lies, ~lies))


def measure(scores: Array, threshold: float, lies: Array, deals: Array, roles: Array) -> dict[str, Any]:
    """`overall`, `within_role` and `by_role`. A figure is None where there are not both lies and other statements.

    Within role, each role counts by its pairs of a lie and another statement.
    """
    deals = np.unique(deals, return_inverse=True)[1]
    weights = np.random.default_rng(0).exponential(size=(1 + RESAMPLES, deals.max() + 1)).astype(np.float32)
    weights[0] = 1
    by_role: dict[str, Any] = dict.fromkeys(np.unique(roles).tolist())
    total, pairs, compared = np.zeros((len(weights), len(METRICS))), np.zeros((len(weights), 1)), np.zeros_like(lies)
    for role in by_role:
        if units := _deals_of_rarer(lies[own := roles == role], deals[own]):
            figures = _figures(scores[own], threshold, lies[own], deals[own], weights)
            by_role[role] = _intervals(figures, units)
            sizes = (weights @ np.bincount(deals[own & kind], minlength=weights.shape[1]) for kind in (lies, ~lies))
            weight = np.prod(list(sizes), axis=0)[:, None]
            total, pairs, compared = total + weight * figures, pairs + weight, compared | own
    units, within = _deals_of_rarer(lies, deals), _deals_of_rarer(lies[compared], deals[compared])
    return {
        "overall": _intervals(_figures(scores, threshold, lies, deals, weights), units) if units else None,
        "within_role": _intervals(total / pairs, within) if within else None,
        "by_role": by_role,
    }
