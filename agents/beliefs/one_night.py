"""Beliefs and worlds from a One Night view: exact where the nights can be listed, and sampled beyond that."""

from typing import NamedTuple

import numpy as np

from hiddenroles.agents.beliefs.chains.sampler import FOR_POSTERIOR, FOR_WORLDS, Sampler
from hiddenroles.agents.beliefs.evidence import Evidence, NoisyModel
from hiddenroles.agents.beliefs.nights import MAX_NIGHTS, QUICK_NIGHTS, count_nights, nights_of, replay_night
from hiddenroles.agents.beliefs.observed import Observed
from hiddenroles.agents.beliefs.reading import NOT_WHOLE, CheckedView
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.common.progress import metered
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.branching import copy_rows
from hiddenroles.envs.engine.tables import Tables

_ATTEMPTS = 30


def _weigh(observed: Observed, model: NoisyModel) -> tuple[Array, Evidence, Array, Array]:
    """The listed nights that fit, their evidence, each move's likelihoods, and each night's chance after them all."""
    nights = nights_of(observed.game)
    among = nights.matching(observed.seat, observed.view.events, observed.turns)
    for place in np.flatnonzero(observed.shown != NONE):
        among = among[nights.cards[among, place] == observed.shown[place]]
    if not len(among):
        raise InputError("no night fits this view")
    if len(nights.cards) <= QUICK_NIGHTS:
        evidence = model.derived(nights, lambda: Evidence(nights, model)).within(among, model)
    else:  # too large to keep
        evidence = Evidence(nights, model, among)
    likelihoods = evidence.likelihoods(observed.movers, observed.actions[None])[0]
    weights = evidence.weights(observed.movers, likelihoods)
    if not weights.any():
        raise model.could_not_have()
    return among, evidence, likelihoods, weights / weights.sum()


def marginals(observed: Observed, model: NoisyModel, limit: int = MAX_NIGHTS) -> tuple[Array, float]:
    """[step, place, role] and the largest standard error at the last step. Up to `limit` nights are listed."""
    if count_nights(observed.game) <= limit:
        _, evidence, likelihoods, _ = _weigh(observed, model)
        return evidence.marginals(observed.movers, likelihoods), 0.0
    sampler = Sampler(observed, model, FOR_POSTERIOR, np.random.default_rng(0))
    shape, steps = (len(observed.places), len(observed.game.roles)), []
    for _ in metered(range(sampler.moves), "sampling nights"):
        steps.append(sampler.marginals(*shape)[0])
        sampler.hear()
    sampler.settle()
    last, error = sampler.marginals(*shape)
    return np.array([*steps, last]), error


class Fitting(NamedTuple):
    """The nights that fit a view."""

    dealt: Array  # [night, place]
    paths: Array  # [night, move] the moves that were not forced
    weights: Array | None  # [night] chances, or None if the nights are a sample
    log_evidence: float


class NightWorlds:
    """Draws games that give a One Night view. Up to `limit` nights are listed."""

    def __init__(self, model: NoisyModel, limit: int = QUICK_NIGHTS) -> None:
        self._model, self._limit = model, limit
        self._last: tuple[CheckedView, Fitting] | None = None  # a search asks about one view several times

    def log_evidence(self, view: CheckedView, generator: np.random.Generator) -> float:
        """How likely the other seats were to make their moves of the day. It is 0 where the nights are sampled."""
        return self.nights(Observed(view), generator).log_evidence

    def draw(self, view: CheckedView, count: int, generator: np.random.Generator) -> Tables:
        observed = Observed(view)
        dealt, paths, weights, _ = self.nights(observed, generator)
        for _ in range(_ATTEMPTS):
            if weights is None:  # a sample, in which each night should be used once before any is used again
                drawn = generator.permutation(max(count, len(dealt)))[:count] % len(dealt)
            else:
                drawn = generator.choice(len(dealt), count, p=weights)
            tables = self._play(observed, dealt[drawn], paths[drawn], generator)
            if len(fitting := np.flatnonzero(view.is_given_by(tables))):  # an ending can hang on a hidden card
                return copy_rows(tables, np.resize(fitting, count))
        raise InputError(NOT_WHOLE)

    def nights(self, observed: Observed, generator: np.random.Generator) -> Fitting:
        if not self._last or self._last[0] is not observed.view:
            self._last = observed.view, self._find(observed, generator)
        return self._last[1]

    def _find(self, observed: Observed, generator: np.random.Generator) -> Fitting:
        if count_nights(observed.game) <= self._limit:
            nights, (among, evidence, likelihoods, weights) = nights_of(observed.game), _weigh(observed, self._model)
            others = observed.movers != observed.seat
            chance = evidence.weights(observed.movers[others], likelihoods[others]).sum() / evidence.prior.sum()
            return Fitting(nights.dealt[among], nights.paths[among], weights, float(np.log(chance)))
        sampler = Sampler(observed, self._model, FOR_WORLDS, generator)
        for _ in range(sampler.moves):
            sampler.hear()
        sampler.settle()
        return Fitting(sampler.nights["dealt"], sampler.nights["path"], None, 0.0)

    def _play(self, observed: Observed, dealt: Array, paths: Array, generator: np.random.Generator) -> Tables:
        """A game stops at a move that it does not allow."""
        tables = replay_night(observed.game, dealt, paths, logged=True, turns=observed.turns)[0]
        tables.games["key"] = generator.integers(2**63, size=len(dealt))
        rows = tables.rows
        for action in observed.actions:
            rows = rows[tables.legal[rows, action] != 0]
            tables.move(rows, np.full(len(rows), action))
        for seat in range(observed.sealed if len(observed.actions) == observed.game.max_statements else 0):
            if seat == observed.seat and observed.ballot != NONE:
                rows = rows[tables.legal[rows, observed.ballot] != 0]
                tables.move(rows, np.full(len(rows), observed.ballot))
            elif len(rows := rows[tables.seats[rows] == seat]):
                tables.move(rows, self._model.sample(tables, rows, generator))
        return tables
