"""One seat of a game as a Gymnasium environment."""

import operator
from typing import Any

import gymnasium
import numpy as np

from hiddenroles.agents.opponents import Opponents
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
from hiddenroles.wrappers.learner import LearnerTables, with_cure
from hiddenroles.wrappers.results import results_of


class SingleSeatEnv(gymnasium.Env[Array, Any]):
    """One seat of a game as a Gymnasium environment, with a fixed agent in all the other seats.

    An episode is one game. The learner is asked only when it has more than one legal move, and the last step returns
    its reward for the game.

    Args:
        game: `"one-night"` or `"mastermind"`.
        against: The agent that plays every other seat. It may be anything that `hiddenroles.agents.load` takes. With a
            list, or a dict of shares such as `{"scripted": 3, "random": 1}`, each seat of each game draws one.
        seat: The learner's seat, as a number or a name such as `"player_2"`. None draws a seat for each game.
        render_mode: `"ansi"` makes `render` return the story so far, `"human"` prints it as it happens, and
            `"rgb_array"` makes `render` return a picture of the table. The default, None, renders nothing.
        viewer: Whose knowledge is rendered: `"public"` (the default), a seat such as `"player_0"`, or `"all"`.
        language: The language of what is rendered: `"en"` (the default) or `"ja"`.
        on_illegal: `"raise"` raises `IllegalMoveError` for an illegal action. `"random"` plays a random legal move
            instead, and counts it in `info["illegal_moves"]`.
        **options: The game's options, such as `players=5`. `help(one_night_v0.env)` and `help(mastermind_v0.env)` list
            them.

    Attributes:
        observation_space: An int8 `Box` [features] of what the learner knows.
        action_space: A `Discrete` with one id for each of `action_names`.
        feature_names: A name for each position of an observation.
        action_names: A name for each action id. Seats are counted from the mover, as in `"vote +2"`.
        render_mode: The render mode that the environment was made with.
        metadata: Gymnasium's facts about the environment, such as its render modes.
    """

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        *,
        against: Opponents = "scripted",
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
        """Deal a new game, and play it up to the learner's first choice.

        Args:
            seed: Starts again from this seed's game 0. None plays the next game of the current seed, which is random if
                no seed was ever given.
            options: May hold `"game"`, the number of the seed's game to play, and `"deal"`, cards to place for this one
                game. Each game's rules page gives the form of a deal.

        Returns:
            The learner's observation [features], and an info dict whose `seat` is the name of the learner's seat.
        """
        tables = self._learner.tables
        chosen, number, configs = self._sequence.choose(tables.game, seed, options)
        super().reset(seed=None if seed is None else int(seed))
        self._illegal_moves = 0
        self._renderer.restart()
        self._learner.deal(tables.rows, chosen, np.array([number]), configs)
        return self._observe()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Play the learner's move, and then the game up to the learner's next choice.

        Args:
            action: An action id. `action_masks` says which are legal.

        Returns:
            The observation, the reward (0 until the game ends), whether the game has ended, False for truncation, and
            an info dict with the learner's `seat`. The last step's info also has the game's `Result`, as `result`.

        Raises:
            IllegalMoveError: The action is not an integer, or is illegal while `on_illegal` is `"raise"`.
        """
        tables = self._learner.tables
        self._learner.check_waiting(tables.rows)
        try:
            actions = np.array([as_action(action)])
        except TypeError:
            raise tables.refusal(0, action) from None
        if self._replace_illegal:
            self._illegal_moves += int(tables.replace_illegal(actions)[0])
        elif tables.first_illegal(tables.rows, actions) != NONE:
            raise with_cure(tables.refusal(0, operator.index(action)))
        self._learner.move(tables.rows, actions)
        observation, info = self._observe()
        if over := bool(self._learner.over()[0]):
            info["result"] = results_of(tables, tables.rows)[0]
        return observation, float(self._learner.rewards()[0]), over, False, info

    def action_masks(self) -> Array:
        """Return a bool array [actions] of the legal moves. MaskablePPO looks for a method of this name."""
        mask: Array = self._learner.masks()[0]
        return mask

    def legal_moves(self) -> dict[str, int]:
        """Return the learner's legal moves, as a dict from each name, such as `"vote player_2"`, to its action id."""
        return self._learner.tables.legal_moves(0)

    def result(self) -> Result | None:
        """Return how the game ended as a `Result`, or None while it is still being played."""
        return self._learner.tables.result(0)

    def render(self) -> Any:
        """Show the game as the `viewer` knows it.

        Returns:
            The story so far as text if `render_mode` is `"ansi"`, or a uint8 picture [height, width, 3] if it is
            `"rgb_array"`. With `"human"`, it prints the new lines and returns None.
        """
        return self._renderer.render(self._learner.tables)

    def _observe(self) -> tuple[Array, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info: dict[str, Any] = {"seat": self._game.agents[self._learner.learner[0]]}
        if self._replace_illegal:
            info["illegal_moves"] = self._illegal_moves
        return self._learner.observe(self._learner.tables.rows)[0], info
