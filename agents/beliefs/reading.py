"""Checking a view, and turning it back into the numbers that the rules log."""

import functools
import json

import numpy as np

from hiddenroles.common.arrays import Array, plain
from hiddenroles.common.checks import check_choice
from hiddenroles.common.errors import InputError, quote
from hiddenroles.common.files.json_text import parse_json
from hiddenroles.envs.catalog import game_by_id
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.tables import PUBLIC, Tables

NOT_WHOLE = "no game gives this view; it must be a whole one, as env.view() returns it"
_FIELDS = 4
_VALUES = range(2**11)  # beside NONE, all that a field can hold; the largest is a set of weapons


def _plain_events(view: object) -> list[Event]:
    try:
        events = parse_json(json.dumps(plain(view)))
    except (TypeError, ValueError, RecursionError):
        events = None
    listed = isinstance(events, list) and all(isinstance(event, dict) for event in events)
    if not (listed and events and all(isinstance(event.get("kind"), str) for event in events)):
        raise InputError(f"expected a view, such as env.view('player_0'), not {quote(view)}")
    return list(events)


@functools.lru_cache(maxsize=8)
def _game(name: str, options: str) -> Game:
    return game_by_id(name, json.loads(options))


def _stored(game: Game, kind: int, place: int, field: str, value: object) -> int:
    """The number that decodes to `value`. Games declare only decoders, so this tries each number."""
    for number in [NONE] if value is None else _VALUES:
        values = [number * (other == place) for other in range(_FIELDS)]
        if game.events.decode(kind, values, game.players)[field] == value:
            return number
    raise ValueError


@functools.lru_cache(maxsize=16_384)
def _encoded(game: Game, text: str) -> tuple[int, ...]:
    event, kinds = json.loads(text), game.events.fields
    try:
        kind, fields = list(kinds).index(event["kind"]), kinds[event["kind"]]
        if "move" in fields:
            event["move"] = game.move_names[game.agents.index(event["agent"])].index(event["move"])
        values = [_stored(game, kind, place, field, event[field]) for place, field in enumerate(fields)]
    except (LookupError, ValueError):
        raise InputError(f"the view holds an event that this game cannot have: {quote(json.loads(text))}") from None
    return kind, *values, *[0] * (_FIELDS - len(values))


def _as_numbers(log: Array) -> Array:
    return log.view(np.int16).reshape(-1, 2 + _FIELDS).take([0, 2, 3, 4, 5], axis=1)


def logged_events(tables: Tables, row: int) -> Array:
    """[event, kind and fields] the whole log, in the form of `CheckedView.numbers`."""
    return _as_numbers(tables.events[row, : tables.games[row].events])


class CheckedView:
    """One seat's view or the public's. `events` leaves out the first, which names the game, and any free speech."""

    def __init__(self, view: object) -> None:
        start, *events = _plain_events(view)
        if not isinstance(start.get("game"), str) or not isinstance(start.get("options"), dict):
            raise InputError("this needs the whole of a One Night view or a Mastermind one, from its first event")
        self.game = game = _game(start["game"], json.dumps(start["options"]))
        self.viewer = check_choice("viewer", start.get("viewer"), (PUBLIC, *game.agents))
        self.seat = NONE if self.viewer == PUBLIC else game.agents.index(self.viewer)
        if len(events) > game.max_events:
            raise InputError(f"the view has {len(events):,} events, and this game has at most {game.max_events:,}")
        self.events = [{key: value for key, value in event.items() if key != "speech"} for event in events]

    @functools.cached_property
    def numbers(self) -> Array:
        """[event, kind and fields]"""
        rows = [_encoded(self.game, json.dumps(event)) for event in self.events]
        return np.array(rows, np.int16).reshape(-1, 1 + _FIELDS)

    def is_given_by(self, tables: Tables) -> Array:
        """[row] whether the viewer has had exactly this view."""
        lengths = tables.games["events"]
        logs = tables.events[:, : lengths.max()].copy()
        seen = (logs["witnesses"] == EVERYONE if self.seat == NONE else logs["witnesses"] >> self.seat & 1 == 1) & (
            np.arange(logs.shape[1]) < lengths[:, None]
        )
        given: Array = seen.sum(axis=1) == len(self.numbers)
        told = _as_numbers(logs[given][seen[given]]).reshape(given.sum(), *self.numbers.shape)
        given[given] = (told == self.numbers).all(axis=(1, 2))
        return given
