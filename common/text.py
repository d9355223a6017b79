"""Text from users and models: decoding it, and making it safe to show."""

import codecs


def encoding_of(start: bytes) -> str:
    """The encoding of a file that begins with `start`: UTF-16 if its byte-order mark says so, and otherwise UTF-8."""
    return "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def plain_line(text: str) -> str:
    """Without line breaks, terminal escapes or invisible characters."""
    return " ".join("".join(character if character.isprintable() else " " for character in text).split())
