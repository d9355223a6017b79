"""The functions that a versioned module such as `one_night_v0` exports."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_choice
from hiddenroles.envs.adapters.aec import GameEnv
from hiddenroles.envs.adapters.parallel import ParallelGameEnv
from hiddenroles.envs.catalog import game_type, make_game
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.batch import Batch


def _keywords(constructor: Callable[..., Any]) -> list[str]:
    parameters = inspect.signature(constructor).parameters.values()
    return [parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY]


def game_for(constructor: Callable[..., Any], name: str, options: dict[str, Any], more: Sequence[str] = ()) -> Game:
    """The game with `options`. An unknown one may be a misspelt keyword of `constructor`, or one of `more`."""
    for key in options:
        declared = [option.name for option in game_type(name).declared_options]
        check_choice("option", key, dict.fromkeys([*declared, *_keywords(constructor), *more]))
    return make_game(name, options)


def _split(name: str, constructor: Callable[..., Any], given: dict[str, Any]) -> tuple[Game, dict[str, Any]]:
    """The game that `given` describes, and the rest: the keyword-only arguments of `constructor`."""
    settings = {key: given[key] for key in _keywords(constructor) if key in given}
    return game_for(constructor, name, {key: value for key, value in given.items() if key not in settings}), settings


def make_env(name: str, arguments: dict[str, Any]) -> GameEnv:
    game, settings = _split(name, GameEnv, arguments)
    return GameEnv(game, **settings)


def make_parallel_env(name: str, arguments: dict[str, Any]) -> ParallelGameEnv:
    return ParallelGameEnv(make_env(name, arguments))


def make_batch(name: str, games: int | Sequence[int] | Array, arguments: dict[str, Any]) -> Batch:
    game, settings = _split(name, Batch, arguments)
    return Batch(game, games, **settings)
