"""Bayes' rule over the nights: how likely a model is to have made the moves that were seen."""

import copy
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar, cast

import numpy as np

from hiddenroles.agents.beliefs.deals import random_legal
from hiddenroles.agents.beliefs.nights import Nights
from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.provenance import fingerprint
from hiddenroles.agents.runner.probing import Probe
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_number
from hiddenroles.common.errors import InputError
from hiddenroles.common.progress import metered
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.branching import copy_rows, impose
from hiddenroles.envs.engine.jit.compiled import Kernel
from hiddenroles.envs.engine.tables import Tables

Derived = TypeVar("Derived")

DEFAULT_NOISE = 0.05
_MOST_KEPT = 4
_shared: dict[object, Any] = {}
_STEPS_AT_ONCE = 10_000_000  # of all nights in one call of the kernel, which Ctrl-C cannot break into


class NoisyModel(Probe):
    """How a listener thinks that seats play: as an agent does, except for a share of uniformly random moves."""

    def __init__(self, agent: AgentSpec, game: Game, noise: float) -> None:
        self.noise = check_number("noise", noise, 0, 1)
        super().__init__(agent, game)
        self._given = agent
        self.kept: dict[object, Any] = {}  # may be shared among copies of one model

    @functools.cached_property
    def _fingerprint(self) -> str | None:
        """Only ours are sure to play alike whenever it is the same."""
        is_ours = type(self.agent).__module__.startswith("hiddenroles.")
        return fingerprint(self._given, self.agent) if is_ours else None

    def derived(self, key: object, make: Callable[[], Derived]) -> Derived:
        """`make()`, or what it gave lately for that key and an equal model."""
        kept, key = _shared if self._fingerprint else self.kept, (key, self._fingerprint, self.noise)
        if (found := kept.get(key)) is None:
            if len(kept) >= _MOST_KEPT:
                kept.clear()
            found = kept[key] = make()
        return cast(Derived, found)

    def probabilities(self, tables: Tables, rows: Array) -> Array:
        legal = tables.legal[rows]
        uniform = legal / legal.sum(axis=1, keepdims=True)
        mixed: Array = uniform + (1 - self.noise) * (super().probabilities(tables, rows) - uniform)
        return mixed

    def sample(self, tables: Tables, rows: Array, generator: np.random.Generator) -> Array:
        actions = self.choose(tables, rows)
        noisy = generator.random(len(rows)) < self.noise
        actions[noisy] = random_legal(tables.legal[rows[noisy]], generator)
        return actions

    def could_not_have(self) -> InputError:
        return InputError(f"{self.name} could not have played this way with noise={self.noise:g}")


class Evidence:
    """A seat's moves depend on the night only through its infoset, so one example of each infoset is replayed."""

    def __init__(self, nights: Nights, model: NoisyModel, among: Array | slice = slice(None)) -> None:
        self.nights, self._model = nights, model
        self.infosets = nights.infosets[among]
        self.cards = nights.cards[among]
        self.prior = np.ones(len(self.cards))  # [night] unscaled, at dawn
        self._examples = []
        for seat in metered(range(nights.game.players)):
            infosets, examples = nights.examples(seat, among)
            dawns, chances = nights.replay(examples, model)
            by_infoset = np.zeros(nights.most_infosets)
            by_infoset[infosets] = chances[:, seat]
            self.prior *= by_infoset[self.infosets[:, seat]]
            self._examples.append((infosets, dawns))

    def within(self, among: Array, model: NoisyModel) -> Self:
        """For some of its nights. `model` is the caller's own copy of the model, since one serves one thread."""
        part = copy.copy(self)
        part._model, part.infosets, part.cards, part.prior = (
            model,
            self.infosets[among],
            self.cards[among],
            self.prior[among],
        )
        part._examples = []
        for seat, (infosets, dawns) in enumerate(self._examples):
            rows = np.flatnonzero(np.bincount(part.infosets[:, seat], minlength=self.nights.most_infosets)[infosets])
            part._examples.append((infosets[rows], copy_rows(dawns, rows)))
        return part

    def likelihoods(self, movers: Array, actions: Array) -> Array:
        """[game, move, infoset] the chance of each of the day's moves, `actions[game, move]`, by `movers[move]`."""
        games = len(actions)
        found = np.zeros((games, len(movers), self.nights.most_infosets))
        for seat, (infosets, dawns) in enumerate(metered(self._examples)):
            tables = copy_rows(dawns, np.tile(dawns.rows, games))
            for move in range(np.flatnonzero(movers == seat).max(initial=-1) + 1):
                if (tables.seats != movers[move]).any():  # the rules trust `impose`, even once a game is over
                    raise InputError("the view has turns missing or out of order")
                made = actions[:, move].repeat(len(infosets))
                if movers[move] == seat:
                    chances = self._model.probabilities(tables, tables.rows)[tables.rows, made]
                    found[:, move, infosets] = chances.reshape(games, -1)
                impose(tables, tables.rows, made)
        return found

    def marginals(self, movers: Array, likelihoods: Array, members: Array | None = None) -> Array:
        """[moves + 1, place, role] for one game, from dawn on. NaN once no night among `members` could explain it."""
        game = self.nights.game
        out = np.zeros((len(movers) + 1, self.cards.shape[1], len(game.roles)))
        members = np.arange(len(self.prior)) if members is None else members
        step = _STEPS_AT_ONCE // len(out)
        for part in (members[first : first + step] for first in range(0, len(members), step)):
            _accumulate_kernel(part, self.prior, self.infosets, self.cards, movers, likelihoods, out)
        with np.errstate(invalid="ignore"):
            out /= out[:, :1].sum(axis=2, keepdims=True)
        return out

    def weights(self, movers: Array, likelihoods: Array) -> Array:
        """[night] unscaled, after all of one game's moves."""
        weights = self.prior.copy()
        for mover, chances in zip(movers, likelihoods, strict=True):
            weights *= chances[self.infosets[:, mover]]
        return weights


def _accumulate(
    members: Array, prior: Array, infosets: Array, cards: Array, movers: Array, likelihoods: Array, out: Array
) -> None:
    for night in members:
        weight = prior[night]
        for step in range(len(out)):
            if step:
                weight *= likelihoods[step - 1, infosets[night, movers[step - 1]]]
            for place in range(cards.shape[1]):
                out[step, place, cards[night, place]] += weight


_accumulate_kernel = Kernel(_accumulate, "", [Path(__file__).parent])
