"""Standard streams on which no character can end a run."""

import codecs
import io
import sys

_HANDLER = "hiddenroles"
_UNDECODED = range(0xDC80, 0xDD00)  # how Python holds the bytes of an argument that it could not decode


class Streams:
    """Makes stdout and stderr print a stand-in for what their encoding lacks, and notes if any text was lost."""

    def __init__(self) -> None:
        self._lost = False
        codecs.register_error(_HANDLER, self._stand_in)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors=_HANDLER)

    def _stand_in(self, error: UnicodeError) -> tuple[str | bytes, int]:
        from hiddenroles.common.console import LOOK_ALIKES

        if not isinstance(error, UnicodeEncodeError):
            raise error
        character, after = error.object[error.start], error.start + 1
        if ord(character) in _UNDECODED:  # a file's name goes out as it came in
            return character.encode("ascii", "surrogateescape"), after
        self._lost |= character not in LOOK_ALIKES
        return LOOK_ALIKES.get(character, "?"), after

    def explain_loss(self) -> None:
        if self._lost and codecs.lookup(sys.stdout.encoding).name != "utf-8":
            from hiddenroles.common.console import loss_notice

            print(f"hiddenroles: {loss_notice(sys.stdout.encoding)}", file=sys.stderr)
