"""Many single-seat games as one Stable-Baselines3 VecEnv."""

import inspect
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from hiddenroles.agents.opponents import Opponents
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_whole
from hiddenroles.common.errors import InputError
from hiddenroles.envs.adapters import spaces
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.batch import largest_batch
from hiddenroles.envs.engine.tables import PUBLIC
from hiddenroles.wrappers.learner import LearnerBatch
from hiddenroles.wrappers.results import results_of


class _Default(int):
    """A seed that the caller did not choose."""


_DEFAULT_SEED = _Default(0)


class BatchVecEnv(VecEnv):
    """Many games of `SingleSeatEnv` as one Stable-Baselines3 `VecEnv`, for `MaskablePPO`.

    It is much faster than a `DummyVecEnv` of separate environments. Every array that it returns is new, because SB3
    stores them only after the next step.

    Args:
        game: `"one-night"` or `"mastermind"`.
        n_envs: How many games are played at once. `ppo_preset` is made for the default.
        against: The agent that plays every other seat. It may be anything that `hiddenroles.agents.load` takes. With a
            list, or a dict of shares such as `{"scripted": 3, "random": 1}`, each seat of each game draws one.
        seat: The learner's seat, as a number or a name such as `"player_2"`. None draws a seat for each game.
        seed: Fixes the deals and the opponents' random choices. Training deals are kept apart from those that
            `evaluate` plays. A model that has a `seed` reseeds its env, so that one wins, with a warning.
        render_mode: `"ansi"` makes `render` return each game's story so far, `"human"` prints them as they happen, and
            `"rgb_array"` makes `render` return pictures of the tables. The default, None, renders nothing.
        viewer: Whose knowledge is rendered: `"public"` (the default), a seat such as `"player_0"`, or `"all"`.
        language: The language of what is rendered: `"en"` (the default) or `"ja"`.
        **options: The game's options, such as `players=5`. `help(one_night_v0.env)` and `help(mastermind_v0.env)` list
            them.

    Attributes:
        feature_names: A name for each position of an observation.
        action_names: A name for each action id. Seats are counted from the mover, as in `"vote +2"`.
        render_mode: The render mode that the environment was made with.
    """

    def __init__(
        self,
        game: str,
        n_envs: int = 512,
        *,
        against: Opponents = "scripted",
        seat: int | str | None = None,
        seed: int = _DEFAULT_SEED,
        render_mode: str | None = None,
        viewer: str = PUBLIC,
        language: str = "en",
        **options: Any,
    ) -> None:
        self._game = game_for(BatchVecEnv, game, options)
        size = check_whole("n_envs", n_envs, 1, largest_batch(self._game))
        self._learner = LearnerBatch(self._game, size, against, seat, seed, render_mode, viewer, language)
        self._own_seed = None if seed is _DEFAULT_SEED else check_seed(seed)
        self._actions = np.full(size, NONE)
        self._lengths = np.zeros(size, np.int64)
        self._next_seed: int | None = None
        self.render_mode = render_mode
        self.feature_names = list(self._game.layout.names)
        self.action_names = list(self._game.action_names)
        super().__init__(size, spaces.feature_space(self._game), spaces.action_space(self._game))

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Make the next `reset` start again from a seed's first training game.

        Args:
            seed: The new seed. None changes nothing.

        Returns:
            That seed, once for each game.
        """
        if seed is not None:
            self._next_seed = check_seed(seed)
            # A model reseeds its env unasked. The user's own call means what it says.
            if self._own_seed not in (None, seed) and "set_random_seed" in (call.function for call in inspect.stack(0)):
                warnings.warn(
                    f"the model's seed={seed} replaces BatchVecEnv's seed={self._own_seed}, as SB3 reseeds its env; "
                    f"give only one, or call env.seed({self._own_seed}) after making the model",
                    stacklevel=2,
                )
        return [seed] * self.num_envs

    def set_options(self, options: Any = None) -> None:
        """Refuse reset options, which this environment does not have.

        Args:
            options: Must be None or empty, or a `ValueError` is raised. To stage a deal, use `SingleSeatEnv`.
        """
        if any(options) if isinstance(options, list) else options:
            raise InputError("BatchVecEnv takes no reset options; stage deals in SingleSeatEnv")

    def reset(self) -> Array:
        """Deal new games. Return each learner's observation at its first choice: an int8 array [n_envs, features]."""
        if self._next_seed is not None:
            self._learner.reseed(self._next_seed)
            self._next_seed = None
        rows = self._learner.tables.rows
        self._start(rows)
        return self._learner.observe(rows)

    def step_async(self, actions: Array) -> None:
        """Check the actions that `step_wait` will play.

        Args:
            actions: An integer array [n_envs] of action ids.

        Raises:
            IllegalMoveError: An action is illegal. No game has moved.
        """
        rows = self._learner.tables.rows
        self._learner.check_waiting(rows)
        self._actions = self._learner.checked(rows, actions)

    def step_wait(self) -> VecEnvStepReturn:
        """Play those actions, and then each game up to the learner's next choice. A finished game is replaced at once.

        Returns:
            Observations [n_envs, features], rewards [n_envs], done flags [n_envs] and a list of info dicts. A finished
            game's info has its `terminal_observation`, an `episode` with its reward `r` and length `l`, the name of the
            learner's `seat`, and the game's `Result`, as `result`.
        """
        learner = self._learner
        learner.move(learner.tables.rows, self._actions)
        self._lengths += 1
        rewards, done = learner.rewards(), learner.over()
        rows = np.flatnonzero(done)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        numbers = (each.tolist() for each in (rows, rewards[rows], self._lengths[rows], learner.learner[rows]))
        ended = zip(*numbers, learner.observe(rows), results_of(learner.tables, rows), strict=True)
        for row, reward, length, seat, last, result in ended:
            infos[row] = {
                "terminal_observation": last,
                "TimeLimit.truncated": False,
                "episode": {"r": reward, "l": length},
                "seat": self._game.agents[seat],
                "result": result,
            }
        self._start(rows)
        return learner.observe(learner.tables.rows), rewards, done, infos

    def action_masks(self) -> Array:
        """Return a bool array [n_envs, actions] of the legal moves."""
        return self._learner.masks()

    def get_images(self) -> Sequence[Array | None]:
        """Return a uint8 picture [height, width, 3] of each game, if `render_mode` is `"rgb_array"`."""
        if self.render_mode != "rgb_array":
            raise InputError('pictures need BatchVecEnv(..., render_mode="rgb_array")')
        return self._learner.render(self._learner.tables.rows)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        """Return a list of the games' action masks, which is how `MaskablePPO` asks for them.

        Args:
            method_name: `"action_masks"`, or `"render"` for the games' renderings. Any other raises `AttributeError`.
            *args: Neither method takes any.
            indices: The games to answer for, as an index or several. None means all.
            **kwargs: Neither method takes any.
        """
        if method_name not in ("action_masks", "render"):
            raise AttributeError(f"BatchVecEnv has no separate envs on which to call {method_name!r}")
        if args or kwargs:
            raise TypeError(f"{method_name}() takes no arguments")
        rows = self._learner.tables.rows[list(self._get_indices(indices))]
        return self._learner.render(rows) if method_name == "render" else list(self.action_masks()[rows])

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """Return a list that repeats one of this object's attributes, since the games have none of their own.

        Args:
            attr_name: The attribute's name.
            indices: The games to answer for, as an index or several. None means all.
        """
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Raise `AttributeError`, since there are no separate environments to change.

        Args:
            attr_name: The attribute's name, which the error repeats.
            value: Ignored.
            indices: Ignored.
        """
        raise AttributeError(f"BatchVecEnv has no separate envs on which to set {attr_name!r}")

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        """Return a list with False for each game, since no game has a Gymnasium wrapper.

        Args:
            wrapper_class: Ignored.
            indices: The games to answer for, as an index or several. None means all.
        """
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """Do nothing, since there is no process to stop."""

    def _get_indices(self, indices: VecEnvIndices) -> Iterable[int]:
        return super()._get_indices(int(indices) if isinstance(indices, np.integer) else indices)

    def _start(self, rows: Array) -> None:
        self._learner.start(rows)
        self._lengths[rows] = 0
