"""An endless family of simple rule-based players. A number picks one, by seeding a draw of its habits."""

import random
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np

from hiddenroles.agents.scripted import ScriptedPolicy
from hiddenroles.common.checks import check_whole
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.agent import Policy
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.random_streams import MAX_SEED
from hiddenroles.envs.core.structs import Struct
from hiddenroles.envs.engine.jit.compiled import Kernel


class _Range(NamedTuple):
    share: float
    low: float
    high: float


def habit(share: float, low: float = 1.0, high: float = 1.0) -> Any:
    """Declare a field that `share` of the players draw evenly between `low` and `high`. For the rest it is 0."""
    return _Range(share, low, high)


def draw_habits(habits: type[Struct], number: int) -> dict[str, float]:
    """Each habit has its own stream, so adding one changes no other."""
    drawn = {}
    for name, span in vars(habits).items():
        if isinstance(span, _Range):
            stream = random.Random(f"{number} {name}")
            drawn[name] = span.low + (span.high - span.low) * stream.random() if stream.random() < span.share else 0.0
    return drawn


class SimplePolicy(ScriptedPolicy):
    """Calls a kernel as `ScriptedPolicy` does. Its scratch space, a `player`, has `habits` in place of a style."""

    def __init__(
        self, decide: Kernel[None], player: type[Struct], habits: type[Struct], game: Game, number: int
    ) -> None:
        self._decide, self._mind, self._game, self._number = decide, player.dtype, game, number
        players = np.zeros(1, player.dtype)
        for name, value in draw_habits(habits, number).items():
            players["habits"][name] = value
        self._blank = players.tobytes()

    def __reduce__(self) -> tuple[Any, ...]:
        return simple_policy, (self._game, self._number)


def simple_policy(game: Game, number: int) -> Policy:
    """The simple player of `game` that has this `number`, which is any whole number from 0."""
    if game.parts.simple is None:
        raise InputError(f"{game.name} has no simple rule-based players; name another agent, such as random")
    policy: Policy = resolve_name(game.parts.simple)(game, check_whole("number", number, 0, MAX_SEED))
    return policy
