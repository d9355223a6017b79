"""Free speech: a line in a player's own words that goes with a statement."""

import json
from typing import Self

from hiddenroles.common.errors import InputError, quote
from hiddenroles.common.text import plain_line
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import pick

MAX_SPEECH = 300  # characters

# Chat templates mark their turns with brackets, as in <|im_start|> and [INST], and servers obey them in any message.
_BRACKETS = str.maketrans({bracket: f"\\u{ord(bracket):04x}" for bracket in "<>[]"})


def is_statement(move: str) -> bool:
    return move.startswith("say ")


class Reply(str):
    """A move's name with a line of free speech, which a `Player` may return from `choose`.

    Args:
        move: The name of a legal move. The reply is equal to this string.
        speech: Words for the other seats to read. Only a statement, a move that starts with `say`, carries them.

    Attributes:
        speech: Those words as one line of at most 300 characters, or `""` if the move is not a statement.
    """

    speech: str

    def __new__(cls, move: str, speech: str = "") -> Self:
        if not isinstance(speech, str):
            raise InputError(f"speech must be text, not {quote(speech)}")
        reply = super().__new__(cls, move)
        line = plain_line(speech) if is_statement(reply) else ""
        reply.speech = line if len(line) <= MAX_SPEECH else line[: MAX_SPEECH - 1] + "…"
        return reply


def speech_line(event: Event, language: str) -> str:
    """One quoted string after the speaker's name, so that it cannot pass for anyone else's line."""
    quoted = json.dumps(plain_line(event["speech"]), ensure_ascii=False).translate(_BRACKETS)
    return pick(("  {} adds: {}", "  {}の一言：{}"), language).format(event["agent"], quoted)


def story(game: Game, view: list[Event], language: str) -> list[str]:
    """A view's narration, with its free speech."""
    lines = []
    for event in view:
        if (line := game.narrate(event, language)) is not None:
            lines.append(line)
        if "speech" in event:
            lines.append(speech_line(event, language))
    return lines
