"""Writing game records: JSON Lines, in which each line holds one whole game and stands alone."""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.runner.transcript import Decision, TranscribedTables
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_path
from hiddenroles.common.errors import InputError
from hiddenroles.common.files.claims import claim_output, lock_file
from hiddenroles.common.files.json_lines import append_lines, first_line, json_line, mend_end
from hiddenroles.common.text import plain_line
from hiddenroles.envs.engine.tables import Tables

FORMAT_VERSION = 1
_OPENING = '{"format_version":'


def checksum(seed: int, number: int, agents: Sequence[str], moves: Sequence[Decision]) -> str:
    """Shows up the edits that a replay cannot: a name, a speech, or a legal move that leaves the result as it was."""
    return hashlib.sha256(json.dumps([seed, number, agents, moves]).encode()).hexdigest()[:16]


def outcome_of(tables: Tables, row: int) -> dict[str, Any]:
    game, state = tables.game, tables.games[row]
    return {
        "ending": game.endings[state.ending],
        "rewards": dict(zip(game.agents, state.reward.tolist(), strict=False)),
        "dealt_roles": {agent: game.roles[role] for agent, role in zip(game.agents, state.dealt, strict=False)},
        "roles": {agent: game.roles[role] for agent, role in zip(game.agents, state.role, strict=False)},
    }


def record_of(tables: TranscribedTables, row: int, seed: int, agents: Sequence[str]) -> dict[str, Any]:
    """A finished game as JSON data. `agents` names the player in each seat."""
    number, moves = int(tables.games["number"][row]), tables.decisions(row)
    names = [plain_line(name) for name in agents]
    return {
        "format_version": FORMAT_VERSION,
        "game": tables.game.id,
        "options": tables.game.options,
        "seed": seed,
        "number": number,
        "agents": names,
        "moves": [{key: value for key, value in zip(Decision._fields, move, strict=True) if value} for move in moves],
        "result": outcome_of(tables, row),
        "checksum": checksum(seed, number, names, moves),
    }


def record_lines(
    tables: TranscribedTables, rows: Array, seed: int, agents: Sequence[Seated], chosen: Array
) -> Iterable[str]:
    """The finished games in `rows`, made as they are asked for. `chosen[row, seat]` indexes `agents`."""
    for row in rows.tolist():
        names = [agents[index].name_in(tables, row, seat) for seat, index in enumerate(chosen[row].tolist())]
        yield json_line(record_of(tables, row, seed, names))


def _is_record(line: str) -> bool:
    try:
        data = json.loads(line)
    except (ValueError, RecursionError):  # our own, if it was cut off
        return line.startswith(_OPENING) or not line
    return isinstance(data, dict) and "format_version" in data and "moves" in data


class Recorder:
    """Adds games to the end of a record file. Without a path it does nothing, and is false."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self._path = None if path is None else check_path("record", path).absolute()  # a worker may be elsewhere
        if path is None or self._path is None:
            return
        claim_output(Path(path), "the records")
        lock_file(Path(path))
        if self._path.is_file():
            if not _is_record(first_line(self._path)):
                raise InputError(f"cannot record to {path}: it holds something other than game records in UTF-8")
            mend_end(self._path)

    def __bool__(self) -> bool:
        return self._path is not None

    def add(self, lines: Iterable[str]) -> None:
        """`lines` are from `record_lines`, or `json_line(record_of(...))`."""
        if self._path is not None:
            append_lines(self._path, lines)
