"""Text and pictures. Both are made from a view, so they cannot show what the viewer did not witness."""

import io
import warnings

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_choice
from hiddenroles.common.console import show
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import LANGUAGES
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables, check_viewer

RENDER_MODES = ("ansi", "human", "rgb_array")


def narration(game: Game, view: list[Event], language: str) -> list[str]:
    return [line for event in view if (line := game.narrate(event, language)) is not None]


def png(game: Game, view: list[Event], language: str) -> bytes:
    """The picture of a finished game."""
    from hiddenroles.envs.rendering.picture import paint

    file = io.BytesIO()
    paint(game.scene(view, language), narration(game, view, language), None).save(file, "png")
    return file.getvalue()


class Renderer:
    """Renders one row of some tables for one viewer."""

    def __init__(self, game: Game, mode: str | None, viewer: str, language: str) -> None:
        self._mode = None if mode is None else check_choice("render_mode", mode, RENDER_MODES)
        self._viewer = check_viewer(game, viewer)
        self._language = check_choice("language", language, LANGUAGES)
        self._printed = 0

    def restart(self) -> None:
        self._printed = 0

    def render(self, tables: Tables, row: int = 0) -> str | Array | None:
        if self._mode is None:
            warnings.warn(f"render() needs a render_mode: {', '.join(RENDER_MODES)}", stacklevel=3)
            return None
        game, view = tables.game, tables.view(row, self._viewer)
        lines = narration(game, view, self._language)
        if self._mode == "ansi":
            return "\n".join(lines)
        if self._mode == "human":
            for line in lines[self._printed :]:
                show(line)
            self._printed = len(lines)
            return None
        from hiddenroles.envs.rendering.picture import paint

        seat = int(tables.seats[row])
        return np.array(paint(game.scene(view, self._language), lines, None if seat == NONE else seat))
