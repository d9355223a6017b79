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
    """It checks moves and the order of calls itself, so it needs no wrappers."""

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
        """The game's options, with defaults filled in."""
        return self._game.options

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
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
        try:
            return next(self._table.observations[agent])
        except (AttributeError, KeyError, TypeError, StopIteration):
            self._seat(agent)  # which explains what is wrong, unless an interrupt had ended the generator
            self._table = SingleTable(self._tables, self._with_mask)
            return next(self._table.observations[agent])

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        for _ in itertools.repeat(None, min(max_iter, sys.maxsize)):  # a range this long counts slowly
            if not self.agents:
                return
            yield self.agent_selection

    def step(self, action: Any) -> None:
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
        """The names and action ids of the moves open to the seat to move."""
        return self._started().legal_moves(0)

    def state(self, agent: str | None = None) -> Array:
        """The whole truth, laid out from `agent`'s seat (default `player_0`)."""
        seat = self._seat(self._game.agents[0] if agent is None else agent)
        state: Array = self._tables.features(self._tables.rows, np.array([seat]), STATE)[0]
        return state

    def view(self, agent: str) -> list[Event]:
        """The events that a seat has witnessed. Also takes `"public"` and `"all"`."""
        return self._started().view(0, check_viewer(self._game, agent))

    def result(self) -> Result | None:
        """How the game ended, or None until it has."""
        return self._tables.result(0)

    def render(self) -> str | Array | None:
        return self._renderer.render(self._started())

    def close(self) -> None:
        """There is no window or process to release."""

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
