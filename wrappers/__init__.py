"""Other doors onto a game. Importing this package registers the single-seat ids with Gymnasium.

`hiddenroles.wrappers.sb3` loads torch, so it is imported on its own.
"""

import gymnasium

from hiddenroles.envs.catalog import GAMES as _GAMES
from hiddenroles.wrappers.single_seat import SingleSeatEnv
from hiddenroles.wrappers.text import TextEnv

__all__ = ["SingleSeatEnv", "TextEnv"]

for _name, _folder in _GAMES.items():
    gymnasium.register(f"hiddenroles/{_folder}-v0", f"{__name__}:SingleSeatEnv", kwargs={"game": _name})
