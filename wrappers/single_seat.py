"""One seat of a game as a Gymnasium environment."""

import operator
from typing import Any

import gymnasium
import numpy as np

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_choice
from hiddenroles.envs.adapters import spaces
from hiddenroles.envs.adapters.aec import as_action
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.envs.adapters.sequence import GameSequence
from hiddenroles.envs.core.result import Result
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import ON_ILLEGAL, PUBLIC
from hiddenroles.envs.rendering.renderer import RENDER_MODES, Renderer
from hiddenroles.wrappers.learner import LearnerTables


class SingleSeatEnv(gymnasium.Env[Array, Any]):
    """The learner is asked only when it has a choice, and its last step returns its own final reward."""

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        *,
        against: AgentSpec = "scripted",
        seat: int | str | None = None,
        render_mode: str | None = None,
        viewer: str = PUBLIC,
        language: str = "en",
        on_illegal: str = "raise",
        **options: Any,
    ) -> None:
        self._game = game_for(SingleSeatEnv, game, options)
        self._renderer = Renderer(self._game, render_mode, viewer, language)
        self._replace_illegal = check_choice("on_illegal", on_illegal, ON_ILLEGAL) == "random"
        self._learner = LearnerTables(self._game, 1, against, seat, logged=True)
        self._sequence = GameSequence()
        self._illegal_moves = 0
        self.render_mode = render_mode
        self.observation_space = spaces.feature_space(self._game)
        self.action_space = spaces.action_space(self._game)
        self.feature_names = list(self._game.layout.names)
        self.action_names = list(self._game.action_names)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        tables = self._learner.tables
        chosen, number, configs = self._sequence.choose(tables.game, seed, options)
        super().reset(seed=None if seed is None else int(seed))
        self._illegal_moves = 0
        self._renderer.restart()
        self._learner.deal(tables.rows, chosen, np.array([number]), configs)
        return self._observe()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        tables = self._learner.tables
        self._learner.check_waiting(tables.rows)
        try:
            actions = np.array([as_action(action)])
        except TypeError:
            raise tables.refusal(0, action) from None
        if self._replace_illegal:
            self._illegal_moves += int(tables.replace_illegal(actions)[0])
        elif tables.first_illegal(tables.rows, actions) != NONE:
            raise tables.refusal(0, operator.index(action))
        self._learner.move(tables.rows, actions)
        observation, info = self._observe()
        return observation, float(self._learner.rewards()[0]), bool(self._learner.over()[0]), False, info

    def action_masks(self) -> Array:
        """The legal moves, under the name that MaskablePPO looks for."""
        mask: Array = self._learner.masks()[0]
        return mask

    def legal_moves(self) -> dict[str, int]:
        return self._learner.tables.legal_moves(0)

    def result(self) -> Result | None:
        return self._learner.tables.result(0)

    def render(self) -> Any:
        return self._renderer.render(self._learner.tables)

    def _observe(self) -> tuple[Array, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info: dict[str, Any] = {"seat": self._game.agents[self._learner.learner[0]]}
        if self._replace_illegal:
            info["illegal_moves"] = self._illegal_moves
        return self._learner.observe(self._learner.tables.rows)[0], info
