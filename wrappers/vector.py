"""Many single-seat games as one Gymnasium VectorEnv."""

import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.common.arrays import Array, as_array
from hiddenroles.common.checks import check_choice, check_whole
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.adapters import spaces
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.envs.engine.batch import checked_actions, largest_batch
from hiddenroles.envs.engine.tables import ON_ILLEGAL
from hiddenroles.wrappers.learner import LearnerBatch


def _check_mode(mode: AutoresetMode | str) -> AutoresetMode:
    name = mode.value if isinstance(mode, AutoresetMode) else mode
    return AutoresetMode(check_choice("autoreset_mode", name, [known.value for known in AutoresetMode]))


class SingleSeatVectorEnv(VectorEnv[Array, Array, Array]):
    """Many games of `SingleSeatEnv` as one Gymnasium `VectorEnv`. Every array that it returns is new.

    Args:
        game: `"one-night"` or `"mastermind"`.
        num_envs: How many games are played at once.
        against: The agent that plays every other seat. It may be anything that `hiddenroles.agents.load` takes.
        seat: The learner's seat, as a number or a name such as `"player_2"`. None draws a seat for each game.
        autoreset_mode: When a finished game is replaced, as a Gymnasium `AutoresetMode` or its value: `"NextStep"`,
            `"SameStep"` or `"Disabled"`.
        on_illegal: `"raise"` raises `IllegalMoveError` for an illegal action. `"random"` plays a random legal move
            instead, and counts it in `info["illegal_moves"]`.
        **options: The game's options, such as `players=5`. `help(one_night_v0.env)` and `help(mastermind_v0.env)` list
            them.

    Attributes:
        num_envs: How many games are played at once.
        single_observation_space: One game's observation space, an int8 `Box` [features].
        single_action_space: One game's action space, a `Discrete`.
        observation_space: The space of all the games' observations, [num_envs, features].
        action_space: The space of all the games' actions, [num_envs].
        feature_names: A name for each position of an observation.
        action_names: A name for each action id. Seats are counted from the mover, as in `"vote +2"`.
        metadata: Gymnasium's facts about the environment, including its `autoreset_mode`.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        num_envs: int,
        *,
        against: AgentSpec = "scripted",
        seat: int | str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        on_illegal: str = "raise",
        **options: Any,
    ) -> None:
        self._game = game_for(SingleSeatVectorEnv, game, options)
        self.num_envs = check_whole("num_envs", num_envs, 1, largest_batch(self._game))
        self._mode = _check_mode(autoreset_mode)
        self._replace_illegal = check_choice("on_illegal", on_illegal, ON_ILLEGAL) == "random"
        self._learner = LearnerBatch(self._game, self.num_envs, against, seat, secrets.randbits(63))
        self._rows = self._learner.tables.rows
        self._illegal_moves = np.zeros(self.num_envs, np.int64)
        self.metadata = self.metadata | {"autoreset_mode": self._mode}
        self.single_observation_space = spaces.feature_space(self._game)
        self.single_action_space = spaces.action_space(self._game)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.feature_names = list(self._game.layout.names)
        self.action_names = list(self._game.action_names)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        """Deal new games, and play each up to the learner's first choice.

        Args:
            seed: Starts again from this seed's first training game. None goes on with the current seed, which is random
                if no seed was ever given.
            options: May hold only `"reset_mask"`, a bool array [num_envs] of the games to replace. The first reset must
                start every game.

        Returns:
            The observations [num_envs, features], and infos with each learner's `seat` and `action_mask`.
        """
        chosen = self._reset_mask({} if options is None else options)
        if seed is not None:
            self._learner.reseed(seed)
            super().reset(seed=int(seed))
        self._start(self._rows[chosen])
        return self._learner.observe(self._rows), self._infos(np.ones(self.num_envs, bool))

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Play the learner's move in each game, and then each game up to the learner's next choice.

        Args:
            actions: An integer array [num_envs] of action ids.

        Returns:
            Observations [num_envs, features]; rewards, terminations and truncations (always False), each [num_envs];
            and infos as from `reset`. With `"SameStep"`, finished games add `final_obs` and `final_info`.

        Raises:
            IllegalMoveError: An action is illegal while `on_illegal` is `"raise"`. No game has moved.
        """
        learner = self._learner
        restarting = learner.over() & (self._mode is AutoresetMode.NEXT_STEP)
        playing = self._rows[~restarting]
        learner.check_waiting(playing)
        chosen = checked_actions(learner.tables, playing[:0] if self._replace_illegal else playing, actions)
        if self._replace_illegal:
            self._illegal_moves += learner.tables.replace_illegal(chosen)
        learner.move(playing, chosen)
        self._start(self._rows[restarting])
        rewards, over, final = learner.rewards(), learner.over(), {}
        if self._mode is AutoresetMode.SAME_STEP and over.any():
            final = self._final(over)
            self._start(self._rows[over])
        infos = self._infos(np.ones(self.num_envs, bool)) | final
        return learner.observe(self._rows), rewards, over, np.zeros(self.num_envs, bool), infos

    def action_masks(self) -> Array:
        """Return a bool array [num_envs, actions] of the legal moves.

        A finished game ignores its action. Its row allows every move, so that a masked softmax stays finite.
        """
        masks: Array = self._learner.masks() | self._learner.over()[:, None]
        return masks

    def _reset_mask(self, options: object) -> Array:
        if not isinstance(options, Mapping) or set(options) - {"reset_mask"}:
            raise InputError(f"the only reset option is reset_mask, not {quote(options)}; stage deals in SingleSeatEnv")
        mask = as_array(options.get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise InputError(f"reset_mask must be {self.num_envs} booleans, not {quote(options['reset_mask'])}")
        if not self._learner.seated and not mask.all():
            raise InputError("the first reset must start every game, so it cannot take a reset_mask")
        return mask

    def _start(self, rows: Array) -> None:
        self._learner.start(rows)
        self._illegal_moves[rows] = 0

    def _infos(self, present: Array) -> dict[str, Any]:
        """Gymnasium's layout: an array for each key, and under `_key` the envs that have it."""
        infos = {
            "seat": np.array(self._game.agents, object)[self._learner.learner],
            "action_mask": self.action_masks().view(np.int8),
        }
        if self._replace_illegal:
            infos["illegal_moves"] = self._illegal_moves.copy()
        return infos | {f"_{key}": present.copy() for key in infos}

    def _final(self, over: Array) -> dict[str, Any]:
        rows, observations = self._rows[over], np.full(self.num_envs, None, object)
        for row, observation in zip(rows.tolist(), self._learner.observe(rows), strict=True):
            observations[row] = observation
        final = {"final_obs": observations, "final_info": self._infos(over)}
        return final | {f"_{key}": over.copy() for key in final}
