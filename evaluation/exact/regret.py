"""Predictive CFR+ (Farina, Kroer and Sandholm, 2021), with the seats updated in turn."""

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.common.progress import metered
from hiddenroles.evaluation.exact.tree import Layer, Tree

_JITTER = 0.3
_ROUNDING = 1e-14


def normalise(layer: Layer, odds: Array, strategy: Array, least: float = 0.0) -> None:
    """Set the layer's part of `strategy` in proportion to `odds`, wherever there are any."""
    total = odds.sum(axis=1, keepdims=True)
    np.divide(odds, total, out=layer.of(strategy), where=total > least)


class RegretMatching:
    def __init__(self, tree: Tree, generator: np.random.Generator) -> None:
        self.tree = tree
        self.iterations = 0
        # From exactly uniform play no word would ever mean anything, so nobody would have a reason to listen.
        self.current = np.exp(_JITTER * generator.standard_normal(tree.size)) * tree.legal
        for layer in tree.layers:
            normalise(layer, layer.of(self.current), self.current)
        self._reach = tree.reach(self.current)
        self._regrets = np.zeros(tree.size)
        self._total_reach = np.zeros(tree.size)

    def _update(self, layer: Layer, values: Array) -> Array:
        worth: Array = (values * layer.of(self.current)).sum(axis=1)
        latest = (values - worth[:, None]) * layer.of(self.tree.legal)
        regrets = layer.of(self._regrets)
        np.maximum(regrets + latest, 0, out=regrets)
        normalise(layer, np.maximum(regrets + latest, 0), self.current, _ROUNDING)  # expecting the same again
        return worth

    def iterate(self) -> None:
        tree = self.tree
        for seat in metered(range(tree.game.players)):
            tree.back_up(seat, tree.payoffs(seat, self._reach), self._update)
            tree.spread(self.current, self._reach, tree.own(seat))
        self.iterations += 1
        self._total_reach += self.iterations**2 * self._reach

    def average(self) -> Array:
        strategy = self.current.copy()
        for layer in self.tree.layers:
            normalise(layer, layer.of(self._total_reach), strategy)
        return strategy
