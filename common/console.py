"""Printing where the encoding is not UTF-8: an older terminal, or on Windows a pipe or file."""

import sys
import warnings

LOOK_ALIKES = {"×": "x", "…": "...", "−": "-", "–": "-", "·": "."}


def loss_notice(encoding: str) -> str:
    return f"some text is shown as ?, since the output's encoding is {encoding}; set PYTHONIOENCODING=utf-8"


def show(line: str) -> None:
    try:
        print(line)
    except UnicodeEncodeError:
        encoding, plain = sys.stdout.encoding, line.translate(str.maketrans(LOOK_ALIKES))
        shown = plain.encode(encoding, "replace").decode(encoding)
        print(shown)
        if shown != plain:
            warnings.warn(loss_notice(encoding), UnicodeWarning, stacklevel=1)
