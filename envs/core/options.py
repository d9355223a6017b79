"""Declaring a game's options, and checking the values that users give."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from hiddenroles.common.checks import check_choice, check_whole


class Option(NamedTuple):
    name: str
    default: Any
    allowed: str
    meaning: str
    check: Callable[[Any], Any]  # returns the value as plain JSON data, or raises InputError


def whole_option(name: str, default: int, low: int, high: int, meaning: str) -> Option:
    return Option(name, default, f"{low} to {high}", meaning, lambda v: check_whole(name, v, low, high))


def choice_option(name: str, allowed: Sequence[str], meaning: str) -> Option:
    """An option whose default is the first of its values."""
    return Option(name, allowed[0], ", ".join(allowed), meaning, lambda v: check_choice(name, v, allowed))


def check_options(declared: Sequence[Option], given: Mapping[str, Any]) -> dict[str, Any]:
    """Every declared option, with its checked value or its default."""
    for name in given:
        check_choice("option", name, (option.name for option in declared))
    return {option.name: option.check(given.get(option.name, option.default)) for option in declared}
