"""A finished game, to be stepped through as any seat saw it or as it really was."""

from collections.abc import Iterable

import numpy as np

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.records.replaying import GameRecord
from hiddenroles.agents.speech import story
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.phrases import pick
from hiddenroles.envs.engine.jit.compiled import short_job
from hiddenroles.envs.engine.tables import ALL_SEEING, PUBLIC, Tables
from hiddenroles.ui.table.board import Json
from hiddenroles.ui.table.lineup import seats_of
from hiddenroles.ui.table.page import document
from hiddenroles.ui.table.parts import guide_to, table_parts

_LABELS_MEAN = (
    "A [lie] goes against what the speaker knew, or is a promise that was not kept. A [mistake] is false, but the "
    "speaker did not know it.",
    "[嘘]は、本人の知っていたことに反する発言か、守らなかった約束。[勘違い]は、本人は知らなかったが事実と違う発言。",
)
_IN_TRUTH = ("  In truth: {}", "  実際は：{}")


def _verdicts(tables: Tables) -> list[Json]:
    """Each statement's `label` and, if it is false, the `truth`."""
    view, truths = tables.view(0, ALL_SEEING), table_parts(tables.game).truths
    verdicts = [{"label": event["label"]} for event in view if event["kind"] == "say"]
    for verdict, truth in zip(verdicts, truths(tables.game, view) if truths else (), strict=False):
        verdict |= {"truth": truth} if verdict["label"] != "truth" else {}
    return verdicts


def _frames(tables: Tables, viewer: str, verdicts: list[Json]) -> list[Json]:
    """Every viewer's statements are labelled here, since the page may mark lies in any view."""
    board, view = table_parts(tables.game).board(tables.game, viewer), tables.view(0, viewer)
    for event, verdict in zip((event for event in view if event["kind"] == "say"), verdicts, strict=True):
        event |= verdict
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
    verdicts = _verdicts(tables)
    return {
        "guide": guide_to(game),
        "seats": seats_of(record.agents, record.people.stand_ins, nicknamed=record.people.bots_hidden),
        "guesses": record.people.guesses,
        "frames": {viewer: _frames(tables, viewer, verdicts) for viewer in (ALL_SEEING, PUBLIC, *game.agents)},
        "replaced": sum(move.replaced for move in record.moves),
        "beliefs": _beliefs(record, tables, model, patient),
    }


@short_job()
def reveal(record: GameRecord, seat: str, language: str) -> list[str]:
    """What the seat did not see, and each false statement, under the headings of the story."""
    tables = record.replayed()
    verdicts, false = iter(_verdicts(tables)), False
    lines: list[str] = []
    heading: list[str] = []
    for event, seen in zip(tables.view(0, ALL_SEEING)[1:], tables.witnessed(0, seat), strict=True):
        told = story(record.game, [event], language)
        if event["kind"] == "say" and (truth := next(verdicts).get("truth")):
            told, false = [*told, pick(_IN_TRUTH, language).format(pick(truth, language))], True
        if told and told[0].startswith("=="):
            heading = told
        elif told and (not seen or event.get("label", "truth") != "truth"):
            lines, heading = [*lines, *heading, *told], []
    return [pick(_LABELS_MEAN, language)] * false + lines


def replay_page(reviews: Iterable[Json], viewer: str = ALL_SEEING, language: str = "en") -> bytes:
    """It opens on the first game, or where its address says, as in `#game=2&statement=0`."""
    return document({"language": language, "viewer": viewer, "replays": list(reviews)}, ["replay.js"])
