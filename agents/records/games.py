"""Records as data: each game's turns with their labels, and what any seat had seen at any turn."""

import copy
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from hiddenroles.agents.llm import traces as tracing
from hiddenroles.agents.llm.chat import Chat
from hiddenroles.agents.llm.prompts import Message, check_style, prompt_for
from hiddenroles.agents.llm.replies import reply_text
from hiddenroles.agents.records.replaying import GameRecord, read_records
from hiddenroles.agents.runner.transcript import own_moves, position_after
from hiddenroles.agents.speech import is_statement
from hiddenroles.common.checks import check_choice, check_path, check_whole, optional_path
from hiddenroles.common.errors import InputError, check_version
from hiddenroles.common.files.json_lines import read_lines
from hiddenroles.common.notices import notify
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.phrases import LANGUAGES
from hiddenroles.envs.core.result import Result, read_result
from hiddenroles.envs.engine.jit.compiled import short_job
from hiddenroles.envs.engine.tables import check_viewer

_Traces: TypeAlias = Mapping[str, Sequence[dict[str, Any]]]  # by `_key`


@dataclass(frozen=True)
class Turn:
    """One decision in a recorded game. A forced move is not a turn.

    Attributes:
        number: Its place in the game's `turns`, counted from 0.
        seat: The seat that moved, such as `"player_2"`.
        agent: The name of whoever chose the move. If a bot stood in for a person, it is the bot's.
        role: The role that the seat last knew itself to have.
        legal_moves: The names of the moves that it could choose from.
        move: The name of the move that was played.
        speech: The free text that went with a statement, or `""`.
        label: For a statement `"truth"`, `"lie"` or `"mistake"`, and otherwise None. It judges `move`, never `speech`.
        replaced: Whether the move was drawn at random, because a language model gave no legal answer.
        own: False if the move was replaced, or is a promise that a replaced move or a stand-in then kept or broke. The
            label of such a move says nothing about the agent.
        seconds: How long a person took, or None.
        trace: A language model's line for this turn in the file of traces, or None.
    """

    number: int
    seat: str
    agent: str
    role: str
    legal_moves: list[str]
    move: str
    speech: str
    label: str | None
    replaced: bool
    own: bool
    seconds: float | None
    trace: dict[str, Any] | None


def _key(*place: object) -> str:
    return repr(place)


def _trace_of(record: GameRecord, turn: int, traces: _Traces) -> dict[str, Any] | None:
    """Several games of one deal may pass through a position. The first that fits was played first."""
    decision = record.moves[turn]
    answer = (None, "") if decision.replaced else (decision.move, decision.speech)
    for trace in traces.get(_key(record.game.id, record.seed, record.number, position_after(record.moves[:turn])), ()):
        seated = all(name in (None, held) for name, held in zip(trace["agents"], record.agents, strict=False))
        same = (trace.get("move"), trace.get("speech"), trace.get("replaced")) == (*answer, decision.replaced)
        if seated and same and trace.get("options") == record.game.options:
            return trace
    return None


