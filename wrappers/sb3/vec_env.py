"""Many single-seat games as one Stable-Baselines3 VecEnv."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_whole
from hiddenroles.common.errors import InputError
from hiddenroles.envs.adapters import spaces
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.batch import checked_actions, largest_batch
from hiddenroles.wrappers.learner import LearnerBatch


class BatchVecEnv(VecEnv):
    """Every array that it returns is new, because SB3 stores them only after the next step."""

    def __init__(
        self,
        game: str,
        n_envs: int = 512,
        *,
        against: AgentSpec = "scripted",
        seat: int | str | None = None,
        seed: int = 0,
        **options: Any,
    ) -> None:
        self._game = game_for(BatchVecEnv, game, options)
        size = check_whole("n_envs", n_envs, 1, largest_batch(self._game))
        self._learner = LearnerBatch(self._game, size, against, seat, seed)
        self._actions = np.full(size, NONE)
        self._lengths = np.zeros(size, np.int64)
        self._next_seed: int | None = None
        self.render_mode = None
        self.feature_names = list(self._game.layout.names)
        self.action_names = list(self._game.action_names)
        super().__init__(size, spaces.feature_space(self._game), spaces.action_space(self._game))

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """The next reset starts again from the seed's first game."""
        if seed is not None:
            self._next_seed = check_seed(seed)
        return [seed] * self.num_envs

    def set_options(self, options: Any = None) -> None:
        if options:
            raise InputError("BatchVecEnv takes no reset options; stage deals in SingleSeatEnv")

    def reset(self) -> Array:
        if self._next_seed is not None:
            self._learner.reseed(self._next_seed)
            self._next_seed = None
        rows = self._learner.tables.rows
        self._start(rows)
        return self._learner.observe(rows)

    def step_async(self, actions: Array) -> None:
        tables = self._learner.tables
        self._learner.check_waiting(tables.rows)
        self._actions = checked_actions(tables, tables.rows, actions)

    def step_wait(self) -> VecEnvStepReturn:
        learner = self._learner
        learner.move(learner.tables.rows, self._actions)
        self._lengths += 1
        rewards, done = learner.rewards(), learner.over()
        rows = np.flatnonzero(done)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        ended = zip(rows.tolist(), learner.observe(rows), rewards[rows].tolist(), strict=True)
        for row, last, reward in ended:
            episode = {"r": reward, "l": int(self._lengths[row])}
            infos[row] = {"terminal_observation": last, "TimeLimit.truncated": False, "episode": episode}
        self._start(rows)
        return learner.observe(learner.tables.rows), rewards, done, infos

    def action_masks(self) -> Array:
        return self._learner.masks()

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"BatchVecEnv has no separate envs on which to call {method_name!r}")
        return list(self.action_masks()[list(self._get_indices(indices))])

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"BatchVecEnv has no separate envs on which to set {attr_name!r}")

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """There is no process to stop."""

    def _start(self, rows: Array) -> None:
        self._learner.start(rows)
        self._lengths[rows] = 0
