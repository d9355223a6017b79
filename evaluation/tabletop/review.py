"""A finished game, to be stepped through as any seat saw it or as it really was."""

import numpy as np

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.envs.errors import InputError
from hiddenroles.envs.tables import ALL_SEEING, PUBLIC, Tables, check_viewer
from hiddenroles.evaluation.replaying import GameRecord
from hiddenroles.evaluation.tabletop.board import Json
from hiddenroles.evaluation.tabletop.document import ASSETS, document
from hiddenroles.evaluation.tabletop.kit import guide_to, kit_for
from hiddenroles.evaluation.tabletop.lineup import seats_of


def _frames(tables: Tables, viewer: str, labels: list[str]) -> list[Json]:
    """Every viewer's statements are labelled here, since the page may mark lies in any view."""
    board, view = kit_for(tables.game).board(tables.game, viewer), tables.view(0, viewer)
    for event, label in zip((event for event in view if event["kind"] == "say"), labels, strict=True):
        event["label"] = label
    positions = [0, *(1 + np.flatnonzero(tables.witnessed(0, viewer))).tolist()]  # a view opens with `start`
    for event, at in zip(view, positions, strict=True):
        board.see(event, at)
    return board.frames


def _beliefs(record: GameRecord, tables: Tables, model: AgentSpec | None) -> Json | None:
    game = record.game
    if game.name != "one-night":
        if model is not None:
            raise InputError("only a One Night replay shows beliefs")
        return None
    from hiddenroles.evaluation.tabletop.one_night import beliefs

    if model is None and not beliefs.is_quick(game):
        return {"moments": []}
    return beliefs.beliefs_in(tables, beliefs.likely_model(game, record.agents) if model is None else model)


def review_of(record: GameRecord, model: AgentSpec | None = None) -> Json:
    """Listeners suppose that the seats play as `model` does. Without one, a large table gets no beliefs."""
    game, tables = record.game, record.replayed()
    labels = [event["label"] for event in tables.view(0, ALL_SEEING) if event["kind"] == "say"]
    return {
        "guide": guide_to(game),
        "seats": seats_of(record.agents),
        "frames": {viewer: _frames(tables, viewer, labels) for viewer in (ALL_SEEING, PUBLIC, *game.agents)},
        "beliefs": _beliefs(record, tables, model),
    }


def replay_page(
    record: GameRecord, model: AgentSpec | None = None, *, viewer: str = ALL_SEEING, language: str = "en"
) -> str:
    """`viewer` and `language` are only what the page opens with."""
    opening = {"viewer": check_viewer(record.game, viewer)}
    return document({"language": language, "replay": review_of(record, model) | opening}, [ASSETS / "replay.js"])
