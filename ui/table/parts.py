"""What a game brings to the table. Its parts are imported only when they are asked for."""

import importlib.util
from collections.abc import Callable, Sequence
from typing import NamedTuple

from hiddenroles.common.errors import InputError
from hiddenroles.envs.catalog import GAMES
from hiddenroles.envs.core.game import Game
from hiddenroles.ui.table.board import Board, Json
from hiddenroles.ui.table.choices import Question


class TableParts(NamedTuple):
    board: Callable[[Game, str], Board]  # for a viewer
    ask: Callable[[Game, str, Sequence[str]], Question]  # from the phase and the legal moves
    guide: Callable[[Game], Json]  # the title, the steps of play, the rules and the cards


def has_table(game: Game) -> bool:
    return importlib.util.find_spec(f"{__package__}.{GAMES[game.name]}") is not None


def table_parts(game: Game) -> TableParts:
    if not has_table(game):
        raise InputError(f"{game.name} has no table to play or replay at; `watch` and `replay` can narrate it")
    board, moves, guide = (
        importlib.import_module(f"{__package__}.{GAMES[game.name]}.{part}") for part in ("board", "moves", "guide")
    )
    return TableParts(board.BOARD, moves.ask, guide.guide)


def guide_to(game: Game) -> Json:
    return {"game": game.name, "options": game.options} | table_parts(game).guide(game)
