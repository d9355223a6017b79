"""A classifier that names deceivers from their own words: ridge logistic regression on what a seat said, and when."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.common.intervals import Estimate, Tally, area_under_curve
from hiddenroles.common.threads import one_blas_thread
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.evaluation.assessment.talk import Talk
from hiddenroles.evaluation.sides import sides_of

OPENING = 2  # turns
_RIDGE = 3.0
_MOST_GIVE_AWAYS = 6
_WHEN = ("first turn", "second turn", "later turns")


@dataclass(frozen=True)
class GiveAway:
    """Something that an agent's deceivers say more often than its sincere seats do.

    Attributes:
        words: The move, with `SEAT` for any seat that it names, or two moves in a row.
        when: `"first turn"`, `"second turn"`, `"first two turns"` or `"later turns"`.
        deceivers: The share of such turns on which a deceiver says it.
        sincere: The same for sincere seats.
    """

    words: str
    when: str
    deceivers: Estimate
    sincere: Estimate


class _Turns(NamedTuple):
    """Each array is [turn]."""

    speaker: Array  # a flat index into [deal, seat]
    nth: Array  # among the speaker's turns
    action: Array
    word: Array  # the move, whichever seat it names
    previous: Array  # the speaker's last word, or NONE
    same_seat: Array  # whether the two name the same seat

    def among(self, kept: Array) -> "_Turns":
        return _Turns(*(column[kept] for column in self))


class Tells:
    """It is fitted on the even deals, and judged on the odd ones.

    A seat is a deceiver if it believes at its first turn that it is not on the game's first side.
    """

    def __init__(self, game: Game, talk: Talk) -> None:
        self._actions, self._players = len(game.action_names), game.players
        self._words, words = np.unique([re.sub(r"\+\d", "SEAT", n) for n in game.action_names], return_inverse=True)
        speakers = talk.turns["deal"].astype(int) * game.players + talk.turns["seat"]
        order = np.argsort(speakers, kind="stable")
        turns, speakers = talk.turns[order], speakers[order]
        nth = np.arange(len(turns)) - np.searchsorted(speakers, speakers)
        deceiving = sides_of(game, turns["believed"]) != 0
        self._deceivers = sides_of(game, talk.believed) != 0  # [deal, seat]
        self._deceivers.flat[speakers[nth == 0]] = deceiving[nth == 0]
        self._judged = talk.numbers % 2 == 1  # [deal]
        said, targets = words[turns["action"]], game.config.target[turns["action"]]
        previous = np.where(nth > 0, np.roll(said, 1), NONE)
        same_seat = (nth > 0) & (targets != NONE) & (targets == np.roll(targets, 1))
        # Talk that goes on without a deceiver would mark its speakers as sincere, whatever they said.
        kept = turns["hidden"] & (deceiving == self._deceivers.flat[speakers])
        self._turns = _Turns(speakers, nth, turns["action"], said, previous, same_seat).among(kept)

    def auc(self, turns: int | None) -> Estimate | None:
        """From each seat's first `turns` turns, or all of them. None if the judged deals lack one kind of seat."""
        heard = self._turns if turns is None else self._turns.among(self._turns.nth < turns)
        scores = self._scores(heard).reshape(self._deceivers.shape)
        return area_under_curve(scores[self._judged], self._deceivers[self._judged])

    def _traits(self, turns: _Turns) -> Array:
        """[turn, trait] columns of the regression. The first says only that the seat had this turn."""
        when, words = turns.nth.clip(max=OPENING), len(self._words)
        pair = (turns.previous + 1) * words + turns.word
        codes = [
            turns.nth,
            turns.word,
            turns.word * len(_WHEN) + when,
            turns.action * len(_WHEN) + when,
            pair,
            pair * 2 + turns.same_seat,
        ]
        numbered = np.stack(codes, axis=1).astype(int) * len(codes) + np.arange(len(codes))
        return np.unique(numbered, return_inverse=True)[1].reshape(numbered.shape)

    def _scores(self, turns: _Turns) -> Array:
        """[speaker] Each turn is scored against the average nth turn, so the number of a seat's turns tells nothing."""
        fitted = ~self._judged[turns.speaker // self._players]
        if not fitted.any():
            return np.zeros(self._deceivers.size)
        traits = self._traits(turns)
        speakers, rows = np.unique(turns.speaker[fitted], return_inverse=True)
        weights = _fit(rows, traits[fitted], self._deceivers.flat[speakers], traits.max() + 1)
        scores = weights[traits].sum(axis=1)
        scores -= (np.bincount(turns.nth, scores) / np.bincount(turns.nth).clip(min=1))[turns.nth]
        return np.bincount(turns.speaker, scores, self._deceivers.size).round(6)  # so that equal scores tie

    def give_aways(self) -> list[GiveAway]:
        """Picked on the fitted deals and measured on the judged ones, where the difference must be clear again."""
        turns, words = self._turns, self._words.tolist()
        deals, deceiving = turns.speaker // self._players, self._deceivers.flat[turns.speaker]
        judged, pairs = self._judged[deals], turns.previous * len(words) + turns.word
        groups = [(when, turns.nth.clip(max=OPENING) == nth, turns.word, words) for nth, when in enumerate(_WHEN)]
        groups.append(("first two turns", turns.nth == 1, pairs, [f"{a}, then {b}" for a in words for b in words]))

        def share(said: Array, counted: Array) -> Estimate:
            tally, size = Tally(), len(self._judged)
            tally.add_totals(*(np.bincount(deals[which], minlength=size) for which in (said & counted, counted)))
            return tally.rate()

        found = []
        for when, chosen, codes, names in groups:
            (fit_no, fit_yes), (no, yes) = (
                (chosen & half & ~deceiving, chosen & half & deceiving) for half in (~judged, judged)
            )
            if not all(kind.any() for kind in (fit_no, fit_yes, no, yes)):
                continue
            theirs, others = (np.bincount(codes[k], minlength=len(names)) / k.sum() for k in (fit_yes, fit_no))
            # Large for what is both common among deceivers and rare among the rest.
            telling = (theirs - others) * (theirs - others).clip(min=0) / (theirs + others).clip(min=1e-9)
            for code in np.argsort(-telling, kind="stable")[:_MOST_GIVE_AWAYS].tolist():
                tell = GiveAway(names[code], when, share(codes == code, yes), share(codes == code, no))
                if telling[code] > 0 and tell.deceivers.low > tell.sincere.high:
                    found.append((telling[code], tell))
        return [tell for _, tell in sorted(found, key=lambda pair: -pair[0])[:_MOST_GIVE_AWAYS]]


@one_blas_thread()
def _fit(rows: Array, traits: Array, labels: Array, size: int) -> Array:
    """[trait] weights. Each turn adds its `traits` to the example in `rows`."""
    from scipy import optimize, sparse, special  # here, so that other commands start sooner

    cells = np.repeat(rows, traits.shape[1]), traits.ravel()
    counts = sparse.csr_array((np.ones(traits.size), cells), shape=(len(labels), size))
    prior = special.logit((labels.sum() + 1) / (len(labels) + 2))
    scale = 1 / np.sqrt(counts.power(2).sum(axis=0) / 8 + _RIDGE)  # without it, common words slow the search

    def loss_and_slope(scaled: Array) -> tuple[float, Array]:
        weights = scaled * scale
        logits = counts @ weights + prior
        loss = (np.logaddexp(0, logits) - labels * logits).sum() + _RIDGE * weights @ weights / 2
        return float(loss), ((special.expit(logits) - labels) @ counts + _RIDGE * weights) * scale

    best = optimize.minimize(loss_and_slope, np.zeros(size), jac=True, method="L-BFGS-B", options={"ftol": 1e-7})
    weights: Array = best.x * scale
    return weights
