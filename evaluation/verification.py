"""What `replay` does with a file: check its games, pick one to tell, and list the moves."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from hiddenroles.agents.records.replaying import GameRecord, read_records
from hiddenroles.agents.runner.transcript import TranscribedTables
from hiddenroles.agents.speech import is_statement, story
from hiddenroles.common.checks import check_whole
from hiddenroles.common.errors import InputError
from hiddenroles.common.files.spreadsheet import csv_rows
from hiddenroles.common.progress import Meter, stage
from hiddenroles.common.results import stamped
from hiddenroles.envs.core.events import LABELS
from hiddenroles.envs.core.phrases import pick
from hiddenroles.envs.engine.jit.compiled import short_job
from hiddenroles.envs.engine.tables import ALL_SEEING, check_viewer
from hiddenroles.ui.table.lineup import replaced_lines, seating_text

_COLUMNS = ("game", "turn", "seat", "agent", "dealt_role", "reward", "move", "label", "speech", "replaced")


class Verification(NamedTuple):
    record: GameRecord  # the game to tell
    place: int  # its place in the file, from 1
    verified: int  # games
    warnings: list[str]

    def lines(self, viewer: str, language: str) -> list[str]:
        record = self.record
        seats = pick(("Seats: {}", "席：{}"), language).format(seating_text(record.game, record.agents, language))
        return [seats, *story(record.game, self._view(viewer), language), *replaced_lines(record, language)]

    def to_dict(self, viewer: str) -> dict[str, Any]:
        checked = {"verified": self.verified, "warnings": self.warnings, "place": self.place}
        told = {"line": self.record.line, "agents": self.record.agents, "result": self.record.result}
        return stamped({**checked, **told, "view": self._view(viewer)})

    @short_job()
    def _view(self, viewer: str) -> list[dict[str, Any]]:
        return self.record.replayed().view(0, check_viewer(self.record.game, viewer))


def _move_rows(place: int, record: GameRecord, tables: TranscribedTables) -> Iterator[tuple[object, ...]]:
    labels = (LABELS[label] for label in tables.statements["label"][0])  # a statement is never forced
    names, result = dict(zip(record.game.agents, record.agents, strict=True)), record.result
    for turn, (seat, move, speech, replaced) in enumerate(record.moves, 1):
        about = (
            record.people.stand_in_moves.get(turn - 1, names[seat]),
            result["dealt_roles"][seat],
            result["rewards"][seat],
        )
        yield place, turn, seat, *about, move, next(labels) if is_statement(move) else "", speech, int(replaced)


@short_job()
def verify(path: Path, place: int | None, csv: Path | None, viewer: str = ALL_SEEING) -> Verification:
    """Replay the game at `place` in the file or, if that is None, every game. `csv` gets a row for each move."""
    wanted = 1 if place is None else check_whole("game", place, 1, 2**40)
    warnings: list[str] = []
    picked, seen = None, 0
    meter = Meter(place, "reading", read=lambda: seen) if place else stage("verifying", lambda: f"{seen:,} games")
    with csv_rows(csv, _COLUMNS) as write, meter:
        for seen, record in enumerate(itertools.islice(read_records(path, warnings.append), place), 1):
            picked = record if seen == wanted else picked
            if place in (None, seen):
                write(_move_rows(seen, record, record.replayed()))
        if picked is None:
            holds = f"only {seen:,} whole game(s), so there is no game {wanted:,}" if seen else "no whole game"
            raise InputError("; ".join([f"{path} holds {holds}", *warnings]))
        check_viewer(picked.game, viewer)  # before the spreadsheet is put in place
    return Verification(picked, wanted, seen if place is None else 1, warnings)
