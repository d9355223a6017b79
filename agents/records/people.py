"""What a record says about the people who played: their times, their guesses, and seats that a bot took over."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from hiddenroles.common.checks import check_choice, check_flag, check_names, check_number
from hiddenroles.common.errors import InputError, quote

MAX_SECONDS = 10**9


@dataclass(frozen=True)
class People:
    """It is empty for a game of bots, and for a record that was made before these fields were."""

    seconds: Mapping[int, float] = field(default_factory=dict)  # by index in `moves`: how long the person took
    stand_in_moves: Mapping[int, str] = field(default_factory=dict)  # by index: the bot that moved for a person
    stand_ins: Mapping[str, str] = field(default_factory=dict)  # by seat: the bot that it was handed to
    guesses: Mapping[str, list[str]] = field(default_factory=dict)  # by seat: the seats that its person took for bots
    bots_hidden: bool = False


def _agent(value: object) -> str:
    if not isinstance(value, str) or not value:
        raise InputError(f"a stand-in must be an agent's name, not {quote(value)}")
    return value


def _by_seat(data: Mapping[str, Any], key: str, seats: Sequence[str]) -> dict[str, Any]:
    given = data.get(key, {})
    if not isinstance(given, dict):
        raise InputError(f"{key!r} must be a JSON object with seats as its keys, not {quote(given)}")
    return {check_choice(f"seat in {key}:", seat, seats): value for seat, value in given.items()}


def people_in(data: Mapping[str, Any], seats: Sequence[str]) -> People:
    """`data` is a record whose `moves` are known to be JSON objects."""
    moves = list(enumerate(data["moves"]))
    return People(
        {at: check_number("seconds", move["seconds"], 0, MAX_SECONDS) for at, move in moves if "seconds" in move},
        {at: _agent(move["stand_in"]) for at, move in moves if "stand_in" in move},
        {seat: _agent(agent) for seat, agent in _by_seat(data, "stand_ins", seats).items()},
        {
            seat: check_names("a guess", guess, "seat", seats, len(seats))
            for seat, guess in _by_seat(data, "guesses", seats).items()
        },
        check_flag("bots_hidden", data.get("bots_hidden", False)),
    )
