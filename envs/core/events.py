"""What happened in a game and who witnessed it, and the labelled statements."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.structs import NONE, GameState, Struct
from hiddenroles.envs.engine.jit.compiled import inlined

Event: TypeAlias = dict[str, Any]
Decoder: TypeAlias = Callable[[int, int], Any]  # (stored number, players) -> JSON value

LABELS = ("truth", "lie", "mistake")
TRUTH, LIE, MISTAKE = range(3)

NO_WITNESSES = 0  # only the all-seeing view shows the event


class LoggedEvent(Struct):
    kind: Annotated[int, np.int16]
    witnesses: Annotated[int, np.int16]  # set of seats
    values: Annotated[Array, np.int16, 4]  # the fields that its kind declares


class LoggedStatement(Struct):
    speaker: Annotated[int, np.int8]
    label: Annotated[int, np.int8]  # TRUTH, LIE or MISTAKE
    action: Annotated[int, np.int16]


EVENT, STATEMENT = LoggedEvent.dtype, LoggedStatement.dtype


class Log(NamedTuple):
    events: Array  # of LoggedEvent; empty in a batch, which skips them
    statements: Array  # of LoggedStatement


@inlined
def emit(game: GameState, log: Log, kind: int, witnesses: int, a: int = 0, b: int = 0, c: int = 0, d: int = 0) -> None:
    if game.events < len(log.events):
        event: LoggedEvent = log.events[game.events]
        event.kind, event.witnesses = kind, witnesses
        event.values[0], event.values[1], event.values[2], event.values[3] = a, b, c, d
        game.events += 1


@inlined
def note_statement(game: GameState, log: Log, action: int, label: int) -> None:
    statement: LoggedStatement = log.statements[game.statements]
    statement.speaker, statement.action, statement.label = game.seat, action, label
    game.statements += 1


def agent_name(seat: int) -> str:
    return f"player_{seat}"


def as_agent(seat: int, players: int) -> str | None:
    return None if seat == NONE else agent_name(seat)


def as_agents(seats: int, players: int) -> list[str]:
    return [agent_name(seat) for seat in range(players) if seats >> seat & 1]


def as_number(number: int, players: int) -> int:
    return number


def as_flag(number: int, players: int) -> bool:
    return bool(number)


def one_of(names: Sequence[str]) -> Decoder:
    return lambda index, players: None if index == NONE else names[index]


class EventKinds:
    """A game's kinds of event. Every game has `say`. A `move` is an action of the seat in the first field."""

    def __init__(self) -> None:
        self._kinds: list[tuple[str, dict[str, Decoder]]] = []
        self.say = self.add("say", agent=as_agent, move=as_number)

    def add(self, kind: str, /, **fields: Decoder) -> int:
        """Declare a kind, and return the number by which the rules emit it."""
        self._kinds.append((kind, fields))
        return len(self._kinds) - 1

    def replacing(self, decoders: Mapping[Decoder, Decoder]) -> "EventKinds":
        """The same kinds with other decoders, for names that depend on the options."""
        other = EventKinds()
        other._kinds = [
            (kind, {field: decoders.get(decoder, decoder) for field, decoder in fields.items()})
            for kind, fields in self._kinds
        ]
        return other

    @property
    def fields(self) -> dict[str, tuple[str, ...]]:
        return {kind: tuple(fields) for kind, fields in self._kinds}

    def decode(self, kind: int, values: Sequence[int], players: int) -> Event:
        name, fields = self._kinds[kind]
        pairs = zip(fields.items(), values, strict=False)
        return {"kind": name} | {field: decoder(value, players) for (field, decoder), value in pairs}
