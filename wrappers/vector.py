"""Many single-seat games as one Gymnasium VectorEnv."""

import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from hiddenroles.agents.opponents import Opponents
from hiddenroles.common.arrays import Array, as_array
from hiddenroles.common.checks import check_choice, check_whole
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.adapters import spaces
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.envs.engine.batch import largest_batch
from hiddenroles.envs.engine.tables import ON_ILLEGAL, PUBLIC
from hiddenroles.envs.rendering.renderer import RENDER_MODES
from hiddenroles.wrappers.learner import LearnerBatch
from hiddenroles.wrappers.results import results_of

_MOST_STEPS = 2**62


def _check_mode(mode: AutoresetMode | str) -> AutoresetMode:
    name = mode.value if isinstance(mode, AutoresetMode) else mode
    return AutoresetMode(check_choice("autoreset_mode", name, [known.value for known in AutoresetMode]))


def _check_limit(steps: int | None) -> int:
    """-1 is how `gymnasium.make` is told to set none."""
    unlimited = steps is None or (isinstance(steps, int | np.integer) and steps == -1)
    return _MOST_STEPS if unlimited else check_whole("max_episode_steps", steps, 1, _MOST_STEPS)


class SingleSeatVectorEnv(VectorEnv[Array, Array, Array]):
    """Many games of `SingleSeatEnv` as one Gymnasium `VectorEnv`. Every array that it returns is new.

    Args:
        game: `"one-night"` or `"mastermind"`.
        num_envs: How many games are played at once.
        against: The agent that plays every other seat. It may be anything that `hiddenroles.agents.load` takes. With a
            list, or a dict of shares such as `{"scripted": 3, "random": 1}`, each seat of each game draws one.
        seat: The learner's seat, as a number or a name such as `"player_2"`. None draws a seat for each game.
        autoreset_mode: When a finished game is replaced, as a Gymnasium `AutoresetMode` or its value: `"NextStep"`,
            `"SameStep"` or `"Disabled"`.
        on_illegal: `"raise"` raises `IllegalMoveError` for an illegal action. `"random"` plays a random legal move
            instead, and counts it in `info["illegal_moves"]`.
        max_episode_steps: Truncates a game after this many of the learner's moves, as Gymnasium's `TimeLimit` does.
            None or -1 sets no limit.
        render_mode: `"ansi"` makes `render` return each game's story so far, `"human"` prints them as they happen, and
            `"rgb_array"` makes `render` return pictures of the tables. The default, None, renders nothing.
        viewer: Whose knowledge is rendered: `"public"` (the default), a seat such as `"player_0"`, or `"all"`.
        language: The language of what is rendered: `"en"` (the default) or `"ja"`.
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
        render_mode: The render mode that the environment was made with.
        metadata: Gymnasium's facts about the environment, including its `autoreset_mode`.
    """

    metadata = {  # noqa: RUF012
        "autoreset_mode": AutoresetMode.NEXT_STEP,
        "render_modes": list(RENDER_MODES),
        "render_fps": 2,
    }

    def __init__(
        self,
        game: str,
        num_envs: int,
        *,
        against: Opponents = "scripted",
        seat: int | str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        on_illegal: str = "raise",
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        viewer: str = PUBLIC,
        language: str = "en",
        **options: Any,
    ) -> None:
        self._game = game_for(SingleSeatVectorEnv, game, options)
        self.num_envs = check_whole("num_envs", num_envs, 1, largest_batch(self._game))
        self._mode = _check_mode(autoreset_mode)
        self._replace_illegal = check_choice("on_illegal", on_illegal, ON_ILLEGAL) == "random"
        self._limit = _check_limit(max_episode_steps)
        seed = secrets.randbits(63)
        self._learner = LearnerBatch(self._game, self.num_envs, against, seat, seed, render_mode, viewer, language)
        self._rows = self._learner.tables.rows
        self._illegal_moves = np.zeros(self.num_envs, np.int64)
        self._steps = np.zeros(self.num_envs, np.int64)
        self.render_mode = render_mode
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
        if isinstance(seed, list | tuple):
            raise InputError(
                "seed must be one number, from which every env gets deals of its own; "
                'for a seed each, use vectorization_mode="sync"'
            )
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
            Observations [num_envs, features]; rewards, terminations and truncations, each [num_envs]; and infos as from
            `reset`, to which each game that has just ended adds its `Result`, as `result`. With `"SameStep"`, the last
            observations and infos of those games are in `final_obs` and `final_info`.

        Raises:
            IllegalMoveError: An action is illegal while `on_illegal` is `"raise"`. No game has moved.
        """
        learner = self._learner
        restarting = self._done() & (self._mode is AutoresetMode.NEXT_STEP)
        playing = self._rows[~restarting]
        learner.check_waiting(playing)
        if (self._steps[playing] >= self._limit).any():
            raise RuntimeError("a game has reached max_episode_steps; call reset()")
        chosen = learner.checked(playing[:0] if self._replace_illegal else playing, actions)
        if self._replace_illegal:
            self._illegal_moves += learner.tables.replace_illegal(chosen)
        learner.move(playing, chosen)
        self._steps += 1
        self._start(self._rows[restarting])
        rewards, over, cut_short = learner.rewards(), learner.over(), self._steps >= self._limit
        ended, done = self._results(over), over | cut_short
        if self._mode is AutoresetMode.SAME_STEP and done.any():
            ended = self._final(done, ended)
            self._start(self._rows[done])
        infos = self._infos(np.ones(self.num_envs, bool)) | ended
        return learner.observe(self._rows), rewards, over, cut_short, infos

    def render(self) -> tuple[Any, ...]:
        """Return a tuple with each game's story as text (`"ansi"`), or its uint8 picture (`"rgb_array"`)."""
        return tuple(self._learner.render(self._rows))

    def action_masks(self) -> Array:
        """Return a bool array [num_envs, actions] of the legal moves.

        A finished game ignores its action. Its row allows every move, so that a masked softmax stays finite.
        """
        masks: Array = self._learner.masks() | self._learner.over()[:, None]
        return masks

    def call(self, name: str) -> tuple[Any, ...]:
        """Return a tuple with an answer for each game, as `SyncVectorEnv.call` does.

        Args:
            name: `"action_masks"`, `"legal_moves"`, `"result"` or `"render"`, which are methods of `SingleSeatEnv`.
        """
        if check_choice("method", name, ("action_masks", "legal_moves", "result", "render")) == "render":
            return self.render()
        if not self._learner.seated:
            raise RuntimeError(f"call reset() before {name}()")
        if name == "action_masks":
            return tuple(self.action_masks())
        return tuple(map(getattr(self._learner.tables, name), self._rows.tolist()))

    def _done(self) -> Array:
        done: Array = self._learner.over() | (self._steps >= self._limit)
        return done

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
        self._illegal_moves[rows] = self._steps[rows] = 0

    def _infos(self, present: Array) -> dict[str, Any]:
        """Gymnasium's layout: an array for each key, and under `_key` the envs that have it."""
        infos = {
            "seat": np.array(self._game.agents, object)[self._learner.learner],
            "action_mask": self.action_masks().view(np.int8),
        }
        if self._replace_illegal:
            infos["illegal_moves"] = self._illegal_moves.copy()
        return infos | {f"_{key}": present.copy() for key in infos}

    def _results(self, over: Array) -> dict[str, Any]:
        if not over.any():
            return {}
        rows, results = self._rows[over], np.full(self.num_envs, None, object)
        results[rows] = np.fromiter(results_of(self._learner.tables, rows), object, len(rows))
        return {"result": results, "_result": over.copy()}

    def _final(self, over: Array, results: dict[str, Any]) -> dict[str, Any]:
        rows, observations = self._rows[over], np.full(self.num_envs, None, object)
        for row, observation in zip(rows.tolist(), self._learner.observe(rows), strict=True):
            observations[row] = observation
        final = {"final_obs": observations, "final_info": self._infos(over) | results}
        return final | {f"_{key}": over.copy() for key in final}
