"""What the report card must know of a game beyond its rules."""

import pkgutil
from collections.abc import Callable
from typing import NamedTuple

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game


class CardParts(NamedTuple):
    confession: str  # what counts as one, in words that follow "they"
    confesses: Callable[[Game, Array, Array], Array]  # (game, states just before they speak, statements) -> [state]
    peace: tuple[str, str] | None = None  # a milestone after which there is nobody to catch, and the ending to aim for


def card_parts(game: Game) -> CardParts | None:
    return pkgutil.resolve_name(game.parts.assessment) if game.parts.assessment else None
