"""What a game brings to the table. Its parts are imported only when they are asked for."""

from collections.abc import Callable, Iterable, Sequence
from pkgutil import resolve_name
from typing import NamedTuple

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import Phrase
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.ui.table.board import Board, Json
from hiddenroles.ui.table.choices import Question


class TableParts(NamedTuple):
    board: Callable[[Game, str], Board]  # for a viewer
    ask: Callable[[Game, str, Sequence[str]], Question]  # from the phase and the legal moves
    guide: Callable[[Game], Json]  # the title, the steps of play, the rules and the cards
    beliefs: Callable[[Tables, Sequence[str], AgentSpec | None, bool], Json] | None = None  # for a replay's listeners
    truths: Callable[[Game, Sequence[Event]], Iterable[Phrase]] | None = None  # the facts behind each statement
    refit: Callable[[Json], Json] | None = None  # options whose deck was built for another table, made to suit


def has_table(game: Game) -> bool:
    return game.parts.table is not None


def table_parts(game: Game) -> TableParts:
    if game.parts.table is None:
        raise InputError(f"{game.name} has no table to play or replay at; `watch` and `replay` can narrate it")
    parts: TableParts = resolve_name(game.parts.table)
    return parts


def guide_to(game: Game) -> Json:
    return {"game": game.name, "options": game.options} | table_parts(game).guide(game)
