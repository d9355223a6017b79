"""95% intervals in which the deal is the unit: the seats of one deal are not independent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hiddenroles.common.arrays import Array

Z = 1.959963984540054  # the normal distribution's 97.5% point
_FEWEST_SEATS = 20
_TABLED = 4  # degrees of freedom


@dataclass(frozen=True)
class Estimate:
    """A measured value with its 95% interval. A format such as `f"{estimate:+.3f}"` applies to all three numbers.

    Attributes:
        mean: The value that was measured. Rates are fractions, not percentages.
        low: The lower end of the interval.
        high: The upper end of the interval.
    """

    mean: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        spec = spec or ".3f"
        return f"{self.mean:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"

    def __str__(self) -> str:
        return format(self)


def _t_quantile(freedom: int) -> float:
    """Student's 97.5% point. For the fewest deals it has the three places of a printed table, as stored reports do."""
    from scipy.special import stdtrit  # here, so that commands with no interval start sooner

    quantile = float(stdtrit(freedom, 0.975))
    return round(quantile, 3) if freedom <= _TABLED else quantile


def widening(units: int) -> float:
    """How much too narrow a Bayesian bootstrap's interval is, next to a t interval, over so few units."""
    return _t_quantile(units - 1) / Z * math.sqrt((units + 1) / (units - 1))


def unseen_share(deals: int) -> float:
    """If so many deals all agreed, this share of others still might not."""
    return float(1 - 0.025 ** (1 / deals))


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
        self.add_totals((values * counted).sum(axis=1), counted.sum(axis=1))

    def add_totals(self, totals: Array, seats: Array) -> None:
        """The same, from each deal's total and number of seats."""
        deals = np.stack([totals, seats]).astype(np.float64)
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

    def variance(self) -> float:
        """Of the mean."""
        return self._mean_and_variance()[1]

    def estimate(self, lowest: float, highest: float | None) -> Estimate:
        """A t interval for a value that lies between `lowest` and `highest`, which a count may lack."""
        mean, variance = self._mean_and_variance()
        if highest is None:
            highest = math.inf if variance else mean + 1
        if variance:
            margin = _t_quantile(self.deals - 1) * math.sqrt(variance)
            return Estimate(mean, max(lowest, mean - margin), min(highest, mean + margin))
        unseen = unseen_share(self.deals)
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


class Contrast:
    """The difference between two means whose seats may come from the same deals."""

    def __init__(self) -> None:
        self._deals = 0
        self._deals_of = np.zeros(2, int)  # that had a seat to count toward each mean
        self._sums = np.zeros(4)  # the first mean's total and seats, then the second's
        self._products = np.zeros((4, 4))

    def add(self, values: Array, first: Array, second: Array) -> None:
        """All are [deals, seats]; `first` and `second` say which seats count toward each mean."""
        deals = np.stack([(values * first).sum(1), first.sum(1), (values * second).sum(1), second.sum(1)]).astype(float)
        self._deals += int(np.count_nonzero(deals[1] + deals[3]))
        self._deals_of += np.count_nonzero(deals[1::2], axis=1)
        self._sums += deals.sum(axis=1)
        self._products += deals @ deals.T

    def estimate(self) -> Estimate | None:
        """For values of 0 or 1, by the delta method. None if either mean has too few seats to say."""
        total, seats, other_total, other_seats = self._sums
        if min(seats, other_seats) < _FEWEST_SEATS or self._deals < 2:
            return None
        mean, other = total / seats, other_total / other_seats
        slope = np.array([1 / seats, -mean / seats, -1 / other_seats, other / other_seats])
        variance = max(0.0, slope @ self._products @ slope) * self._deals / (self._deals - 1)
        margin = _t_quantile(self._deals - 1) * math.sqrt(variance)
        # A mean of 0 or 1 shows no variance, but is no more certain for that.
        unseen, other_unseen = map(unseen_share, self._deals_of.tolist())
        below = margin + (unseen if mean == 1 else 0) + (other_unseen if other == 0 else 0)
        above = margin + (unseen if mean == 0 else 0) + (other_unseen if other == 1 else 0)
        difference = float(mean - other)
        return Estimate(difference, max(-1.0, difference - below), min(1.0, difference + above))


def lowest_of(measured: Sequence[tuple[Estimate, int]]) -> Estimate:
    """The lowest of some means that are at most 1, each given with its t interval and its number of deals.

    The lowest of several noisy figures is too low. So the upper end must hold for all of them at once (Bonferroni),
    while the lower end need only hold for the one that is truly lowest.
    """
    from scipy.special import stdtrit

    def upper(estimate: Estimate, deals: int) -> float:
        wider = stdtrit(max(1, deals - 1), 1 - 0.025 / len(measured)) / stdtrit(max(1, deals - 1), 0.975)
        return min(1.0, estimate.mean + (estimate.high - estimate.mean) * float(wider))

    means, lows = zip(*((estimate.mean, estimate.low) for estimate, _ in measured), strict=True)
    return Estimate(min(means), min(lows), min(upper(*one) for one in measured))


def area_under_curve(scores: Array, positive: Array) -> Estimate | None:
    """The chance that a positive seat scores above a negative one, with a tie as half. Both are [deals, seats].

    The interval is DeLong's, with deals as clusters (Obuchowski, 1997). None unless there are seats of both kinds.
    """
    kinds = positive, ~positive
    if not (deals := min(int(kind.any(axis=1).sum()) for kind in kinds)):
        return None
    below = []  # for each kind, the share of the other kind that each seat outscores
    for others in (np.sort(scores[~kind]) for kind in kinds):
        below.append((np.searchsorted(others, scores) + np.searchsorted(others, scores, "right")) / (2 * len(others)))
    area = float(below[0][positive].mean())
    influence = np.where(positive, (below[0] - area) / positive.sum(), (1 - below[1] - area) / (~positive).sum())
    variance = float((influence.sum(axis=1) ** 2).sum())
    if deals < 2 or variance < 1e-18:
        unseen = unseen_share(deals)
        return Estimate(area, area - unseen * area, area + unseen * (1 - area))
    # On the logit scale, which keeps it honest near 1.
    factor = math.exp(min(50, _t_quantile(deals - 1) * math.sqrt(variance * deals / (deals - 1)) / (area * (1 - area))))
    return Estimate(area, area / (area + (1 - area) * factor), area / (area + (1 - area) / factor))
