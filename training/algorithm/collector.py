"""Playing one iteration's games as the recipe says. The counters here say how far a run has come."""

import math
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.policies.extractor import ExtractorPolicy
from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.simple import simple_policy
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import AgentError
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.random_streams import FIRST_TRAINING_GAME
from hiddenroles.evaluation.sides import dealt_sides
from hiddenroles.training.algorithm.erratic import ErraticTalker
from hiddenroles.training.algorithm.rollout import Rollout, collect_rollout
from hiddenroles.training.recipes import (
    ERRATIC,
    OPPONENT,
    RECIPES,
    SIMPLE,
    SNAPSHOT,
    Iteration,
    UpdateConfig,
    check_config,
    team_response,
)
from hiddenroles.training.settings import Settings

_FIRST_TABLES, _MOST_TABLES = 64, 2**15
_SNAPSHOTS_TAKEN, SNAPSHOTS_KEPT = 24, 8
_TRAINED = 0.75  # the progress at which a bot that is already trained takes up a recipe
_CRITIC_FIRST = 10  # iterations in which a new critic catches up with a trained actor, if the run is long enough
_SIMPLE_PLAYERS = 1000, 2**31  # lower numbers are left for `crowd`, and for trying out a recipe
_MILLION = 1_000_000
_FITS_THE_CACHE = 1024  # rows


def tensors_of(snapshot: NeuralPolicy) -> dict[str, Array]:
    """Views, by name."""
    tensors = snapshot.extractor_tensors() if isinstance(snapshot, ExtractorPolicy) else {}
    named = {f"extractor/{name}": tensor for name, tensor in tensors.items()}
    for number, (weight, bias) in enumerate(snapshot.layers):
        named |= {f"{number}/weight": weight, f"{number}/bias": bias}
    return named


