"""Finding a game by name. A game's code is imported only when it is asked for."""

import functools
import importlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hiddenroles.common.checks import check_choice
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.core.game import Game

# Each module NAME_v0 beside this one is a game, whose rules are in the folder NAME. The command spells it with hyphens.
_FOLDERS = sorted((path.stem.removesuffix("_v0") for path in Path(__file__).parent.glob("*_v0.py")), reverse=True)
GAMES = {folder.replace("_", "-"): folder for folder in _FOLDERS}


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


_NAMES = {f"{folder}-v0": name for name, folder in GAMES.items()}


@functools.lru_cache(maxsize=128)
def _made(name: str, options: str) -> Game:
    return make_game(name, json.loads(options))


def game_by_id(identifier: str, options: Mapping[str, Any]) -> Game:
    return _made(_NAMES[check_choice("game", identifier, _NAMES)], json.dumps(options))
