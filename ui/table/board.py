"""A view as frames: for each event, what changes on the table and the line that tells it.

Text is a phrase, so a page changes language without asking again. Seats stay as `player_K`, for the page to name.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import Phrase

Json: TypeAlias = dict[str, Any]

TABLE = "table"  # the place that holds what belongs to no seat or spare
_LINE_FIELDS = ("kind", "agent", "agents", "label", "truth", "speech")


def phrase(words: Callable[[str], str]) -> Phrase:
    return words("en"), words("ja")


def narrated(game: Game, event: Event) -> Phrase:
    return phrase(lambda language: str(game.narrate(event, language)).strip("= "))


def filled(forms: Sequence[str], /, **values: object) -> Phrase:
    """`forms` with their named gaps filled. A value that is a pair is itself a phrase."""
    english, japanese = (
        form.format_map({name: v[index] if isinstance(v, tuple | list) else v for name, v in values.items()})
        for index, form in enumerate(forms)
    )
    return english, japanese


def joined(*sentences: Phrase) -> Phrase:
    return " ".join(english for english, _ in sentences), "".join(japanese for _, japanese in sentences)


class Board(ABC):
    """Follows one viewer's events. A place is a seat, a spare or `TABLE`, and has named fields."""

    def __init__(self, game: Game, viewer: str) -> None:
        self.game, self.viewer = game, viewer
        self.places: dict[str, Json] = {}
        self.frames: list[Json] = []
        self.events: list[Event] = []
        self.notes: dict[int, list[Phrase]] = {}  # by an event's place in the view: what explains it
        self._changes: dict[str, Json] = {}

    def get(self, place: str, field: str, default: Any = None) -> Any:
        return self.places.get(place, {}).get(field) or default

    def put(self, place: str, **fields: Any) -> None:
        """Values are shared with earlier frames, so replace them; never change one in place."""
        known = self.places.setdefault(place, {})
        for field, value in fields.items():
            if known.get(field) != value:
                known[field] = self._changes.setdefault(place, {})[field] = value

    def put_seats(self, **fields: Any) -> None:
        for agent in self.game.agents:
            self.put(agent, **fields)

    def explain(self, *notes: Phrase) -> None:
        """Add sentences to the story, after the event that is being seen."""
        if notes:
            self.notes.setdefault(len(self.events) - 1, []).extend(notes)

    def see(self, event: Event, at: int | None = None) -> None:
        """`at` is the event's position in the whole truth, which only a finished game may tell."""
        self.events.append(event)
        line = self._line(event)
        self._apply(event, line)
        notes = [  # those that name the viewer are kept in sight
            {"style": "note", "text": text, "own": self.viewer in text[0] and event["kind"] != "end"}
            for text in self.notes.get(len(self.events) - 1, ())
        ]
        if line:
            self.put(TABLE, active=None if line["style"] == "heading" else line.get("agent"))
        if line or notes or self._changes:
            frame: Json = (
                {"set": self._changes} | ({"line": line} if line else {}) | ({"notes": notes} if notes else {})
            )
            self.frames.append(frame if at is None else frame | {"at": at})
            self._changes = {}

    def _line(self, event: Event) -> Json | None:
        about = {field: event[field] for field in _LINE_FIELDS if event.get(field)}
        if event["kind"] == "say":
            return about | {"style": "say", "text": self._statement(event["move"])}
        told = self.game.narrate(event, "en")
        if told is None or event["kind"] == "start":
            return None
        style = "heading" if told.startswith("==") else self._style(event)
        return about | {"style": style, "text": narrated(self.game, event)}

    @abstractmethod
    def _statement(self, move: str) -> Phrase:
        """The words of a `say` move."""

    @abstractmethod
    def _style(self, event: Event) -> str:
        """`secret`, `drama` or `plain`."""

    @abstractmethod
    def _apply(self, event: Event, line: Json | None) -> None:
        """Put what the event changes."""
