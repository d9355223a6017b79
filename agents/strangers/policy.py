"""What the rule-based strangers of every game have in common.

Their arrays keep the batch's rows on the LAST axis, where NumPy is quickest. Seats count from the observer, seat 0.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.policies.inputs import policy_inputs
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import Layout

_ROWS_AT_ONCE = 1024  # keeps the work in the processor's cache
_TINY = 1e-300


class Features:
    """Some observations, read a block at a time."""

    def __init__(self, layout: Layout, columns: Mapping[str, int], seen: Array) -> None:
        self.layout, self._columns, self._seen = layout, columns, seen
        self.rows = len(seen)

    def _read(self, start: int, shape: tuple[int, ...]) -> Array:
        return self._seen[:, start : start + math.prod(shape)].T.copy().reshape(*shape, self.rows)

    def block(self, name: str) -> Array:
        """[the block's axes, row]"""
        return self._read(self.layout.slices[name].start, self.layout.shapes[name])

    def column(self, feature: str) -> Array:
        """[row] one feature, by its full name."""
        return self._seen[:, self._columns[feature]]

    def own(self, name: str) -> Array:
        """[the block's axes after the seat, row] for the observer."""
        return self._read(self.layout.slices[name].start, self.layout.shapes[name][1:])


def favour(points: Array, among: Array) -> Array:
    """[seat, row] shares that total 1 over the seats in `among`, if there are any. Each 4 points double a share."""
    points = np.where(among, points, -4000)
    shares = np.exp2((points - points.max(axis=0)) / 4) * among
    spread: Array = shares / np.maximum(shares.sum(axis=0), 1)
    return spread


def normalised(weights: Array) -> Array:
    """[choice, row] scaled to total 1 in each row that has any weight."""
    shares: Array = weights / np.maximum(weights.sum(axis=0), _TINY)
    return shares


class Choice(NamedTuple):
    actions: Array  # [move] each at most once
    weights: Array  # [move, row], or [move, 1] if they are the same for all


Decision = Callable[[Features], Choice]


class Stranger:
    """A policy that hands each row to the decision for its phase, and keeps the weights of the legal moves.

    Where no legal move has any weight, they are equally likely.
    """

    def __init__(self, game: Game, decisions: Mapping[Decision, Sequence[str]], otherwise: Decision) -> None:
        self._game = game
        self._columns = {name: column for column, name in enumerate(game.layout.names)}
        self._decisions = [otherwise, *decisions]
        numbers = {phase: number for number, phases in enumerate(decisions.values(), 1) for phase in phases}
        self._by_phase = np.array([numbers.get(phase, 0) for phase in game.layout.axes["phase"]])

    def __call__(self, observation: Array, action_mask: Array) -> Array:
        seen, legal = policy_inputs(self._game, observation, action_mask)
        layout, probabilities = self._game.layout, np.zeros(legal.shape)
        asked = self._by_phase[seen[:, layout.slices["phase"]].argmax(axis=1)]
        for number in np.bincount(asked).nonzero()[0]:
            (rows,) = (asked == number).nonzero()
            for start in range(0, len(rows), _ROWS_AT_ONCE):
                some = rows[start : start + _ROWS_AT_ONCE]
                actions, weights = self._decisions[number](Features(layout, self._columns, seen[some]))
                cells = some[:, None] * legal.shape[1] + actions
                weights = legal.take(cells) * np.ascontiguousarray(weights.T)
                totals = weights.sum(axis=1, keepdims=True)
                probabilities.ravel()[cells] = weights / np.maximum(totals, _TINY)
                if len(stuck := some[totals[:, 0] == 0]):
                    probabilities[stuck] = legal[stuck] / legal[stuck].sum(axis=1, keepdims=True)
        return probabilities
