"""Trial games for the export. They run on new envs and copied wrappers, since the user's may be in mid-rollout."""

import copy
import functools
from typing import Any

import gymnasium
import numpy as np
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import (
    DummyVecEnv,
    VecEnv,
    VecEnvWrapper,
    VecMonitor,
    VecNormalize,
    VecVideoRecorder,
)

from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import IllegalMoveError, InputError, brief
from hiddenroles.envs.core.game import Game
from hiddenroles.wrappers.learner import LearnerTables
from hiddenroles.wrappers.sb3.vec_env import BatchVecEnv
from hiddenroles.wrappers.single_seat import SingleSeatEnv

NORMALISED = "it was trained under VecNormalize, and a weights file is given the observations as they are"
_STEPS = 48
# These change nothing that the model sees or does, and a copy could write to the user's logs or screen.
_HARMLESS = (
    VecNormalize,  # once norm_obs is known to be off
    VecVideoRecorder,
    gymnasium.wrappers.HumanRendering,
    gymnasium.wrappers.OrderEnforcing,
    gymnasium.wrappers.PassiveEnvChecker,
    gymnasium.wrappers.RecordVideo,
    gymnasium.wrappers.RenderCollection,
)


def _random_legal(masks: Array, generator: np.random.Generator) -> Array:
    actions: Array = (generator.uniform(1, 2, masks.shape) * masks).argmax(axis=1)
    return actions


def real_decisions(game: Game) -> tuple[Array, Array]:
    """Observations and masks from every part of some random games."""
    env, generator = BatchVecEnv(game.name, 16, against="random", **game.options), np.random.default_rng(0)
    observations, masks = [env.reset()], [env.action_masks()]
    for _ in range(_STEPS):
        observations.append(np.asarray(env.step(_random_legal(masks[-1], generator))[0]))
        masks.append(env.action_masks())
    return np.concatenate(observations), np.concatenate(masks)


class _StandIn:
    """Copies of an env's wrappers, over new games."""

    def __init__(self, env: Any, game: Game) -> None:
        self._game = game
        self._copies: dict[int, Any] = {}  # by the original's id, as `deepcopy` keeps them
        self.games: list[LearnerTables] = []
        self.wrappers: dict[str, None] = {}  # names, from the inside out
        made = self._copy(env)
        self.env = made if isinstance(made, VecEnv) else DummyVecEnv([lambda: made])

    def _copy(self, env: Any) -> Any:
        game, made = self._game, None
        if isinstance(env, VecEnvWrapper | gymnasium.Wrapper):
            made = self._copy_wrapper(env)
        elif isinstance(env, DummyVecEnv):
            made = DummyVecEnv([functools.partial(self._copy, inner) for inner in env.envs])
        elif isinstance(env, VecEnv) and not isinstance(env, BatchVecEnv):  # its envs are in other processes
            if any(env.env_is_wrapped(gymnasium.ObservationWrapper) + env.env_is_wrapped(gymnasium.ActionWrapper)):
                raise InputError("its envs have an observation or action wrapper, which a weights file cannot hold")
            made = DummyVecEnv([functools.partial(self._copy, None)] * env.num_envs)
        else:
            made = self._new_games(env, game)
        self._copies[id(env)] = made
        return made

    def _new_games(self, env: Any, game: Game) -> Any:
        made: Any = (
            BatchVecEnv(game.name, env.num_envs, against="random", **game.options)
            if isinstance(env, BatchVecEnv)
            else SingleSeatEnv(game.name, against="random", **game.options)
        )
        self.games.append(made._learner)
        if isinstance(env, type(made)) and type(env) is not type(made):  # a subclass may do all that a wrapper can
            self._copies[id(env._learner)] = made._learner
            return self._clone(env)
        return made

    def _copy_wrapper(self, wrapper: Any) -> Any:
        if isinstance(wrapper, VecNormalize) and wrapper.norm_obs:
            raise InputError(f"{NORMALISED}; train with norm_obs=False")
        inner = self._copy(wrapper.venv if isinstance(wrapper, VecEnvWrapper) else wrapper.env)
        if type(wrapper) in (Monitor, VecMonitor):  # a new one, with no log; another wrapper may read its infos
            return type(wrapper)(inner)
        return inner if type(wrapper) in _HARMLESS else self._clone(wrapper)

    def _clone(self, original: Any) -> Any:
        """An attribute at a time, since a VecEnvWrapper cannot be deep-copied."""
        self.wrappers[type(original).__name__] = None
        made = self._copies[id(original)] = object.__new__(type(original))
        vars(made).update(vars(original))
        for name, value in vars(original).items():
            try:
                vars(made)[name] = copy.deepcopy(value, self._copies)
            except (TypeError, RuntimeError):  # such as an open file, which is then shared
                self._copies.pop(id(value), None)
        return made

    def changes(self) -> str | None:
        """What the wrappers change between the model and the games, if anything."""
        generator = np.random.default_rng(0)
        self.env.seed(0)
        seen: Any = self.env.reset()
        for _ in range(_STEPS):
            masks = np.concatenate([each.masks() for each in self.games])
            if not np.array_equal(seen, np.concatenate([each.observe(each.tables.rows) for each in self.games])):
                return "observations"
            if not np.array_equal(get_action_masks(self.env), masks):
                return "action masks"
            actions = _random_legal(masks, generator)
            seen = self.env.step(actions.copy())[0]
            if not np.array_equal(actions, np.concatenate([each.last_actions for each in self.games])):
                return "actions"
        return None


def check_wrappers(env: Any, game: Game) -> None:
    """Raises unless the model sees the game's own observations and masks, and its actions reach the game."""
    stand_in = _StandIn(env, game)
    if not (names := ", ".join(stand_in.wrappers)):
        return
    try:
        changed = stand_in.changes()
    except IllegalMoveError:  # only legal ones were given
        changed = "actions"
    except Exception as error:
        raise InputError(
            f"its wrappers ({names}) could not be checked: a copy raised {type(error).__name__}: {brief(error)}"
        ) from None
    if changed:
        raise InputError(f"its wrappers ({names}) change the {changed}, and a weights file cannot hold them")
