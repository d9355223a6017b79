"""A game behind other libraries' interfaces. Importing this package registers the single-seat ids with Gymnasium.

`hiddenroles.wrappers.sb3` loads torch, so it is imported on its own.
"""

import gymnasium

from hiddenroles.envs.catalog import GAMES as _GAMES
from hiddenroles.wrappers.chat import ChatEnv
from hiddenroles.wrappers.conversion import register_conversions as _register_conversions
from hiddenroles.wrappers.single_seat import SingleSeatEnv
from hiddenroles.wrappers.text import TextEnv
from hiddenroles.wrappers.vector import SingleSeatVectorEnv

__all__ = ["ChatEnv", "SingleSeatEnv", "SingleSeatVectorEnv", "TextEnv"]

_register_conversions()

for _name, _folder in _GAMES.items():
    gymnasium.register(
        f"hiddenroles/{_folder}-v0",
        f"{__name__}:SingleSeatEnv",
        vector_entry_point=f"{__name__}:SingleSeatVectorEnv",
        kwargs={"game": _name},
    )
