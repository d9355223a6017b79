"""One Night Werewolf. Each function takes the game's options as keyword arguments."""

from collections.abc import Sequence
from typing import Any

from hiddenroles.common.arrays import Array
from hiddenroles.envs.adapters.aec import GameEnv
from hiddenroles.envs.adapters.constructors import make_batch, make_env, make_parallel_env
from hiddenroles.envs.adapters.parallel import ParallelGameEnv
from hiddenroles.envs.engine.batch import Batch

__all__ = ["batch", "env", "parallel_env", "raw_env"]


def env(**options: Any) -> GameEnv:
    """The AEC env. Also takes `render_mode`, `viewer`, `language`, `observation_mask` and `on_illegal`."""
    return make_env("one-night", options)


raw_env = env  # there are no wrappers to leave off


def parallel_env(**options: Any) -> ParallelGameEnv:
    """The Parallel env, with the same arguments as `env`."""
    return make_parallel_env("one-night", options)


def batch(games: int | Sequence[int] | Array, **options: Any) -> Batch:
    """A batch of that size, or of those games. Also takes `seed`, `threads`, `skip_forced`, `on_illegal`."""
    return make_batch("one-night", games, options)
