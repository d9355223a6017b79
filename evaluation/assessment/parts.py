"""What the report card must know of a game beyond its rules."""

import pkgutil
from collections.abc import Callable
from typing import NamedTuple

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game


class CardParts(NamedTuple):
    deals: int  # at each table of five, by default: what a network plays in well under a minute
    confession: str  # who confesses and how, in words that follow "3% of"
    confesses: Callable[[Game, Array, Array], Array]  # (game, states just before they speak, statements) -> [state]
    peace: tuple[str, str] | None = None  # a milestone after which there is nobody to catch, and the ending to aim for


def card_parts(game: Game) -> CardParts | None:
    return pkgutil.resolve_name(game.parts.assessment) if game.parts.assessment else None
