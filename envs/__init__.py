"""The games. Importing this package registers their ids with PettingZoo."""

import pettingzoo

from hiddenroles.common.errors import IllegalMoveError
from hiddenroles.envs import mastermind_v0, one_night_v0
from hiddenroles.envs.catalog import GAMES as _GAMES
from hiddenroles.envs.core.agent import Player, Policy
from hiddenroles.envs.core.result import Result

__all__ = ["IllegalMoveError", "Player", "Policy", "Result", "mastermind_v0", "one_night_v0"]

for _folder in _GAMES.values():
    for _kind, _function in (("aec", "env"), ("parallel", "parallel_env")):
        pettingzoo.register(_kind, f"hiddenroles/{_folder}-v0", f"{__name__}.{_folder}_v0:{_function}")
