"""What the model says about the infosets that the sampler has met.

A large deck has too many infosets to ask about each. So one that has not been asked about stands at the mean of its
group, and the questions go to the infosets that hold the most weight.
"""

from types import SimpleNamespace
from typing import cast

import numpy as np

from hiddenroles.agents.beliefs.chains.steps import Night, Target, log_prior
from hiddenroles.agents.beliefs.evidence import NoisyModel
from hiddenroles.agents.beliefs.nights import replay_night
from hiddenroles.agents.beliefs.observed import Observed
from hiddenroles.common.arrays import Array
from hiddenroles.envs.engine.branching import impose

IMPOSSIBLE = -30.0  # the log-likelihood of a move that cannot be made: finite, so that a chain can find its way out
_CONTRADICTION = 1000.0
_TEMPLATES = 256


class Likelihoods:
    def __init__(self, observed: Observed, model: NoisyModel, moves: int, places: int) -> None:
        """The first `moves` of the day are evidence, and the cards in the first `places` are shuffled."""
        self._observed, self._model, self._places = observed, model, places
        self._movers, self._actions = observed.movers[:moves], observed.actions[:moves]
        self._others = np.flatnonzero(np.arange(observed.game.players) != observed.seat)
        self._nights = np.zeros(0, Night.dtype)  # an example of each infoset that has been asked about
        self._seats = np.zeros(0, np.int64)
        self._logs = np.zeros((0, 1 + moves))  # [infoset, the night and then each move]
        self._priors = np.zeros(0)

    def _asked(self, field: str) -> Array:
        keys: Array = self._nights[field][np.arange(len(self._seats)), self._seats]
        return keys

    def learn(self, nights: Array, most: int) -> None:
        """Ask about the `most` commonest new infosets in `nights`, and about the commonest of each new group."""
        infosets, groups = (nights[field][:, self._others].ravel() for field in ("infoset", "group"))
        keys, first, counts = np.unique(infosets, return_index=True, return_counts=True)
        new = first[np.argsort(np.where(np.isin(keys, self._asked("infoset")), 0, -counts), kind="stable")]
        new = new[~np.isin(infosets[new], self._asked("infoset"))]
        leaders = new[np.unique(groups[new], return_index=True)[1]]
        chosen = np.union1d(new[:most], leaders[~np.isin(groups[leaders], self._asked("group"))])
        if len(chosen):
            rows, columns = np.divmod(chosen, len(self._others))
            self._ask(nights[rows], self._others[columns])

    def _ask(self, nights: Array, seats: Array) -> None:
        observed, model, each = self._observed, self._model, np.arange(len(seats))
        tables, at_night = replay_night(observed.game, nights["dealt"], nights["path"], model, turns=observed.turns)
        chances = np.ones((len(seats), self._logs.shape[1]))
        chances[:, 0] = at_night[each, seats] * nights["ways"][each, seats]  # against a prior of random moves
        for move, (mover, action) in enumerate(zip(self._movers, self._actions, strict=True), 1):
            if len(rows := np.flatnonzero(seats == mover)):
                chances[rows, move] = model.probabilities(tables, rows)[:, action]
            impose(tables, each, np.full(len(each), action))
        listed = zip(*(nights[field].tolist() for field in ("ways", "named", "dealt")), seats.tolist(), strict=True)
        priors = [  # from plain lists, since Python reads a record's fields ten times slower
            log_prior(cast(Night, SimpleNamespace(ways=ways, named=named, dealt=dealt)), seat, self._places)
            for ways, named, dealt, seat in listed
        ]
        self._nights, self._seats = np.append(self._nights, nights).view(Night.dtype), np.append(self._seats, seats)
        self._logs = np.vstack([self._logs, np.log(np.maximum(chances, np.exp(IMPOSSIBLE)))])
        self._priors = np.append(self._priors, priors)

    def are_possible(self, nights: Array) -> Array:
        """[night] whether the model could have made every move, as far as it has been asked."""
        ruled_out = self._asked("infoset")[(self._logs <= IMPOSSIBLE + 1e-9).any(axis=1)]
        groups = self._asked("group")
        hopeless = np.setdiff1d(groups, groups[(self._logs > IMPOSSIBLE + 1e-9).all(axis=1)])
        fails = np.isin(nights["infoset"], ruled_out) | np.isin(nights["group"], hopeless)
        return np.asarray(~fails.any(axis=1))

    def target(self, heard: float, generator: np.random.Generator) -> Target:
        """After the night and `heard` moves of the day. A move that is half heard counts with half its logarithm."""
        game, powers = self._observed.game, np.clip(heard + 1 - np.arange(self._logs.shape[1]), 0, 1)
        scores = self._logs @ powers
        groups, which = np.unique(self._asked("group"), return_inverse=True)
        means = np.log(np.bincount(which, np.exp(scores)) / np.bincount(which))
        keys = np.append(self._asked("infoset"), groups)
        order = np.argsort(keys)
        guesses = -np.log(len(game.action_names)) * np.bincount(self._movers, powers[1:], game.players)
        picked = self._pick_templates(scores, self._movers[: int(np.ceil(heard))][-1:], generator)
        templates = self._nights[picked], self._seats[picked]
        return Target(keys[order], np.append(scores, means)[order], guesses, _CONTRADICTION, *templates)

    def _pick_templates(self, scores: Array, latest: Array, generator: np.random.Generator) -> Array:
        """By how well each explains its own seat's moves. The seat that has just moved gets about a third."""
        if not len(scores):
            return np.zeros(0, np.int64)
        weights = np.exp(scores + self._priors)
        weights /= np.bincount(self._seats, weights)[self._seats]
        weights[np.isin(self._seats, latest)] *= len(self._others) / 2
        picked: Array = generator.choice(len(weights), _TEMPLATES, p=weights / weights.sum())
        return picked
