"""Any of our games as a PettingZoo Parallel environment."""

from collections.abc import Mapping
from typing import Any

from gymnasium.spaces import Space
from pettingzoo import ParallelEnv

from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.adapters.aec import GameEnv
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.result import Result

Observations = dict[str, dict[str, Array]]
Infos = dict[str, dict[str, int]]


class ParallelGameEnv(ParallelEnv):  # type: ignore[misc]
    """One step is one move of the AEC game. The waiting seats' actions are ignored."""

    def __init__(self, env: GameEnv) -> None:
        self._env = env
        self._game = env._game
        self.metadata = env.metadata
        self.render_mode = env.render_mode
        self.feature_names = env.feature_names
        self.action_names = env.action_names
        self.possible_agents = env.possible_agents
        self.observation_spaces = env.observation_spaces
        self.action_spaces = env.action_spaces
        self.state_space = env.state_space
        self.agents: list[str] = []

    @property
    def options(self) -> dict[str, Any]:
        return self._env.options

    @property
    def agent_selection(self) -> str:
        """The seat whose action the next step plays."""
        return self._env.agent_selection

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> tuple[Observations, Infos]:
        self._env.reset(seed, options)
        self.agents = list(self.possible_agents)
        return self._observations(), self._infos()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        env = self._env
        if not self.agents:
            raise RuntimeError("no game is in progress; call reset()")
        if not isinstance(actions, Mapping):
            raise InputError(f"actions must be a dict from agent to action, not {quote(actions)}")
        env.step(actions.get(env.agent_selection))
        if env.terminations[env.agent_selection]:
            self.agents = []
        ended, cut_short = dict(env.terminations), dict(env.truncations)
        return self._observations(), dict(env.rewards), ended, cut_short, self._infos()

    def legal_moves(self) -> dict[str, int]:
        return self._env.legal_moves()

    def state(self, agent: str | None = None) -> Array:
        return self._env.state(agent)

    def view(self, agent: str) -> list[Event]:
        return self._env.view(agent)

    def result(self) -> Result | None:
        return self._env.result()

    def render(self) -> str | Array | None:
        return self._env.render()

    def _observations(self) -> Observations:
        return {agent: self._env.observe(agent) for agent in self.possible_agents}

    def _infos(self) -> Infos:
        return {agent: dict(info) for agent, info in self._env.infos.items()}
