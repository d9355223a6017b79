"""From a game's id and options, as views and files give them, to the game."""

import functools
import json
from collections.abc import Mapping
from typing import Any

from hiddenroles.envs.catalog import GAMES, make_game
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.options import check_choice

_NAMES = {f"{folder}-v0": name for name, folder in GAMES.items()}


@functools.lru_cache(maxsize=128)
def _made(name: str, options: str) -> Game:
    return make_game(name, json.loads(options))


def game_by_id(identifier: str, options: Mapping[str, Any]) -> Game:
    return _made(_NAMES[check_choice("game", identifier, _NAMES)], json.dumps(options))
