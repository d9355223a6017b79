"""Telling a factory of players from a policy, and naming either."""

import abc
import functools
import inspect
import os
from typing import Any

from hiddenroles.common.arrays import plain
from hiddenroles.envs.core.agent import Player


class SeededFactory(abc.ABC):
    """Makes players that draw random numbers. In a seeded game, each is given a seed."""

    @abc.abstractmethod
    def __call__(self, seed: int | None = None) -> Player: ...


def _is_player_class(thing: object) -> bool:
    return isinstance(thing, type) and callable(getattr(thing, "choose", None))


def is_player(thing: object) -> bool:
    return not isinstance(thing, type) and callable(getattr(thing, "choose", None))


def _takes(function: Any, count: int) -> bool:
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):  # compiled code need not say
        return True
    try:
        signature.bind(*[None] * count)
    except TypeError:
        return False
    return True


def makes_players(agent: Any) -> bool:
    """A factory takes no arguments, and a policy two. What could take either is called once, to see what it gives."""
    if _is_player_class(agent.func if isinstance(agent, functools.partial) else agent):
        return True
    if not _takes(agent, 0):
        return False
    try:
        return not _takes(agent, 2) or is_player(agent())
    except Exception:  # as a policy does that is given nothing
        return False


def _argument(value: Any) -> str:
    """Only plain values are spelt out, since another's `repr` may hold an address, which differs from run to run."""
    value = os.fspath(value) if isinstance(value, os.PathLike) else plain(value)
    if value is None or isinstance(value, str | int | float):
        return repr(value)
    if isinstance(value, list | tuple) and len(value) <= 8 and all(isinstance(x, str | int | float) for x in value):
        return repr(list(value))
    return callable_name(value)


def callable_name(agent: Any) -> str:
    """Such as `MyPlayer(depth=2)` for a partial. A lambda that mentions one player class is named after it."""
    # A partial of a policy stays "partial", the name under which stored runs and tournaments know it.
    if isinstance(agent, functools.partial) and not hasattr(agent, "__name__") and makes_players(agent):
        given = [*map(_argument, agent.args), *(f"{key}={_argument(value)}" for key, value in agent.keywords.items())]
        return callable_name(agent.func) + (f"({', '.join(given)})" if given else "")
    if inspect.isfunction(agent) and agent.__name__ == "<lambda>" and not _takes(agent, 2):
        used = inspect.getclosurevars(agent)
        classes = [thing for thing in (*used.globals.values(), *used.nonlocals.values()) if _is_player_class(thing)]
        if len(classes) == 1:
            return str(classes[0].__name__)
    return str(getattr(agent, "__name__", type(agent).__name__))