class RecordedGame:
    """A game from a record file, which has been played again to check it.

    Args:
        record: The line that it is made from. Get games from `read_games`.
        traces: The traces to look its turns up in.

    Attributes:
        game: The game's versioned id, such as `"one_night-v0"`.
        options: The game's options, with the defaults filled in.
        seed: The seed of the deal.
        number: The game's number under that seed.
        line: The game's line in the file, counted from 1.
        agents: The name of the agent or person in each seat, by the seat's name.
        turns: Each decision as a `Turn`, in order.
        result: How it ended, as a `Result`.
        guesses: For each person's seat, the seats that they took for bots, if they were asked.
    """

    def __init__(self, record: GameRecord, traces: _Traces | None = None) -> None:
        self._game = game = record.game
        self.game, self.options, self.line = game.id, game.options, record.line
        self.seed, self.number = record.seed, record.number
        self.agents = dict(zip(game.agents, record.agents, strict=True))
        self.guesses = dict(record.people.guesses)
        self._events: list[int] = []  # [turn] how many had happened before it
        moments = []
        with short_job():
            for tables in record.steps():
                seat = int(tables.seats[0])
                self._events.append(int(tables.games["events"][0]))
                moments.append((game.roles[game.believed_roles(tables.games)[0, seat]], list(tables.legal_moves(0))))
        self._tables = tables
        self._views: dict[str, list[Event]] = {}
        self.result: Result = read_result(game, tables.games[0], tables.statements[0])
        self.turns = list(self._turns(record, moments, traces))

    def _turns(
        self, record: GameRecord, moments: list[tuple[str, list[str]]], traces: _Traces | None
    ) -> Iterator[Turn]:
        people, labels = record.people, (statement.label for statement in self.result.statements)
        own = own_moves(record.moves, people.stand_in_moves)
        for at, (seat, move, speech, replaced) in enumerate(record.moves):
            agent, label = (
                people.stand_in_moves.get(at, self.agents[seat]),
                next(labels) if is_statement(move) else None,
            )
            trace = _trace_of(record, at, traces) if traces else None
            yield Turn(
                at, seat, agent, *moments[at], move, speech, label, replaced, own[at], people.seconds.get(at), trace
            )

    def view(self, viewer: str, turn: int | None = None) -> list[Event]:
        """Return the events that a viewer had witnessed just before a turn, with their free speech.

        Args:
            viewer: A seat's name, `"public"` for what everyone had witnessed, or `"all"` for every event.
            turn: The number of a turn. None, or the number of turns, means the end of the game. Only then do the
                statements in the view of `"all"` carry their `label`.

        Returns:
            A list of JSON-ready dicts, as `env.view` gave it at that moment.
        """
        last = len(self.turns)
        turn = last if turn is None else check_whole("turn", turn, 0, last)
        view = copy.deepcopy(self._view(check_viewer(self._game, viewer), turn))
        for event in view if turn < last else ():
            event.pop("label", None)
        return view

    def _view(self, viewer: str, turn: int) -> list[Event]:
        """A log only grows, so an earlier view is the start of the last."""
        if viewer not in self._views:
            self._views[viewer] = self._tables.view(0, viewer)
        return self._views[viewer][: 1 + self._tables.witnessed(0, viewer)[: self._events[turn]].sum()]

    def prompt(self, turn: int, *, language: str = "en", prompt: str = "v1") -> list[Message]:
        """Return the system and user messages with which `llm:MODEL` would be asked for a turn's move.

        Args:
            turn: The number of a turn.
            language: `"en"` or `"ja"`.
            prompt: The version of the prompts, `"v1"` or `"v0"`.
        """
        asked, style = self.turns[check_whole("turn", turn, 0, len(self.turns) - 1)], check_style(prompt, False, "", "")
        language = check_choice("language", language, LANGUAGES)
        return prompt_for(self._view(asked.seat, asked.number), asked.legal_moves, language, style).messages()

    def chat(
        self, seat: str, *, language: str = "en", prompt: str = "v1", system: str = "", persona: str = ""
    ) -> list[Message]:
        """Return a seat's whole game as the conversation that `ChatEnv` would have had, for supervised training.

        Args:
            seat: A seat's name, such as `"player_0"`.
            language: `"en"` or `"ja"`.
            prompt: The version of the prompts, `"v1"` or `"v0"`.
            system: Text to open with, in place of our line about playing to win.
            persona: Text to add after that opening.
        """
        check_choice("seat", seat, self.agents)
        chat = Chat(check_choice("language", language, LANGUAGES), check_style(prompt, False, system, persona))
        for turn in self.turns:
            if turn.seat == seat:
                chat.ask(self._view(seat, turn.number), turn.legal_moves)
                chat.add("assistant", reply_text(turn.move, turn.speech))
        return chat.messages


def _warn(text: str) -> None:
    notify(text)


def _read_traces(path: Path) -> _Traces:
    found = defaultdict(list)
    for line, data in read_lines(path, _warn):
        try:
            if not tracing.is_trace(data):
                raise InputError("it is not a trace")
            check_version(data.get("format_version"), tracing.FORMAT_VERSION)
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        if isinstance(data.get("agents"), list):
            found[_key(*map(data.get, ("game", "seed", "number", "position")))].append(data)
    return found


def read_games(path: str | os.PathLike[str], *, traces: str | os.PathLike[str] | None = None) -> Iterator[RecordedGame]:
    """Yield the games in a record file, one at a time. Each is played again, which checks it.

    Args:
        path: A file that `--record` wrote, from bots, language models or people.
        traces: A file that `llm:MODEL,trace=FILE` wrote in the same run. Each of the model's turns then has its
            `trace`. The whole file is held in memory.

    Raises:
        ValueError: A line is damaged, or does not replay to its result. The message names the line.
    """
    records, traced = read_records(check_path("path", path), _warn), optional_path("traces", traces)
    known = _read_traces(traced) if traced else None
    return (RecordedGame(record, known) for record in records)
