"""95% intervals in which the deal is the unit: the seats of one deal are not independent."""

import math
from dataclasses import dataclass

import numpy as np

from hiddenroles.envs.records import Array

_Z = 1.959963984540054
_SMALL_T = (12.706, 4.303, 3.182, 2.776)


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        spec = spec or ".3f"
        return f"{self.mean:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"

    def __str__(self) -> str:
        return format(self)


def _t_quantile(freedom: int) -> float:
    """Student's 97.5% point: a table, then a series that is within 0.1%."""
    if freedom <= len(_SMALL_T):
        return _SMALL_T[freedom - 1]
    return _Z + 2.372272 / freedom + 2.822499 / freedom**2 + 2.555850 / freedom**3 + 1.589534 / freedom**4


class Tally:
    """The mean of some value over seats, gathered a block of deals at a time in constant memory."""

    def __init__(self) -> None:
        self.deals = 0  # that had a seat to count
        self.seats = 0
        self._total = 0.0
        self._products = np.zeros((2, 2))  # of each deal's (total, seats) with itself

    def add(self, values: Array, counted: Array | None = None) -> None:
        """Both are [deals, seats]. Values are whole numbers, so the sums are exact in any order."""
        counted = np.ones(values.shape, bool) if counted is None else counted
        deals = np.stack([(values * counted).sum(axis=1), counted.sum(axis=1)]).astype(np.float64)
        self.deals += int(np.count_nonzero(deals[1]))
        self.seats += int(deals[1].sum())
        self._total += float(deals[0].sum())
        self._products += deals @ deals.T

    def _mean_and_variance(self) -> tuple[float, float]:
        """The ratio estimator, and its cluster-robust variance."""
        mean = self._total / self.seats
        contrast = np.array([1, -mean])
        spread = float(contrast @ self._products @ contrast)
        if self.deals < 2 or spread < 1e-6:
            return mean, 0.0
        return mean, spread / self.seats**2 * self.deals / (self.deals - 1)

    def estimate(self, lowest: float, highest: float) -> Estimate:
        """A t interval for a value that lies between `lowest` and `highest`."""
        mean, variance = self._mean_and_variance()
        if variance:
            margin = _t_quantile(self.deals - 1) * math.sqrt(variance)
            return Estimate(mean, max(lowest, mean - margin), min(highest, mean + margin))
        unseen = 1 - 0.025 ** (1 / self.deals)  # every deal agreed, but this share of others might not
        return Estimate(mean, mean - unseen * (mean - lowest), mean + unseen * (highest - mean))

    def rate(self) -> Estimate:
        """A Wilson interval on the effective number of trials, which stays honest near 0 and 1."""
        mean, variance = self._mean_and_variance()
        if not variance:
            return self.estimate(0.0, 1.0)
        weight = _t_quantile(self.deals - 1) ** 2 * variance / (mean * (1 - mean))
        centre = (mean + weight / 2) / (1 + weight)
        margin = math.sqrt(weight * mean * (1 - mean) + weight**2 / 4) / (1 + weight)
        return Estimate(mean, max(0.0, centre - margin), min(1.0, centre + margin))
