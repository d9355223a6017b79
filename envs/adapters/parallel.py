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
    """One game as a PettingZoo Parallel environment. Make it with a game's `parallel_env()`.

    Seats still move one at a time: each step plays the action of `agent_selection`, and ignores the others.

    Args:
        env: The AEC environment that plays the game.

    Attributes:
        possible_agents: The names of all the seats, from `"player_0"` up.
        agents: The seats that are still in the game.
        feature_names: A name for each position of an observation.
        action_names: A name for each action id. Seats are counted from the mover, as in `"vote +2"`.
        observation_spaces: Each seat's observation space, by its name.
        action_spaces: Each seat's action space, by its name.
        state_space: The space of what `state` returns.
        render_mode: The render mode that the environment was made with.
        metadata: PettingZoo's facts about the environment, such as its name and render modes.
    """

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
        """Return the game's options as a dict, with the defaults filled in."""
        return self._env.options

    @property
    def agent_selection(self) -> str:
        """Return the name of the seat whose action the next step plays."""
        return self._env.agent_selection

    def observation_space(self, agent: str) -> Space[Any]:
        """Return a seat's observation space, a `Dict` of int8 arrays that is alike for all seats.

        Args:
            agent: A seat's name, such as `"player_0"`.
        """
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        """Return a seat's action space, a `Discrete` with one id for each of `action_names`.

        Args:
            agent: A seat's name, such as `"player_0"`.
        """
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> tuple[Observations, Infos]:
        """Deal a new game.

        Args:
            seed: Starts again from this seed's game 0. None plays the next game of the current seed, which is random if
                no seed was ever given.
            options: May hold `"game"`, the number of the seed's game to play, and `"deal"`, cards to place for this one
                game. Each game's rules page gives the form of a deal.

        Returns:
            Observations and infos, each a dict by seat. An observation is what `GameEnv.observe` returns.
        """
        self._env.reset(seed, options)
        self.agents = list(self.possible_agents)
        return self._observations(), self._infos()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play one move.

        Args:
            actions: Action ids by seat. Only that of `agent_selection` is needed.

        Returns:
            Observations, rewards, terminations, truncations and infos, each a dict by seat. Rewards are 0 until the
            game ends, when all seats terminate together.

        Raises:
            IllegalMoveError: The mover's action is missing, or is illegal while `on_illegal` is `"raise"`.
        """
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
        """Return the legal moves of the seat to move, as a dict from each move's name to its action id.

        These names give seats in full, as in `"vote player_2"`. The dict is empty once the game is over.
        """
        return self._env.legal_moves()

    def state(self, agent: str | None = None) -> Array:
        """Return the true state, secrets included, for a critic or for analysis. No player should be given it.

        Args:
            agent: The seat from which the other seats are counted. None means `"player_0"`.

        Returns:
            An int8 array [features], laid out as that seat's observation is. The observation equals `state(agent) *
            observation_mask`.
        """
        return self._env.state(agent)

    def view(self, agent: str) -> list[Event]:
        """Return the events that a seat has witnessed so far.

        Args:
            agent: A seat's name, `"public"` for what everyone has witnessed, or `"all"` for every event. With `"all"`,
                a finished game's statements also carry their `label`.

        Returns:
            A list of JSON-ready dicts, oldest first, each with a `kind`. The first has the kind `"start"`, and holds
            the `game`, the `viewer` and the `options`.
        """
        return self._env.view(agent)

    def result(self) -> Result | None:
        """Return how the game ended as a `Result`, or None while it is still being played."""
        return self._env.result()

    def render(self) -> str | Array | None:
        """Show the game as the `viewer` knows it.

        Returns:
            The story so far as text if `render_mode` is `"ansi"`, or a uint8 picture [height, width, 3] if it is
            `"rgb_array"`. With `"human"`, it prints the new lines and returns None.
        """
        return self._env.render()

    def _observations(self) -> Observations:
        return {agent: self._env.observe(agent) for agent in self.possible_agents}

    def _infos(self) -> Infos:
        return {agent: dict(info) for agent, info in self._env.infos.items()}
