"""A conditional logit, fitted by Newton's method. The libraries that have one are too heavy for the base install."""

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.common.progress import metered
from hiddenroles.common.threads import one_blas_thread

_RIDGE = 1.0
_MOST_STEPS = 25
_CLOSE_ENOUGH = 0.05  # in log-likelihood


class Logit:
    """One of each row's `possible` candidates is `chosen`, with odds of exp(traits @ weights).

    Rows of one `cluster` may depend on each other, and the standard errors allow for that.
    """

    @one_blas_thread()
    def __init__(self, traits: Array, possible: Array, chosen: Array, clusters: Array) -> None:
        self._used = np.flatnonzero((traits != traits[:, :1]).any(axis=(0, 1)))
        traits, rows = traits[:, :, self._used], np.arange(len(traits))
        self._weights = np.zeros(len(self._used), np.float32)
        ridge = _RIDGE * np.eye(len(self._used))

        def loss(weights: Array) -> float:
            chances = self._chances(traits, possible, weights)[rows, chosen]
            return float(_RIDGE * weights @ weights / 2 - np.log(chances.astype(float) + 1e-30).sum())

        for _ in metered(range(_MOST_STEPS)):
            chances = self._chances(traits, possible, self._weights)
            centred = traits - chances[:, None] @ traits
            scores = centred[rows, chosen]
            centred *= np.sqrt(chances)[:, :, None]
            flat = centred.reshape(chances.size, len(self._used))
            inverse = np.linalg.inv(flat.T @ flat + ridge)
            slope = scores.sum(axis=0, dtype=float) - _RIDGE * self._weights
            step = (inverse @ slope).astype(np.float32)
            if step @ slope < _CLOSE_ENOUGH:
                break
            before = loss(self._weights)
            while loss(self._weights + step) > before:
                step /= 2
            self._weights += step
        by_cluster = np.zeros((clusters.max(initial=0) + 1, len(self._used)))
        np.add.at(by_cluster, clusters, scores)
        self._covariance = (inverse @ (by_cluster.T @ by_cluster + ridge) @ inverse).astype(np.float32)

    @staticmethod
    def _chances(traits: Array, possible: Array, weights: Array) -> Array:
        logits = np.where(possible, traits @ weights, -np.inf)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances: Array = odds / odds.sum(axis=1, keepdims=True)
        return chances

    @one_blas_thread()
    def predict(self, traits: Array, possible: Array) -> tuple[Array, Array]:
        """[row, candidate] chances, and their standard errors by the delta method."""
        traits = traits[:, :, self._used]
        chances = self._chances(traits, possible, self._weights)
        slopes = (chances[:, :, None] * (traits - chances[:, None] @ traits)).reshape(chances.size, len(self._used))
        variances = ((slopes @ self._covariance) * slopes).sum(axis=1).reshape(chances.shape)
        return chances, np.sqrt(variances.clip(min=0))
