"""The errors that mean "the caller gave us something we cannot use"."""

import difflib
import reprlib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message is one line and names the cause; the command prints it as it is."""


class IllegalMoveError(InputError):
    """A seat was given a move that the rules do not allow. The game is unchanged."""


_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 60
_SHORT.maxlist = 14


def quote(value: object) -> str:
    """A user's value, short enough for a one-line message."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    return " ".join(_SHORT.repr(value).split())


def unknown(what: str, value: object, allowed: Iterable[str]) -> InputError:
    """The error for a name that is not on a list: it gives the list and the nearest spelling."""
    names = list(allowed)
    nearest = difflib.get_close_matches(value[:60].lower(), names, 1, 0.5) if isinstance(value, str) else []
    hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
    return InputError(f"unknown {what} {quote(value)}{hint}; allowed: {', '.join(names)}")