class Collector:
    """Between iterations, `state` is all that it takes to go on with the same result."""

    def __init__(self, game: Game, settings: Settings, n_steps: int) -> None:
        self.game, self._n_steps, self._seed, self._entropy = game, n_steps, settings.seed, settings.entropy
        self._recipe = settings.recipe if callable(settings.recipe) else RECIPES[settings.recipe]
        if settings.seats == "team":
            self._recipe = team_response
        self._shape_rewards, self._warm = settings.shape_rewards, settings.start_from is not None
        self._opponents = [Seated(agent, game) for agent, _ in settings.opponents]
        self._shares = [share for _, share in settings.opponents]
        self._named: dict[AgentSpec, Seated] = {}
        self._pool: list[NeuralPolicy] = []
        self.steps_done = self.games = self._snapshots = 0
        self._tables, self._steps = max(1, min(_FIRST_TABLES, n_steps // 128)), 0
        self._origin = (0, 0)  # steps, and millionths of progress, when the run was last made longer

    def __getstate__(self) -> dict[str, Any]:
        """For SB3's `save`. A language model goes by its name, so that its key stays out of the file."""
        opponents = [seated.name if seated.client else seated.agent for seated in self._opponents]
        return vars(self) | {"_opponents": opponents, "_named": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _opponents=[Seated(agent, state["game"]) for agent in state["_opponents"]])

    @property
    def progress(self) -> float:
        """Through the schedules, from 0 to 1."""
        steps, begun = self._origin[0], self._origin[1] / _MILLION
        return min(1.0, begun + (1 - begun) * (self.steps_done - steps) / (self._steps - steps))

    def plan(self, steps: int, *, afresh: bool) -> None:
        """Aim at `steps` in all. Unless it starts afresh, a longer run stretches what is left of its schedules."""
        if afresh or not self.steps_done:
            self.steps_done, self._snapshots, self._origin = 0, 0, (0, 0)
        elif steps <= self.steps_done:
            return
        elif steps != self._steps:
            self._origin = self.steps_done, math.ceil(min(self.progress, _TRAINED) * _MILLION)
            self._snapshots = self.steps_done * _SNAPSHOTS_TAKEN // steps
        self._steps = steps

    def _seated(self, agent: AgentSpec, actor: NeuralPolicy, generator: np.random.Generator) -> Seated:
        if agent == SNAPSHOT:
            return Seated(self._pool[generator.integers(len(self._pool))] if self._pool else actor, self.game)
        if agent == ERRATIC:
            return Seated(ErraticTalker(actor), self.game)
        if agent == SIMPLE and self.game.parts.simple:
            return Seated(simple_policy(self.game, int(generator.integers(*_SIMPLE_PLAYERS))), self.game)
        if agent in (OPPONENT, SIMPLE):
            return self._opponents[0]
        if not isinstance(agent, str | os.PathLike):
            return Seated(agent, self.game)
        if agent not in self._named:
            self._named[agent] = Seated(agent, self.game)
        return self._named[agent]

    def _with_opponents(self, config: UpdateConfig, generator: np.random.Generator) -> UpdateConfig:
        """Each seat draws one opponent. Those after the first are seated after the config's own agents."""
        if len(self._opponents) == 1:
            return config
        drawn = generator.choice(len(self._shares), config.seats.shape, p=self._shares)
        opposed = np.array([False, *(agent == OPPONENT for agent in config.others)])[config.seats]
        return config._replace(seats=np.where(opposed & (drawn > 0), len(config.others) + drawn, config.seats))

    def _advice(self, teacher: Seated, rollout: Rollout, rows: Array, noise: float) -> Array:
        """The teacher's probabilities, and zeros outside `rows`."""
        advice = np.zeros(rollout.legal.shape, np.float32)
        for first in range(0, len(rows), _FITS_THE_CACHE):
            some = rows[first : first + _FITS_THE_CACHE]
            legal = rollout.legal.take(some, axis=0)
            answer = teacher.probabilities_for(rollout.observation.take(some, axis=0), legal).astype(np.float32)
            answer *= (legal := legal.astype(np.float32))
            ones = np.ones(legal.shape[1], np.float32)  # a product sums short rows much faster than `sum`
            if not answer.min() >= 0 or not abs(answer @ ones - 1).max() <= 1e-3:
                raise AgentError(f"the agent {teacher.name} did not return probabilities over the legal moves")
            advice[some] = (1 - noise) * answer + legal * (noise / (legal @ ones))[:, None]
        return advice

    def _config(self, generator: np.random.Generator, numbers: Array) -> UpdateConfig:
        progress = _TRAINED + (1 - _TRAINED) * self.progress if self._warm else self.progress
        game, deceivers = self.game, dealt_sides(self.game, self._seed, numbers) > 0
        iteration = Iteration(progress, self._tables, game.players, generator, game.parts.training.schedule, deceivers)
        config = check_config(self._recipe(iteration), iteration)
        if self._entropy is not None and config.reinforcement:
            config = config._replace(entropy=self._entropy)
        if self._warm and self.steps_done < _CRITIC_FIRST * self._n_steps and self.progress < 0.1:
            config = UpdateConfig(config.seats, config.others, config.learning_rate, 0.0, 0.0, lie_fine=config.lie_fine)
        return config

    def play(self, actor: NeuralPolicy) -> tuple[Rollout, UpdateConfig, np.random.Generator]:
        """Nothing is counted until `advance`. The generator is this iteration's own."""
        generator = np.random.default_rng([self._seed, self.games])
        numbers = FIRST_TRAINING_GAME + self.games + np.arange(self._tables)
        config = self._config(generator, numbers)
        others = [self._seated(agent, actor, generator) for agent in config.others] + self._opponents[1:]
        seated = self._with_opponents(config, generator)
        rollout = collect_rollout(self.game, actor, others, seated, self._seed, numbers, self._shape_rewards)
        if config.imitation or config.sincere_imitation:
            teacher = self._seated(config.teacher, actor, generator)
            if teacher.members:  # their average would play like none of them
                teacher = teacher.members[0]
            if teacher.reads_views:  # it has no probabilities
                teacher = self._seated("scripted", actor, generator)
            rows = np.flatnonzero(rollout.sincere | bool(config.imitation))
            rollout = rollout._replace(teacher=self._advice(teacher, rollout, rows, config.teacher_noise))
        return rollout, config, generator

    def advance(self, decisions: int) -> None:
        """Count the iteration that was just learned from."""
        self.steps_done += decisions
        self.games += self._tables
        self._tables = int(np.clip(self._tables * min(self._n_steps, self._steps) // decisions, 1, _MOST_TABLES))

    @property
    def wants_snapshot(self) -> bool:
        return self.steps_done * _SNAPSHOTS_TAKEN // self._steps > self._snapshots

    def add_snapshot(self, actor: NeuralPolicy) -> None:
        self._pool = [*self._pool, actor][-SNAPSHOTS_KEPT:]
        self._snapshots = self.steps_done * _SNAPSHOTS_TAKEN // self._steps

    def state(self) -> tuple[dict[str, int], dict[str, Array]]:
        """Counters and tensors. Every generator is derived from the seed and the counters."""
        counters = {"steps_done": self.steps_done, "games": self.games, "tables": self._tables}
        counters |= {"snapshots": self._snapshots, "pool": len(self._pool)}
        if self._origin[0]:
            counters |= {"extended_at": self._origin[0], "progress_then": self._origin[1]}
        pool = enumerate(map(tensors_of, self._pool))
        return counters, {f"pool/{number}/{name}": array for number, own in pool for name, array in own.items()}

    def restore(
        self, counters: dict[str, int], tensors: dict[str, Array], steps: int, actors: Callable[[], NeuralPolicy]
    ) -> None:
        """`steps` is what the run then aimed at, and `actors()` makes an actor to fill."""
        self.steps_done, self.games, self._snapshots = (counters[name] for name in ("steps_done", "games", "snapshots"))
        self._tables, self._steps = int(np.clip(counters["tables"], 1, _MOST_TABLES)), steps
        self._origin = counters.get("extended_at", 0), counters.get("progress_then", 0)
        if self._origin[0] > min(self.steps_done, steps - 1) or self._origin[1] > _MILLION:
            raise ValueError("its counters disagree")
        self._pool = [actors() for _ in range(min(counters["pool"], SNAPSHOTS_KEPT))]
        for number, snapshot in enumerate(self._pool):
            for name, array in tensors_of(snapshot).items():
                array[...] = tensors[f"pool/{number}/{name}"]
