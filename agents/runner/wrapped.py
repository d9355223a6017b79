"""Playing games in a user's own wrapped AEC environments, which may change what seats see, may do and earn."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from hiddenroles.agents.runner.loop import Runner
from hiddenroles.agents.runner.matches import Ended
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.runner.transcript import TranscribedTables, with_speech
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.adapters.aec import GameEnv
from hiddenroles.envs.catalog import game_of
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables

_ENVS = 32  # so that a policy is asked about several games at once


def _made(make_env: Callable[[], Any]) -> Any:
    env = make_env()
    if not isinstance(getattr(env, "unwrapped", None), GameEnv) or not hasattr(env, "agent_iter"):
        raise InputError(f"the function must return one of our AEC environments, wrapped or not, not {quote(env)}")
    return env


class _EnvTables(TranscribedTables):
    """Each row mirrors an environment, which is asked for everything that an agent is given."""

    def __init__(self, game: Game, envs: list[Any]) -> None:
        super().__init__(game, len(envs), logged=False)
        self._envs = envs
        self._seen: list[Any] = [None] * len(envs)
        self.returns = np.zeros((len(envs), game.players))  # [row, seat] the environment's rewards so far

    def start(self, rows: Array, seed: int, numbers: Array, configs: Array | None = None) -> None:
        super().start(rows, seed, numbers)
        self.returns[rows] = 0
        for row, key in zip(rows.tolist(), self.games["key"][rows].tolist(), strict=True):
            self._envs[row].reset(seed=seed, options={"game": int(self.games["number"][row])})
            if self._inner(row).games["key"][0] != key:
                raise InputError("the environment dealt another game; its reset must pass seed and options on")
            self._advance(row)

    def move(self, rows: Array, actions: Array) -> int:
        for row, action in zip(rows.tolist(), actions.tolist(), strict=True):
            self._envs[row].step(action)
            self._advance(row)
        return NONE

    def features(self, rows: Array, seats: Array, mode: int) -> Array:
        return np.stack([self._seen[row] for row in rows.tolist()])

    def view(self, row: int, viewer: str) -> list[Event]:
        return with_speech(self._envs[row].view(viewer), self._speeches.get(row, {}))

    def _inner(self, row: int) -> Tables:
        tables: Tables = self._envs[row].unwrapped._tables
        return tables

    def _advance(self, row: int) -> None:
        """Play on until a seat has a choice, or all have left."""
        env, inner = self._envs[row], self._inner(row)
        while env.agents:
            seen, reward, terminated, truncated, info = env.last()
            self.returns[row, self.game.agents.index(env.agent_selection)] += reward
            if terminated or truncated:
                env.step(None)
                continue
            parts = seen if isinstance(seen, Mapping) else {**info, "observation": seen}
            mask = np.asarray(parts.get("action_mask", inner.legal[0]))
            if mask.shape != inner.legal[0].shape or not len(allowed := np.flatnonzero(mask * inner.legal[0])):
                raise InputError("the environment's action_mask must keep our action ids, and leave a legal move")
            if len(allowed) > 1:
                self._seen[row], self.legal[row] = parts["observation"], mask * inner.legal[0] != 0
                break
            env.step(int(allowed[0]))
        self.games[row] = inner.games[0]
        if not env.agents and self.seats[row] != NONE:
            raise InputError("the environment ended a game before the rules did, so there is no telling who won")
        if not np.isfinite(self.returns[row]).all():
            raise InputError("the environment gave a reward that is NaN or infinite")


class WrappedEnvs:
    """The environments that a function makes. Each process makes its own, and reuses them."""

    def __init__(self, make_env: Callable[[], Any]) -> None:
        self._make_env = make_env
        self._envs = [_made(make_env)]
        self.game = game_of(self._envs[0])

    def __reduce__(self) -> tuple[type, tuple[Callable[[], Any]]]:
        return WrappedEnvs, (self._make_env,)

    def _pool(self) -> list[Any]:
        while len(self._envs) < _ENVS:
            env = _made(self._make_env)
            if any(env.unwrapped is other.unwrapped for other in self._envs):  # as from `lambda: env`
                break
            if (game_of(env).id, game_of(env).options) != (self.game.id, self.game.options):
                raise InputError("the function must make the same game, with the same options, each time")
            self._envs.append(env)
        return self._envs

    def play(self, agents: list[Seated], seed: int, numbers: Array, chosen: Array, returns: Array) -> Iterator[Ended]:
        """As `play_listed`. Before a game is yielded, its row of `returns` gets the environment's rewards."""
        tables = _EnvTables(self.game, self._pool())
        for first in range(0, len(numbers), len(tables.rows)):
            places = np.arange(first, min(first + len(tables.rows), len(numbers)))
            rows = tables.rows[: len(places)]
            runner = Runner(tables, agents, chosen[places]).start(rows, seed, numbers[places])
            for ended in filter(len, runner.steps(rows)):
                returns[places[ended]] = tables.returns[ended]
                yield Ended(places[ended], tables.games[ended], tables.replaced[ended].sum(axis=1) > 0, {})
