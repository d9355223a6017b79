"""Finding a game by name. A game's code is imported only when it is asked for."""

import importlib
from collections.abc import Mapping
from typing import Any

from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.options import check_choice

GAMES = {"one-night": "one_night", "mastermind": "mastermind"}  # the command's name, and the folder


def game_type(name: str) -> type[Game]:
    folder = GAMES[check_choice("game", name, GAMES)]
    found: type[Game] = importlib.import_module(f"hiddenroles.envs.{folder}.game").GAME
    return found


def make_game(name: str, options: Mapping[str, Any]) -> Game:
    return game_type(name)(options)


def game_of(env: Any) -> Game:
    """The game behind any of our environments or batches, wrapped or not."""
    game = getattr(getattr(env, "unwrapped", env), "_game", env)
    if not isinstance(game, Game):
        raise InputError(f"expected a hiddenroles environment or batch, not {quote(env)}")
    return game
