"""Who is on the mastermind's side? An estimate from sampled games.

The hidden hands and decks are far too many to list, and a sampled world almost never fits a whole history. So the
model plays many games, and two logits are fitted to what an observer saw in them: one over who is the mastermind, and
one over who is the convert, if anyone.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from hiddenroles.agents.beliefs.evidence import DEFAULT_NOISE, NoisyModel
from hiddenroles.agents.beliefs.logit import Logit
from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.runner.loop import Runner
from hiddenroles.agents.runner.pace import metering
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_choice, check_whole
from hiddenroles.common.errors import InputError
from hiddenroles.common.intervals import Estimate, Z
from hiddenroles.common.progress import Meter, metered
from hiddenroles.envs.catalog import game_of
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import OBSERVATION, Seen
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.envs.engine.tables import PUBLIC, Tables
from hiddenroles.envs.mastermind import roles
from hiddenroles.envs.mastermind.game import Mastermind

DEFAULT_GAMES, FEWEST_GAMES, MAX_GAMES = 8000, 200, 50_000
_FIRST_GAME = 2**60  # apart from any game that is measured
_BLOCK = 200
_SNAPSHOT_CHANCE = 0.03  # at each move
_PUBLIC, _EXPLORER, _GUILTY = range(3)  # each kind of observer has its own fit
_BINS = 10


class _Traits:
    """What an observation says about each seat, in a form that is the same for every seat."""

    def __init__(self, game: Game) -> None:
        self._game, layout = game, game.layout
        self._blocks = [
            block
            for block in layout.blocks
            if block.seen is not Seen.NEVER and block.axes.count("seat") > (block.seen is Seen.OWN)
        ]

    def block(self, observations: Array, name: str) -> Array:
        layout = self._game.layout
        return observations[:, layout.slices[name]].reshape(len(observations), *layout.shapes[name])

    def _parts(self, observations: Array) -> Iterator[Array]:
        for block in self._blocks:
            values, seats = (
                self.block(observations, block.name),
                [k + 1 for k, a in enumerate(block.axes) if a == "seat"],
            )
            values = np.moveaxis(values, seats, range(1, 1 + len(seats)))
            if block.seen is Seen.OWN:
                yield values[:, 0]
            elif len(seats) == 2:  # what it did to others and they to it, in all and with the observer
                yield from (values.sum(2, np.int16), values.sum(1, np.int16), values[:, :, 0], values[:, 0])
            elif block.axes[-1] not in ("choice", "strike", "weapon"):  # these name seats, or say little
                yield values

    def __call__(self, observations: Array) -> Array:
        """[row, seat, trait], with seats counted from the observer."""
        parts = [part.reshape(*part.shape[:2], -1) for part in self._parts(observations)]
        traits: Array = np.sqrt(np.concatenate(parts, axis=2), dtype=np.float32)  # repeats count for less
        return traits


class SideBeliefs:
    """Estimates the probability that each seat of a Mastermind game is now on the mastermind's side.

    There are too many hidden hands for an exact answer. So making this object plays many games, and fits a conditional
    logit to what observers saw in them. It then measures its own error on fresh games.

    Args:
        env: A Mastermind environment, which gives the options.
        model: The policy that every seat is supposed to play, or its name or path. Player classes and language models
            give no probabilities, so they cannot be used.
        noise: The share of moves that are supposed to be random instead, from 0 to 1. It keeps a move that `model`
            never makes from ruling out every possibility.
        games: The number of games to fit to, from 200 to 50,000.
        seed: Fixes those games.

    Attributes:
        calibration_error: The mean gap between the estimated probability and the true frequency, over ten bins. It is a
            dict with a value for a `"seat"` as the observer and one for the `"public"`.
        brier_score: The mean squared error of the probabilities, as a dict with the same keys.
    """

    def __init__(
        self,
        env: Any,
        *,
        model: AgentSpec = "scripted",
        noise: float = DEFAULT_NOISE,
        games: int = DEFAULT_GAMES,
        seed: int = 0,
    ) -> None:
        self._game = game = game_of(env)
        if not isinstance(game, Mastermind):
            raise InputError("SideBeliefs is for Mastermind; One Night has exact beliefs, from posterior(view)")
        games, seed = check_whole("games", games, FEWEST_GAMES, MAX_GAMES), check_seed(seed)
        self._traits, player = _Traits(game), NoisyModel(model, game, noise)
        parts = np.split(np.arange(games), range(_BLOCK, games, _BLOCK))
        blocks = [self._snapshots(player, seed, numbers) for numbers in metered(parts, "sampling games")]
        seen, truth, numbers = map(np.concatenate, zip(*blocks, strict=True))
        self._fits: dict[tuple[int, int], Logit] = {}
        observers = np.ones(len(seen), bool), truth[:, 0] == 0, truth[:, 0] != 0
        with Meter(2 * sum(int(rows.sum()) for rows in observers), "fitting beliefs") as meter:
            for (observer, rows), role in itertools.product(enumerate(observers), (roles.MASTERMIND, roles.CONVERT)):
                meter.take(int(rows.sum()))
                observations = seen[rows] * (game.layout.public if observer == _PUBLIC else 1)
                holders = truth[rows] == role
                holder = np.where(holders.any(axis=1), holders.argmax(axis=1), game.players)
                self._fits[observer, role] = Logit(*self._question(observations, observer, role), holder, numbers[rows])
        starts = metered(range(games, games + games // 4, _BLOCK), "testing beliefs")
        tests = [self._snapshots(player, seed, np.arange(first, first + _BLOCK)) for first in starts]
        seen, truth, _ = map(np.concatenate, zip(*tests, strict=True))
        self.calibration_error: dict[str, float] = {}
        self.brier_score: dict[str, float] = {}
        for name, public in (("seat", False), (PUBLIC, True)):
            self._score(
                name, self.chances(seen, public=public)[0][:, 1:].ravel(), (truth[:, 1:] != roles.EXPLORER).ravel()
            )

    def _snapshots(self, player: NoisyModel, seed: int, numbers: Array) -> tuple[Array, Array, Array]:
        """At random moments of those games: a random seat's observation, the roles from that seat, and the game."""
        players, generator = self._game.players, np.random.default_rng([seed, numbers[0]])
        tables, taken = Tables(self._game, len(numbers), logged=False, skip_forced=True), []

        def observe_and_choose(rows: Array) -> Array:
            shot = rows[generator.random(len(rows)) < _SNAPSHOT_CHANCE]
            seats = generator.integers(players, size=len(shot))
            truth = tables.games["role"][shot[:, None], (seats[:, None] + np.arange(players)) % players]
            taken.append((tables.features(shot, seats, OBSERVATION), truth, numbers[shot]))
            return player.sample(tables, rows, generator)

        runner = Runner(tables, [], dictate=observe_and_choose).start(tables.rows, seed, _FIRST_GAME + numbers)
        with metering(tables):
            runner.play()
        seen, truth, games = map(np.concatenate, zip(*taken, strict=True))
        return seen, truth, games

    def _question(self, observations: Array, observer: int, role: int) -> tuple[Array, Array]:
        """Each candidate's traits, and whether it is possible. The last candidate is "nobody"."""
        traits = np.pad(self._traits(observations), ((0, 0), (0, 1), (0, 2)))
        traits[:, -1, -2] = 1
        traits[:, -1, -1] = np.sqrt(self._traits.block(observations, "clock")[:, 0])
        known = self._traits.block(observations, "role") != 0
        possible = np.column_stack([~known.any(axis=2), np.full(len(known), role == roles.CONVERT)])
        shown = known[:, :, role].any(axis=1)
        possible[shown] = np.pad(known[shown, :, role], ((0, 0), (0, 1)))
        return traits, possible

    def chances(self, observations: Array, *, public: bool = False) -> tuple[Array, Array]:
        """Estimate who is on the mastermind's side, for many observations at once.

        Args:
            observations: An array [n, features] of seats' observations.
            public: If True, only the part of each observation that everyone knows is used.

        Returns:
            The probabilities and their standard errors, each [n, players]. Seats are counted from the observer, so
            column 0 is the observer itself.
        """
        observations, features = np.asarray(observations), len(self._game.layout.names)
        if observations.ndim != 2 or observations.shape[1] != features:
            raise InputError(f"observations must have the shape [n, {features}], not {list(observations.shape)}")
        observations = observations * self._game.layout.public if public else observations
        guilty = self._traits.block(observations, "role")[:, 0, roles.EXPLORER] == 0
        observers = np.full(len(guilty), _PUBLIC) if public else np.where(guilty, _GUILTY, _EXPLORER)
        chances, errors = np.zeros((2, len(observations), self._game.players))
        for (observer, role), fit in self._fits.items():
            if (rows := observers == observer).any():
                chance, error = fit.predict(*self._question(observations[rows], observer, role))
                chances[rows] += chance[:, :-1]
                errors[rows] += error[:, :-1]
        return chances.clip(0, 1), errors

    def _score(self, name: str, chances: Array, truth: Array) -> None:
        bins = np.minimum(chances * _BINS, _BINS - 1).astype(int)
        self.calibration_error[name] = float(np.abs(np.bincount(bins, chances - truth)).sum() / len(truth))
        self.brier_score[name] = float(np.mean((chances - truth) ** 2))

    def posterior(self, env: Any, viewer: str = PUBLIC) -> dict[str, Estimate]:
        """Estimate who is on the mastermind's side in a game in progress, from one viewer's observation alone.

        Args:
            env: A Mastermind AEC environment with the options that this object was made for.
            viewer: A seat's name, or `"public"`.

        Returns:
            An `Estimate` of the probability for each seat, by the seat's name. Its 95% interval covers the luck of the
            sampled games, but not what the fit cannot express.
        """
        game = self._game
        if game_of(env).options != game.options:
            raise InputError("this env has other options than those that the beliefs were sampled for")
        public = check_choice("viewer", viewer, (PUBLIC, *game.agents)) == PUBLIC
        seat = 0 if public else game.agents.index(viewer)
        found = self.chances(env.unwrapped.observe(game.agents[seat])["observation"][None], public=public)
        chances, errors = (np.roll(values[0], seat).tolist() for values in found)
        return {
            agent: Estimate(chance, max(0.0, chance - Z * error), min(1.0, chance + Z * error))
            for agent, chance, error in zip(game.agents, chances, errors, strict=True)
        }
