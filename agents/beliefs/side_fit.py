"""Who holds a role in Mastermind? An estimate from sampled games.

The model plays many games, and two logits are fitted to what an observer saw in them: one over who is the mastermind,
and one over who is the convert, if anyone.
"""

from collections.abc import Iterator

import numpy as np

from hiddenroles.agents.beliefs.evidence import NoisyModel
from hiddenroles.agents.beliefs.logit import Logit
from hiddenroles.agents.runner.loop import Runner
from hiddenroles.agents.runner.pace import metering
from hiddenroles.common.arrays import Array
from hiddenroles.common.progress import metered
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import OBSERVATION, Seen
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.envs.mastermind import roles

BLOCK = 200  # games
GUILTY_ROLES = (roles.MASTERMIND, roles.CONVERT)
OBSERVERS = _PUBLIC, _EXPLORER, _GUILTY = range(3)  # each kind has its own fit
_FIRST_GAME = 2**60  # apart from any game that is measured
_SNAPSHOT_CHANCE = 0.03  # at each move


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


class SideFit:
    """Each logit is fitted when it is first needed."""

    def __init__(self, game: Game, model: NoisyModel, games: int, seed: int) -> None:
        self._game, self._model, self._seed, self._traits = game, model, seed, _Traits(game)
        parts = np.split(np.arange(games), range(BLOCK, games, BLOCK))
        blocks = [self.snapshots(numbers) for numbers in metered(parts, "sampling games")]
        self._seen, self._truth, self._numbers = map(np.concatenate, zip(*blocks, strict=True))
        self._logits: dict[tuple[int, int], Logit] = {}

    def snapshots(self, numbers: Array) -> tuple[Array, Array, Array]:
        """At random moments of those games: a random seat's observation, the roles from that seat, and the game."""
        players, generator = self._game.players, np.random.default_rng([self._seed, numbers[0]])
        tables, taken = Tables(self._game, len(numbers), logged=False, skip_forced=True), []

        def observe_and_choose(rows: Array) -> Array:
            shot = rows[generator.random(len(rows)) < _SNAPSHOT_CHANCE]
            seats = generator.integers(players, size=len(shot))
            truth = tables.games["role"][shot[:, None], (seats[:, None] + np.arange(players)) % players]
            taken.append((tables.features(shot, seats, OBSERVATION), truth, numbers[shot]))
            return self._model.sample(tables, rows, generator)

        runner = Runner(tables, [], dictate=observe_and_choose).start(tables.rows, self._seed, _FIRST_GAME + numbers)
        with metering(tables):
            runner.play()
        seen, truth, games = map(np.concatenate, zip(*taken, strict=True))
        return seen, truth, games

    def _question(self, observations: Array, role: int) -> tuple[Array, Array]:
        """Each candidate's traits, and whether it is possible. The last candidate is "nobody"."""
        traits = np.pad(self._traits(observations), ((0, 0), (0, 1), (0, 2)))
        traits[:, -1, -2] = 1
        traits[:, -1, -1] = np.sqrt(self._traits.block(observations, "clock")[:, 0])
        known = self._traits.block(observations, "role") != 0
        possible = np.column_stack([~known.any(axis=2), np.full(len(known), role == roles.CONVERT)])
        shown = known[:, :, role].any(axis=1)
        possible[shown] = np.pad(known[shown, :, role], ((0, 0), (0, 1)))
        return traits, possible

    def examples(self, observer: int) -> Array:
        """[snapshot] whether it teaches that kind of observer."""
        return np.asarray((observer == _PUBLIC) | ((self._truth[:, 0] == roles.EXPLORER) == (observer == _EXPLORER)))

    def logit(self, observer: int, role: int) -> Logit:
        if (observer, role) not in self._logits:
            rows = self.examples(observer)
            observations = self._seen[rows] * (self._game.layout.public if observer == _PUBLIC else 1)
            holders = self._truth[rows] == role
            holder = np.where(holders.any(axis=1), holders.argmax(axis=1), self._game.players)
            self._logits[observer, role] = Logit(*self._question(observations, role), holder, self._numbers[rows])
        return self._logits[observer, role]

    def holders(self, observations: Array, role: int, public: bool) -> Array:
        """[chance or its standard error, row, candidate]. Seats count from the observer, and the last is "nobody"."""
        observations = observations * self._game.layout.public if public else observations
        guilty = self._traits.block(observations, "role")[:, 0, roles.EXPLORER] == 0
        observers = np.full(len(guilty), _PUBLIC) if public else np.where(guilty, _GUILTY, _EXPLORER)
        found = np.zeros((2, len(observations), self._game.players + 1))
        for observer in np.unique(observers).tolist():
            rows = observers == observer
            found[:, rows] = self.logit(observer, role).predict(*self._question(observations[rows], role))
        return found


class ModelTest:
    """Tells the games of one fit's model from those of another's, by what an observer has seen the other seats do."""

    def __init__(self, first: SideFit, second: SideFit) -> None:
        self._traits, fits = first._traits, (first, second)
        seen, games = np.concatenate([fit._seen for fit in fits]), np.concatenate([fit._numbers for fit in fits])
        self._logit = Logit(*self._question(seen), np.repeat([0, 1], [len(fit._seen) for fit in fits]), games)

    def _question(self, observations: Array) -> tuple[Array, Array]:
        others = np.pad(self._traits(observations)[:, 1:].mean(axis=1), ((0, 0), (0, 1)), constant_values=1)
        return np.stack([others, np.zeros_like(others)], axis=1), np.ones((len(others), 2), bool)

    def first_chance(self, observation: Array) -> float:
        """That the first model plays the other seats. `observation` has one row."""
        return float(self._logit.predict(*self._question(observation))[0][0, 0])
