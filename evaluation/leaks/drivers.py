"""A user's env, whichever of the three interfaces it has, as seen from one seat."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import gymnasium
import numpy as np

from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.adapters.aec import GameEnv
from hiddenroles.envs.adapters.parallel import ParallelGameEnv
from hiddenroles.envs.core.result import Result
from hiddenroles.envs.engine.tables import PUBLIC, Tables
from hiddenroles.wrappers.single_seat import SingleSeatEnv

Handed: TypeAlias = dict[str, Any]  # by channel
ToAction: TypeAlias = Callable[[Any, str], Any]


class Driver(ABC):
    def __init__(self, env: Any) -> None:
        self.env = env
        if self._inner().render_mode == "human":
            raise InputError('the leak check cannot read what render_mode="human" prints; use "ansi"')

    def _inner(self) -> Any:
        inner = self.env.unwrapped
        return inner._env if isinstance(inner, ParallelGameEnv) else inner

    @property
    def tables(self) -> Tables:
        """The game itself, under every wrapper and override."""
        tables: Tables = self._inner()._tables
        return tables

    def seats(self, seed: int) -> list[str]:
        """The seats that the env hands anything to, in the seed's first game."""
        seats = list(self.env.possible_agents)
        if not seats or not set(seats) <= set(self.tables.game.agents):
            raise InputError(f"the leak check needs agents named as in the game, not {quote(seats)}")
        return seats

    @abstractmethod
    def reset(self, seed: int, options: dict[str, Any]) -> None: ...

    @abstractmethod
    def step(self, action: Any) -> None: ...

    @abstractmethod
    def handed(self, agent: str) -> Handed:
        """The `observation`, `reward`, `done` and `info` that the seat has now."""

    @property
    def mover(self) -> str:
        return self.tables.game.agents[int(self.tables.seats[0])]

    def mask(self) -> Any:
        """The mover's action mask, if it is in a usual place. A variant may forbid moves by it."""
        handed = self.handed(self.mover)
        places = [handed["observation"], handed["info"], handed]
        return next((at["action_mask"] for at in places if isinstance(at, Mapping) and "action_mask" in at), None)

    def stopped(self) -> bool:
        """Whether the env has ended the mover's game, as a time limit may before the rules do."""
        return bool(np.any(self.handed(self.mover)["done"]))

    def stories(self, agent: str) -> Handed:
        """The channels that tell the whole game so far, and are slow to make."""
        stories = {"view": "\n".join(map(repr, self.env.view(agent)))} if hasattr(self.env, "view") else {}
        renders = getattr(self.env, "render_mode", None) or self._inner().render_mode
        if renders and self._inner()._renderer._viewer in (PUBLIC, agent):
            stories["rendering"] = self.env.render()
        return stories


class _Aec(Driver):
    def reset(self, seed: int, options: dict[str, Any]) -> None:
        self.env.reset(seed=seed, options=options)
        self._ask()

    def step(self, action: Any) -> None:
        self.env.step(action)
        self._ask()

    def _ask(self) -> None:
        """Every mover observes, as in a real loop: a wrapper may remember that, and hand it to the next."""
        observation, reward, terminated, truncated, info = self.env.last()
        self._last = {"observation": observation, "reward": reward, "done": (terminated, truncated), "info": info}

    @property
    def mover(self) -> str:
        return str(self.env.agent_selection)

    def handed(self, agent: str) -> Handed:
        env = self.env
        if agent == self.mover:
            return self._last
        done = (env.terminations[agent], env.truncations[agent])
        observation = env.observe(agent)
        return {"observation": observation, "reward": env.rewards[agent], "done": done, "info": env.infos[agent]}


class _Parallel(Driver):
    def reset(self, seed: int, options: dict[str, Any]) -> None:
        observations, infos = self.env.reset(seed=seed, options=options)
        self._last: tuple[dict[str, Any], ...] = (observations, {}, {}, {}, infos)

    def step(self, action: Any) -> None:
        self._last = self.env.step(dict.fromkeys(self.env.agents, 0) | {self.mover: action})

    def handed(self, agent: str) -> Handed:
        observation, reward, terminated, truncated, info = (part.get(agent) for part in self._last)
        return {"observation": observation, "reward": reward, "done": (terminated, truncated), "info": info}


class _SingleSeat(Driver):
    @property
    def tables(self) -> Tables:
        tables: Tables = self._inner()._learner.tables
        return tables

    def seats(self, seed: int) -> list[str]:
        self.reset(seed, {})
        return [self.mover]

    def reset(self, seed: int, options: dict[str, Any]) -> None:
        observation, info = self.env.reset(seed=seed, options=options)
        self._last = (observation, None, False, False, info)

    def step(self, action: Any) -> None:
        self._last = self.env.step(action)

    def handed(self, agent: str) -> Handed:
        observation, reward, terminated, truncated, info = self._last
        if isinstance(info.get("result"), Result) and self._inner().result():  # meant to tell all, once it is over
            info = {key: value for key, value in info.items() if key != "result"}
        handed = {"observation": observation, "reward": reward, "done": (terminated, truncated), "info": info}
        return handed | {"action_mask": self.env.get_wrapper_attr("action_masks")()}


def driver_for(env: Any) -> Driver:
    inner = getattr(env, "unwrapped", None)
    if isinstance(inner, SingleSeatEnv) and isinstance(env, gymnasium.Env):
        return _SingleSeat(env)
    if isinstance(inner, GameEnv | ParallelGameEnv):
        return _Aec(env) if hasattr(env, "last") else _Parallel(env)
    raise InputError(
        f"make_env returned {quote(env)}; the leak check needs an env whose `unwrapped` is one of "
        "hiddenroles' AEC, Parallel or single-seat envs"
    )
