"""The errors that mean "the caller gave us something we cannot use"."""

import difflib
import reprlib
from collections.abc import Iterable

from hiddenroles.common.text import plain_line


class InputError(ValueError):
    """Bad input. The message is one line and names the cause; the command prints it as it is."""


class IllegalMoveError(InputError):
    """A seat was given a move that the rules do not allow. The game is unchanged."""


class _Short(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        return "a huge number" if x.bit_length() > 128 else repr(x)


_SHORT = _Short()
_SHORT.maxstring = _SHORT.maxother = 60
_SHORT.maxlist, _SHORT.maxlevel = 14, 3
_LONGEST = 240  # characters


def brief(text: object) -> str:
    """Someone else's words, such as a library's error, as a part of a one-line message."""
    whole = str(text)
    return plain_line(whole[:_LONGEST]) + "..." * (len(whole) > _LONGEST)


def quote(value: object) -> str:
    """A user's value, short enough for a one-line message."""
    return brief(_SHORT.repr(value))


def check_version(found: object, newest: int) -> None:
    """For a file's `format_version`. Check it first, since nothing else in a newer file need make sense."""
    if type(found) is not int or found < 1:
        raise InputError(f"its format version must be a whole number from 1 up, not {quote(found)}")
    if found > newest:
        raise InputError(
            f"it has format version {quote(found)}, and this release reads up to {newest}; upgrade hiddenroles"
        )


def unknown(what: str, value: object, allowed: Iterable[str]) -> InputError:
    """The error for a name that is not on a list: it gives the list and the nearest spelling."""
    names = list(allowed)
    nearest = difflib.get_close_matches(value[:60].lower(), names, 1, 0.5) if isinstance(value, str) else []
    hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
    return InputError(f"unknown {what} {quote(value)}{hint}; allowed: {', '.join(names)}")


class AgentError(InputError):
    """An agent raised, or answered with something that is not a legal move. No move was played for it."""
