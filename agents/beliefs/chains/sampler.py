"""Sequential Monte Carlo over nights: start from those that fit the viewer's knowledge, and follow the day's moves."""

from typing import NamedTuple

import numpy as np

from hiddenroles.agents.beliefs.chains.likelihoods import Likelihoods
from hiddenroles.agents.beliefs.chains.steps import Known, Night, Scratch, Target, walk
from hiddenroles.agents.beliefs.evidence import NoisyModel
from hiddenroles.agents.beliefs.observed import Observed
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.events import Log
from hiddenroles.envs.core.structs import MAX_PLACES, NONE, GameState
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.envs.one_night import events

_ISLANDS = 8  # chains are resampled only within one, so that their disagreement measures the error
_PATIENCE = 100  # rounds of looking for a night that fits
_MISS_PENALTY = 2.5
_STEPS_A_ROUND = 40


class Effort(NamedTuple):
    chains: int
    steps: int  # by each chain, over the whole day
    questions: int  # for the model, over the whole day, beside one infoset of each group
    survey: int  # random nights in which to look for groups


FOR_WORLDS, FOR_POSTERIOR = Effort(256, 400, 2400, 12_000), Effort(1024, 800, 20_000, 60_000)


def _known(observed: Observed) -> Known:
    numbers, kinds = observed.numbers, observed.numbers[:, 0]
    at_night = np.cumsum(np.isin(kinds, (events.LAP, events.VOTING))) == 0
    public = (events.HOUR, events.ACTED, *([events.DEALT] if observed.game.config.deal_shown else []))
    endings = numbers[kinds == events.END, 1]
    private, ending = numbers[at_night & ~np.isin(kinds, public)], int(endings[0]) if len(endings) else NONE
    return Known(observed.seat, observed.turns, private, observed.actions, observed.shown, ending)


