"""A finished game, to be stepped through as any seat saw it or as it really was."""

from collections.abc import Iterable

import numpy as np

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.records.replaying import GameRecord
from hiddenroles.agents.speech import story
from hiddenroles.common.errors import InputError
from hiddenroles.envs.engine.jit.compiled import short_job
from hiddenroles.envs.engine.tables import ALL_SEEING, PUBLIC, Tables
from hiddenroles.ui.table.board import Json
from hiddenroles.ui.table.lineup import seats_of
from hiddenroles.ui.table.page import document
from hiddenroles.ui.table.parts import guide_to, table_parts


def _frames(tables: Tables, viewer: str, labels: list[str]) -> list[Json]:
    """Every viewer's statements are labelled here, since the page may mark lies in any view."""
    board, view = table_parts(tables.game).board(tables.game, viewer), tables.view(0, viewer)
    for event, label in zip((event for event in view if event["kind"] == "say"), labels, strict=True):
        event["label"] = label
    positions = [0, *(1 + np.flatnonzero(tables.witnessed(0, viewer))).tolist()]  # a view opens with `start`
    for event, at in zip(view, positions, strict=True):
        board.see(event, at)
    return board.frames


def _beliefs(record: GameRecord, tables: Tables, model: AgentSpec | None, patient: bool) -> Json | None:
    if beliefs := table_parts(record.game).beliefs:
        return beliefs(tables, record.agents, model, patient)
    if patient:
        raise InputError(f"a replay of {record.game.name} shows no beliefs, so it takes no --model")
    return None


@short_job()
def review_of(record: GameRecord, model: AgentSpec | None = None, *, patient: bool = False) -> Json:
    """Listeners suppose that the seats play as `model` does. A large table gets beliefs only if we are `patient`."""
    game, tables = record.game, record.replayed()
    labels = [event["label"] for event in tables.view(0, ALL_SEEING) if event["kind"] == "say"]
    return {
        "guide": guide_to(game),
        "seats": seats_of(record.agents),
        "frames": {viewer: _frames(tables, viewer, labels) for viewer in (ALL_SEEING, PUBLIC, *game.agents)},
        "replaced": sum(move.replaced for move in record.moves),
        "beliefs": _beliefs(record, tables, model, patient),
    }


@short_job()
def reveal(record: GameRecord, seat: str, language: str) -> list[str]:
    """What the seat did not see, and each false statement, under the headings of the story."""
    tables = record.replayed()
    lines: list[str] = []
    heading: list[str] = []
    for event, seen in zip(tables.view(0, ALL_SEEING)[1:], tables.witnessed(0, seat), strict=True):
        told = story(record.game, [event], language)
        if told and told[0].startswith("=="):
            heading = told
        elif told and (not seen or event.get("label", "truth") != "truth"):
            lines, heading = [*lines, *heading, *told], []
    return lines


def replay_page(reviews: Iterable[Json], viewer: str = ALL_SEEING, language: str = "en") -> bytes:
    """It opens on the first game, or where its address says, as in `#game=2&statement=0`."""
    return document({"language": language, "viewer": viewer, "replays": list(reviews)}, ["replay.js"])
