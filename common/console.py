"""Printing where the encoding is not UTF-8: an older terminal, or on Windows a pipe or file."""

import codecs
import io
import sys
import warnings
from typing import Any

_HANDLER = "hiddenroles"
_LOOK_ALIKES = {"×": "x", "…": "...", "−": "-", "–": "-", "·": "."}
_NOTICE = "some text is shown as ?, since the output's encoding is {}; set PYTHONIOENCODING=utf-8"
_lost: set[str] = set()  # the characters that were printed as ?


def _stand_in(error: Any) -> tuple[str | bytes, int]:
    character, after = error.object[error.start], error.start + 1
    if "\udc80" <= character <= "\udcff":  # a byte of a file's name that was not decoded goes out as it came in
        return character.encode("ascii", "surrogateescape"), after
    if character not in _LOOK_ALIKES:
        _lost.add(character)
    return _LOOK_ALIKES.get(character, "?"), after


codecs.register_error(_HANDLER, _stand_in)


def use_stand_ins() -> None:
    """Make stdout and stderr print a look-alike, or else ?, for each character that their encoding lacks."""
    _lost.clear()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_HANDLER)


def explain_loss() -> None:
    """Say on stderr what to do, if any text has been printed as ? since `use_stand_ins`."""
    if _lost and codecs.lookup(sys.stdout.encoding).name != "utf-8":
        print("hiddenroles:", _NOTICE.format(sys.stdout.encoding), file=sys.stderr)


def show(line: str) -> None:
    """Print `line` with the same stand-ins from inside a user's program, whose streams are not ours to change."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(shown := line.encode(encoding, _HANDLER).decode(encoding))
    if shown.count("?") > line.count("?"):
        warnings.warn(_NOTICE.format(encoding), UnicodeWarning, stacklevel=1)
