"""Reading game records, and playing them again to check them."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from hiddenroles.agents.records.people import People, people_in
from hiddenroles.agents.records.recording import FORMAT_VERSION, checksum, outcome_of
from hiddenroles.agents.runner.transcript import Decision, TranscribedTables
from hiddenroles.agents.speech import MAX_SPEECH, Reply
from hiddenroles.common.checks import check_whole
from hiddenroles.common.errors import InputError, check_version, quote
from hiddenroles.common.files.json_lines import read_lines
from hiddenroles.envs.catalog import game_by_id
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.random_streams import MAX_GAME_NUMBER, check_seed
from hiddenroles.envs.core.structs import NONE

_FIELDS = {"game": str, "options": dict, "seed": int, "number": int, "agents": list, "moves": list, "result": dict}


@dataclass(frozen=True)
class GameRecord:
    """One line of a record file. It is well formed, but only `steps` and `replayed` check it against the rules."""

    source: str  # the file
    line: int
    game: Game
    seed: int
    number: int
    agents: list[str]  # [seat] who played it
    moves: list[Decision]
    result: dict[str, Any]
    checksum: str | None
    people: People = field(default_factory=People)

    def steps(self) -> Iterator[TranscribedTables]:
        """The game, in row 0 of the same tables, before each decision and then at its end."""
        tables = TranscribedTables(self.game, 1, logged=True)
        tables.start(tables.rows, self.seed, np.array([self.number]))
        for index, decision in enumerate(self.moves, 1):
            yield tables
            action = self._action(tables, index, decision)
            if decision.speech or decision.replaced:
                tables.remark(0, decision.speech, decision.replaced)
            tables.move(tables.rows, np.array([action]))
        self._check_end(tables)
        yield tables

    def replayed(self) -> TranscribedTables:
        *_, tables = self.steps()
        return tables

    def _fault(self, reason: str) -> InputError:
        return InputError(f"{self.source}, line {self.line}: {reason}")

    def _action(self, tables: TranscribedTables, index: int, decision: Decision) -> int:
        seat = int(tables.seats[0])
        if seat == NONE:
            raise self._fault(f"move {index} comes after the end of the game")
        agent, legal = self.game.agents[seat], tables.legal_moves(0)
        if decision.agent != agent:
            raise self._fault(f"move {index} is by {quote(decision.agent)}, but it is {agent}'s turn")
        if decision.move not in legal:
            raise self._fault(f"move {index}, {quote(decision.move)}, is not legal for {agent}")
        return legal[decision.move]

    def _check_end(self, tables: TranscribedTables) -> None:
        if tables.seats[0] != NONE:
            raise self._fault(f"the game is not over after its {len(self.moves)} moves")
        for key, replayed in outcome_of(tables, 0).items():
            if self.result.get(key) != replayed:
                raise self._fault(
                    f"the moves do not replay to the recorded result: they give the {key} {json.dumps(replayed)}"
                )
        if self.checksum not in (None, checksum(self.seed, self.number, self.agents, self.moves)):
            raise self._fault("a move, a speech or a name was changed after it was recorded (the checksum differs)")


def _decision(index: int, data: Any) -> Decision:
    given = data if isinstance(data, dict) else {}
    decision = Decision(
        given.get("agent", 0), given.get("move", 0), given.get("speech", ""), given.get("replaced", False)
    )
    if tuple(map(type, decision)) != (str, str, str, bool):
        raise InputError(f'move {index} must be like {{"agent": "player_0", "move": "pass"}}, not {quote(data)}')
    if decision.speech and decision.speech != Reply(decision.move, decision.speech).speech:
        raise InputError(
            f"the speech of move {index} must be a statement's, and one plain line of up to {MAX_SPEECH} characters"
        )
    return decision


def parse_record(data: Any, source: str, line: int) -> GameRecord:
    """`data` is a line's JSON. Errors name the `source` and `line`."""
    try:
        if not isinstance(data, dict) or "format_version" not in data:
            raise InputError("it is not a game record")
        check_version(data["format_version"], FORMAT_VERSION)
        for key, kind in _FIELDS.items():
            if not isinstance(data.get(key), kind):
                raise InputError(f"it is not a game record: {key!r} is missing or of the wrong type")
        game, agents = game_by_id(data["game"], data["options"]), data["agents"]
        if len(agents) != game.players or not all(isinstance(name, str) for name in agents):
            raise InputError(f"'agents' must be {game.players} names, not {quote(agents)}")
        seed, number = check_seed(data["seed"]), check_whole("number", data["number"], 0, MAX_GAME_NUMBER)
        moves = [_decision(index, move) for index, move in enumerate(data["moves"], 1)]
        people = people_in(data, game.agents)
    except InputError as error:
        raise InputError(f"{source}, line {line}: {error}") from None
    return GameRecord(source, line, game, seed, number, agents, moves, data["result"], data.get("checksum"), people)


def read_records(path: Path, warn: Callable[[str], None]) -> Iterator[GameRecord]:
    """A file's games, one at a time. `warn` is told if the last was cut off."""
    return (parse_record(data, str(path), line) for line, data in read_lines(path, warn))
