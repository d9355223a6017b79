"""What a fuzz target is, and what counts as a clear refusal."""

import contextlib
import io
import re
import warnings

from hypothesis import given, settings
from hypothesis import strategies as st

from generated import REPEATABLE
from hiddenroles.cli import main
from hiddenroles.common.errors import InputError

TARGETS = {}
LONGEST_MESSAGE = 3000  # characters; a list of every legal move needs most of them


def target(function):
    """A generator that sets up in the current folder, and yields `case(draw)`, where `draw` takes a strategy.

    A case hands one damaged input to the product. It lets a refusal through, and checks whatever is accepted.
    """
    TARGETS[function.__name__] = contextlib.contextmanager(function)
    return function


def check_message(message):
    assert message.isprintable(), f"not one plain line: {message[:300]!r}"
    assert 5 < len(message) < LONGEST_MESSAGE, f"{len(message)} characters: {message[:300]!r}"
    assert not re.search(r"\wError\b", message), f"another exception in disguise: {message[:300]!r}"


def is_accepted(case, draw):
    """Runs one case. Anything but a clear refusal is raised."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            case(draw)
        except InputError as error:
            check_message(str(error))
            return False
    return True


def hypothesis_test(check, examples, **changes):
    """A function that calls `check(draw)` on so many examples. `changes` are to Hypothesis's settings."""

    @settings(REPEATABLE, max_examples=examples, **changes)
    @given(st.data())
    def test(data):
        check(data.draw)

    return test


def command(*arguments):
    """Runs the command and returns what it printed. Its refusal is raised."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main(arguments)
    if status:
        assert status == 2
        assert "[Errno" not in err.getvalue(), err.getvalue()[:300]
        raise InputError(err.getvalue().removesuffix("\n"))
    assert all(line.isprintable() for line in out.getvalue().replace("\u3000", " ").split("\n"))
    return out.getvalue()
