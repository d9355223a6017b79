"""Any of our games as a PettingZoo AEC environment."""

import itertools
import operator
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Space
from pettingzoo import AECEnv

from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_choice, check_flag
from hiddenroles.common.errors import IllegalMoveError, unknown
from hiddenroles.envs.adapters import spaces
from hiddenroles.envs.adapters.sequence import GameSequence
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import STATE
from hiddenroles.envs.core.result import Result
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.kernels import REFUSED
from hiddenroles.envs.engine.single_table import SingleTable
from hiddenroles.envs.engine.tables import ON_ILLEGAL, PUBLIC, Tables, check_viewer
from hiddenroles.envs.rendering.renderer import RENDER_MODES, Renderer

_NO_SUCH_ACTION = 2**31
_NOT_RESET = "call reset() before using the environment"


def as_action(action: Any) -> int:
    """An integer of any kind as an action id; anything else raises TypeError."""
    if action is True or action is False:
        raise TypeError
    number = operator.index(action)
    return number if 0 <= number < _NO_SUCH_ACTION else _NO_SUCH_ACTION


class GameEnv(AECEnv):  # type: ignore[misc]
    """One game as a PettingZoo AEC environment. Make it with `one_night_v0.env()` or `mastermind_v0.env()`.

    It checks moves and the order of calls itself, so it needs no wrappers. Rewards are 0 until the game ends, when all
    seats terminate together. `copy.deepcopy` gives an independent snapshot.

    Args:
        game: The rules and options, which a game's `env` function supplies.
        render_mode: `"ansi"` makes `render` return the story so far, `"human"` prints it as it happens, and
            `"rgb_array"` makes `render` return a picture of the table. The default, None, renders nothing.
        viewer: Whose knowledge is rendered: `"public"` (the default), a seat such as `"player_0"`, or `"all"`.
        language: The language of what is rendered: `"en"` (the default) or `"ja"`.
        observation_mask: Whether observations have an `observation_mask` key. The default is True.
        on_illegal: `"raise"` (the default) raises `IllegalMoveError` for an illegal move. `"random"` plays a random
            legal move instead, and counts it in `infos[agent]["illegal_moves"]`.

    Attributes:
        agent_selection: The name of the seat to move.
        possible_agents: The names of all the seats, from `"player_0"` up.
        agents: The seats that are still in the game.
        feature_names: A name for each position of an observation.
        action_names: A name for each action id. Seats are counted from the mover, as in `"vote +2"`.
        observation_spaces: Each seat's observation space, by its name.
        action_spaces: Each seat's action space, by its name.
        state_space: The space of what `state` returns.
        render_mode: The render mode that the environment was made with.
        metadata: PettingZoo's facts about the environment, such as its name and render modes.
        rewards: Each seat's reward from the last step. A reward above 0 is a win.
        terminations: For each seat, whether the game has ended.
        truncations: False for each seat, because a game is never cut short.
        infos: A dict for each seat. It is empty, except for `illegal_moves` under `on_illegal="random"`.
    """

    def __init__(
        self,
        game: Game,
        *,
        render_mode: str | None = None,
        viewer: str = PUBLIC,
        language: str = "en",
        observation_mask: bool = True,
        on_illegal: str = "raise",
    ) -> None:
        self._game = game
        self._renderer = Renderer(game, render_mode, viewer, language)
        self._with_mask = check_flag("observation_mask", observation_mask)
        self._replace_illegal = check_choice("on_illegal", on_illegal, ON_ILLEGAL) == "random"
        self._tables = Tables(game, 1, logged=True)
        self._sequence = GameSequence()
        self._seats = {agent: seat for seat, agent in enumerate(game.agents)}
        self._over = True
        self.metadata = {
            "name": game.id.replace("-", "_"),
            "render_modes": list(RENDER_MODES),
            "render_fps": 2,
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.feature_names = list(game.layout.names)
        self.action_names = list(game.action_names)
        self.possible_agents = list(game.agents)
        self.agents: list[str] = []
        self.agent_selection = game.agents[0]
        self.observation_spaces = {a: spaces.observation_space(game, self._with_mask) for a in game.agents}
        self.action_spaces = {agent: spaces.action_space(game) for agent in game.agents}
        self.state_space = spaces.feature_space(game)

    @property
    def options(self) -> dict[str, Any]:
        """Return the game's options as a dict, with the defaults filled in."""
        return self._game.options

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

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deal a new game.

        Args:
            seed: Starts again from this seed's game 0. None plays the next game of the current seed, which is random if
                no seed was ever given.
            options: May hold `"game"`, the number of the seed's game to play, and `"deal"`, cards to place for this one
                game. Each game's rules page gives the form of a deal.
        """
        deal = self._sequence.choose(self._game, seed, options)
        if not hasattr(self, "_table"):  # not before now, because binding a kernel compiles it
            self._table = SingleTable(self._tables, self._with_mask)
        self._table.deal(*deal)
        self._table.action[0] = NONE
        self._over = False
        self.agents = agents = list(self._game.agents)
        self.agent_selection = agents[self._table.move()]
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(agents, 0.0)
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = dict.fromkeys(agents, False)
        self.infos = {agent: {"illegal_moves": 0} if self._replace_illegal else {} for agent in agents}
        self._renderer.restart()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Array]:
        """Return what a seat knows now. Any seat may be asked at any time.

        Args:
            agent: A seat's name, such as `"player_0"`.

        Returns:
            A dict of new int8 arrays. `observation` [features] is the state with all that the seat does not know set to
            0. `observation_mask` [features] is 1 where the seat knows the value. `action_mask` [actions] is 1 for each
            legal move, and all 0 unless this seat is to move.
        """
        try:
            return next(self._table.observations[agent])
        except (AttributeError, KeyError, TypeError, StopIteration):
            self._seat(agent)  # which explains what is wrong, unless an interrupt had ended the generator
            self._table = SingleTable(self._tables, self._with_mask)
            return next(self._table.observations[agent])

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        """Yield the name of the seat to move, until the game is over and every seat has left it.

        Args:
            max_iter: The most names to yield.
        """
        for _ in itertools.repeat(None, min(max_iter, sys.maxsize)):  # a range this long counts slowly
            if not self.agents:
                return
            yield self.agent_selection

    def step(self, action: Any) -> None:
        """Play a move for the seat `agent_selection`.

        Args:
            action: An action id. Once the game is over, each seat in turn steps with None to leave it.

        Raises:
            IllegalMoveError: The action is not an integer, or is illegal while `on_illegal` is `"raise"`. The game is
                unchanged.
        """
        if self._over:
            self._retire(action)
            return
        table = self._table
        try:
            table.action[0] = as_action(action)
        except TypeError:
            raise self._tables.refusal(0, action) from None
        seat = table.move()
        if seat == REFUSED:
            if not self._replace_illegal:
                raise self._tables.refusal(0, operator.index(action))
            table.action[0] = self._replacement()
            seat = table.move()
        if seat == NONE:
            self._finish()
        else:
            self.agent_selection = self._game.agents[seat]
        if self.render_mode == "human":
            self.render()

    def legal_moves(self) -> dict[str, int]:
        """Return the legal moves of the seat to move, as a dict from each move's name to its action id.

        These names give seats in full, as in `"vote player_2"`. The dict is empty once the game is over.
        """
        return self._started().legal_moves(0)

    def state(self, agent: str | None = None) -> Array:
        """Return the true state, secrets included, for a critic or for analysis. No player should be given it.

        Args:
            agent: The seat from which the other seats are counted. None means `"player_0"`.

        Returns:
            An int8 array [features], laid out as that seat's observation is. The observation equals `state(agent) *
            observation_mask`.
        """
        seat = self._seat(self._game.agents[0] if agent is None else agent)
        state: Array = self._tables.features(self._tables.rows, np.array([seat]), STATE)[0]
        return state

    def view(self, agent: str) -> list[Event]:
        """Return the events that a seat has witnessed so far.

        Args:
            agent: A seat's name, `"public"` for what everyone has witnessed, or `"all"` for every event. With `"all"`,
                a finished game's statements also carry their `label`.

        Returns:
            A list of JSON-ready dicts, oldest first, each with a `kind`. The first has the kind `"start"`, and holds
            the `game`, the `viewer` and the `options`.
        """
        return self._started().view(0, check_viewer(self._game, agent))

    def result(self) -> Result | None:
        """Return how the game ended as a `Result`, or None while it is still being played."""
        return self._tables.result(0)

    def render(self) -> str | Array | None:
        """Show the game as the `viewer` knows it.

        Returns:
            The story so far as text if `render_mode` is `"ansi"`, or a uint8 picture [height, width, 3] if it is
            `"rgb_array"`. With `"human"`, it prints the new lines and returns None.
        """
        return self._renderer.render(self._started())

    def close(self) -> None:
        """Do nothing, since there is no window or process to release."""

    def _started(self) -> Tables:
        if self._sequence.seed is None:
            raise RuntimeError(_NOT_RESET)
        return self._tables

    def _seat(self, agent: str) -> int:
        if self._sequence.seed is None:
            raise RuntimeError(_NOT_RESET)
        try:
            return self._seats[agent]
        except (KeyError, TypeError):
            raise unknown("agent", agent, self._seats) from None

    def _replacement(self) -> int:
        actions = np.array([NONE])
        self._tables.replace_illegal(actions)
        agent = self.agent_selection
        self.infos[agent] = {"illegal_moves": self.infos[agent]["illegal_moves"] + 1}
        return int(actions[0])

    def _finish(self) -> None:
        self._over = True
        rewards = map(float, self._table.rewards.tolist())
        self.rewards = dict(zip(self.agents, rewards, strict=False))
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, True)
        self.agent_selection = self.agents[0]

    def _retire(self, action: Any) -> None:
        if not self.agents:
            self._started()
            raise RuntimeError("the game is over and every seat has left; call reset()")
        if action is not None:
            raise IllegalMoveError(f"the game is over, so {self.agent_selection}'s only legal move is None")
        agent = self.agents.pop(0)  # all end together, so this does what `_was_dead_step` would
        del self.terminations[agent], self.truncations[agent], self._cumulative_rewards[agent], self.infos[agent]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        if self.agents:
            self.agent_selection = self.agents[0]
