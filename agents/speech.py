"""Free speech: a line in a player's own words that goes with a statement."""

import json
from typing import Self
from weakref import WeakValueDictionary

from hiddenroles.common.errors import InputError, quote
from hiddenroles.common.notices import notify
from hiddenroles.common.text import plain_line
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import pick

PASS = 0  # the action that says nothing, in every game
MAX_SPEECH = 300  # characters
PROMISES = {"vote": "vote", "plan": "act"}  # a kind of statement, and the verb of the move that keeps it

# Chat templates mark their turns with brackets, as in <|im_start|> and [INST], and servers obey them in any message.
_BRACKETS = str.maketrans({bracket: f"\\u{ord(bracket):04x}" for bracket in "<>[]"})


def is_statement(move: str) -> bool:
    return move.startswith("say ")


class Reply(str):
    """A move's name with a line of free speech, which a `Player` may return from `choose`.

    Args:
        move: The name of a legal move. The reply is equal to this string.
        speech: Words for the other seats to read. Only a statement, a move that starts with `say`, carries them.
            With any other move they go unheard, and the first time a warning is logged.

    Attributes:
        speech: Those words as one line of at most 300 characters, or `""` if the move is not a statement.
    """

    speech: str
    _lost: tuple[str, ...] = ()  # what became of the parts of the answer that nobody will hear

    def __new__(cls, move: str, speech: str = "") -> Self:
        if not isinstance(speech, str):
            raise InputError(f"speech must be text, not {quote(speech)}")
        reply = super().__new__(cls, move)
        line = plain_line(speech)
        if line and not is_statement(reply):
            line, reply._lost = "", ('gave speech with a move that is not a "say", such as a pass, so nobody hears it',)
        elif len(line) > MAX_SPEECH:
            line, reply._lost = line[: MAX_SPEECH - 1] + "…", (f"gave speech that was cut to {MAX_SPEECH} characters",)
        reply.speech = line
        return reply


class NoticeOnce:
    """Gives one notice for each way in which a player's answers are not used as they were given."""

    def __init__(self, who: str) -> None:
        self._who = who
        self._given: set[str] = set()

    def give(self, *faults: str) -> None:
        for fault in faults:
            if fault not in self._given:
                self._given.add(fault)
                notify(f"{self._who} {fault} (this is said only once)")


_IN_USE: WeakValueDictionary[str, NoticeOnce] = WeakValueDictionary()


def notices_about(who: str) -> NoticeOnce:
    """Shared while it is in use, since one job may seat the same agent many times."""
    return _IN_USE.setdefault(who, NoticeOnce(who))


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