class Sampler:
    """`nights` is a sample of the posterior at dawn, and then after each move that `hear` takes in."""

    def __init__(self, observed: Observed, model: NoisyModel, effort: Effort, generator: np.random.Generator) -> None:
        game, self._generator, self._known = observed.game, generator, _known(observed)
        self._model = model
        self._places = len(observed.places) if game.config.shuffled else 0
        tables, configs, streams = Tables(game, 2, logged=True), game.configs.copy(), np.zeros(1, GameState.dtype)
        configs["shuffled"], streams["key"] = False, generator.integers(2**63)
        log = Log(tables.events[0], tables.statements[0])
        self._scratch = Scratch(tables.games, configs, tables.legal[0], log, np.zeros(1, Night.dtype), streams)
        empty = np.zeros(0, np.uint64), np.zeros(0), np.zeros(game.players)
        self._target = Target(*empty, _MISS_PENALTY, np.zeros(0, Night.dtype), np.zeros(0, np.int64))

        self.moves = min(len(observed.actions), game.max_statements + game.players)  # shots say little
        self._heard, self._steps = 0, max(5, effort.steps // (2 * self.moves + 2))
        infosets = effort.questions // max(1, -(-self.moves // game.players))
        self._infosets = infosets // (2 * self.moves + 1)
        self._likelihoods = Likelihoods(observed, model, self.moves, self._places)
        survey = self._vary(self._fit_the_view(effort.chains), effort.survey)
        self._likelihoods.learn(survey, infosets // 2)
        self._walk(survey, 0, self._likelihoods.target(0, generator))
        self.nights = survey[self._drawn(survey["score"][None], effort.chains)[0]]
        self._walk(self.nights, self._steps)
        self._likelihoods.learn(self.nights, self._infosets)
        self._move_on(0)

    def _walk(self, nights: Array, steps: int, target: Target | None = None) -> None:
        self._target = target or self._target
        walk(nights, steps, self._places, self._known, self._target, self._scratch)

    def _drawn(self, scores: Array, count: int) -> Array:
        """[row, count] by systematic resampling, which keeps each once where the scores are equal."""
        totals = np.exp(scores - scores.max(axis=1, keepdims=True)).cumsum(axis=1)
        points = (np.arange(count) + self._generator.random((len(scores), 1))) / count * totals[:, -1:]
        return np.array([np.searchsorted(row, at, side="right") for row, at in zip(totals, points, strict=True)])

    def _shuffle(self, nights: Array, kept: int) -> None:
        """New cards, and new luck, everywhere but in the set of places `kept`."""
        places = [place for place in range(self._places) if not kept >> place & 1]
        nights["dealt"][:, places] = self._generator.permuted(nights["dealt"][:, places], axis=1)
        seats = np.arange(nights["luck"].shape[1]) != (self._known.viewer if kept else NONE)
        nights["luck"][:, seats] = self._generator.random(nights["luck"][:, seats].shape)

    def _fit_the_view(self, count: int) -> Array:
        nights = np.zeros(count, Night.dtype)
        nights["dealt"] = self._scratch.configs["cards"][0, :MAX_PLACES]
        self._shuffle(nights, 0)
        for done in range(_PATIENCE):
            self._walk(nights, _STEPS_A_ROUND)
            if np.mean(nights["misses"] == 0) > 0.5 / (1 + done):  # a rare sight is costly to find many times over
                break
            nights = nights[self._drawn(nights["score"][None] / _MISS_PENALTY, count)[0]]
        if not (fitting := nights["misses"] == 0).any():
            raise InputError("no night fits this view")
        found: Array = nights[fitting]
        return found

    def _vary(self, nights: Array, count: int) -> Array:
        """Many nights from a few: all that the viewer has not seen is dealt again, wherever the result still fits."""
        viewer, originals = self._known.viewer, nights[np.arange(count) % len(nights)]
        varied = originals.copy()
        self._shuffle(varied, 0 if viewer == NONE else int(nights["named"][0, viewer]))
        self._walk(varied, 0)
        misfits = varied["misses"] > 0
        varied[misfits] = originals[misfits]
        return varied

    def _move_on(self, heard: float) -> None:
        before = self.nights["score"].copy()
        self._walk(self.nights, 0, self._likelihoods.target(heard, self._generator))
        gains = (self.nights["score"] - before).reshape(_ISLANDS, -1)
        drawn = self._drawn(gains, gains.shape[1]) + gains.shape[1] * np.arange(_ISLANDS)[:, None]
        self.nights = self.nights[drawn.ravel()]
        self._walk(self.nights, self._steps)

    def hear(self) -> None:
        """Take in the next of the `moves`, in two halves: one statement can be thousands of times likelier if true."""
        self._move_on(self._heard + 0.5)
        self._heard += 1
        self._likelihoods.learn(self.nights, self._infosets)
        self._move_on(self._heard)

    def settle(self) -> None:
        """After the last move: keep only nights in which the model could have made them all."""
        for _ in range(_PATIENCE):
            self._likelihoods.learn(self.nights, 0)
            if (possible := self._likelihoods.are_possible(self.nights)).mean() > 0.5:
                break
            self.nights = self.nights[self._drawn(self.nights["score"][None] / 10, len(self.nights))[0]]
            self._walk(self.nights, _STEPS_A_ROUND)
            self._move_on(self._heard)
        else:
            if not (possible := self._likelihoods.are_possible(self.nights)).any():
                raise self._model.could_not_have()
        self.nights[~possible] = self._generator.choice(self.nights[possible], (~possible).sum())

    def marginals(self, places: int, roles: int) -> tuple[Array, float]:
        """[place, role] the share of nights with that final card, and the largest standard error among them."""
        held = self.nights["cards"][:, :places, None] == np.arange(roles)
        islands = held.reshape(_ISLANDS, -1, places, roles).mean(axis=1)
        return islands.mean(axis=0), float(islands.std(axis=0, ddof=1).max() / np.sqrt(_ISLANDS))
