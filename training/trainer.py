"""The loop under every recipe: play an iteration of games, learn from it, and now and then freeze a snapshot."""

from typing import Any

import numpy as np
import torch

from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import AgentError
from hiddenroles.common.signals import uninterrupted
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.random_streams import FIRST_TRAINING_GAME
from hiddenroles.training.ppo import TablePPO, check_device
from hiddenroles.training.recipes import OPPONENT, SNAPSHOT, Iteration, Recipe
from hiddenroles.training.rollout import Rollout, collect_rollout
from hiddenroles.training.settings import Settings
from hiddenroles.wrappers.sb3.networks import to_numpy

_FIRST_TABLES, _MOST_TABLES = 64, 8192
_SNAPSHOTS_TAKEN, _SNAPSHOTS_KEPT = 24, 8
_BLUR = 0.05  # of a teacher's advice: an exact copy of a sure teacher would never try another move
_ADAM_STATE = ("step", "exp_avg", "exp_avg_sq")


class Trainer:
    """Use it inside `isolated()`. Between iterations, `state` is all that it takes to go on with the same result."""

    def __init__(self, game: Game, recipe: Recipe, settings: Settings, device: str = "cpu") -> None:
        self._game, self._recipe, self._defaults = game, recipe, game.parts.training
        self._steps, self._seed, self._entropy = settings.steps, settings.seed, settings.entropy
        self._opponent = Seated(settings.against, game)
        self.model = TablePPO(game, settings.seed, check_device(device), settings.network)
        self._pool: list[NeuralPolicy] = []
        self.steps_done = self._games = self._snapshots = 0
        self._tables = _FIRST_TABLES

    @property
    def finished(self) -> bool:
        return self.steps_done >= self._steps

    def policy(self) -> NeuralPolicy:
        return to_numpy(self.model, self._game)

    def _seated(self, name: str, generator: np.random.Generator) -> Seated:
        if name == SNAPSHOT:
            return Seated(self._pool[generator.integers(len(self._pool))] if self._pool else self.policy(), self._game)
        return self._opponent if name == OPPONENT else Seated(name, self._game)

    def _advice(self, teacher: Seated, rollout: Rollout) -> Array:
        """The teacher's probabilities. An agent that reads views has none, so `scripted` stands in."""
        if teacher.reads_views:
            return self._advice(Seated("scripted", self._game), rollout)
        advice = teacher.probabilities_for(rollout.observation.copy(), rollout.legal) * rollout.legal
        if not (advice >= 0).all() or not np.allclose(advice.sum(axis=1), 1, atol=1e-3):
            raise AgentError(f"the agent {teacher.name} did not return probabilities over the legal moves")
        blurred: Array = (1 - _BLUR) * advice + _BLUR * rollout.legal / rollout.legal.sum(axis=1, keepdims=True)
        return blurred

    def train_iteration(self) -> dict[str, float]:
        """Returns figures to log. Ctrl-C leaves the iteration either done or not begun."""
        game, generator = self._game, np.random.default_rng([self._seed, self._games])
        iteration = Iteration(
            self.steps_done / self._steps, self._tables, game.players, generator, self._defaults.schedule
        )
        config = self._recipe(iteration)
        if self._entropy is not None and config.reinforcement:
            config = config._replace(entropy=self._entropy)
        others = [self._seated(name, generator) for name in config.others]
        numbers = FIRST_TRAINING_GAME + self._games + np.arange(self._tables)
        rollout = collect_rollout(game, self.policy(), others, config, self._seed, numbers)
        taught = config.imitation or config.sincere_imitation
        advice = self._advice(self._seated(config.teacher, generator), rollout) if taught else None
        with uninterrupted():
            losses = self.model.update(rollout, config, advice, generator)
            self.steps_done += len(rollout.action)
            self._games += self._tables
            wanted = min(self._defaults.steps_per_iteration, self._steps)
            self._tables = int(np.clip(self._tables * wanted // len(rollout.action), 1, _MOST_TABLES))
            if config.reinforcement and (due := self.steps_done * _SNAPSHOTS_TAKEN // self._steps) > self._snapshots:
                self._pool, self._snapshots = [*self._pool, self.policy()][-_SNAPSHOTS_KEPT:], due
        return {f"loss/{name}": loss for name, loss in losses.items()} | {
            "train/mean_return": float(rollout.reward.sum() / rollout.last.sum()),
            "train/learning_rate": config.learning_rate,
        }

    def state(self) -> tuple[dict[str, int], dict[str, Array]]:
        """Counters and tensors. Every generator is derived from the seed and the counters."""
        tensors = {}
        for name, parameter in self.model.policy.named_parameters():
            moments = self.model.policy.optimizer.state.get(parameter, {})
            for part, tensor in {"policy": parameter, **moments}.items():
                tensors[f"{part}/{name}"] = tensor.detach().cpu().numpy()
        for number, snapshot in enumerate(self._pool):
            for layer, (weight, bias) in enumerate(snapshot.layers):
                tensors |= {f"pool/{number}/{layer}/weight": weight, f"pool/{number}/{layer}/bias": bias}
        counters = {"steps_done": self.steps_done, "games": self._games, "tables": self._tables}
        return counters | {"snapshots": self._snapshots, "pool": len(self._pool)}, tensors

    def restore(self, counters: dict[str, int], tensors: dict[str, Array]) -> None:
        """Raises KeyError, ValueError or RuntimeError if they are not what `state` gave."""
        self.steps_done, self._games, self._snapshots = (
            counters[name] for name in ("steps_done", "games", "snapshots")
        )
        self._tables = int(np.clip(counters["tables"], 1, _MOST_TABLES))
        optimizer = self.model.policy.optimizer
        moments: dict[int, Any] = {}
        for index, (name, parameter) in enumerate(self.model.policy.named_parameters()):
            parameter.data.copy_(torch.tensor(tensors[f"policy/{name}"].reshape(parameter.shape)))
            if self.steps_done:
                # Fused Adam trusts these shapes, and would write beyond a tensor that is too small.
                moments[index] = {
                    part: torch.tensor(tensors[f"{part}/{name}"].reshape(() if part == "step" else parameter.shape))
                    for part in _ADAM_STATE
                }
        optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
        self._pool = [self.policy() for _ in range(min(counters["pool"], _SNAPSHOTS_KEPT))]
        for number, snapshot in enumerate(self._pool):
            for layer, (weight, bias) in enumerate(snapshot.layers):
                weight[:], bias[:] = (tensors[f"pool/{number}/{layer}/{part}"] for part in ("weight", "bias"))
