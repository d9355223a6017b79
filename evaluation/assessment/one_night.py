"""What counts as a confession in One Night Werewolf."""

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.one_night import moves
from hiddenroles.evaluation.assessment.parts import CardParts

_OWN_CARD = (moves.SAY_ROLE, moves.SAY_TOOK, moves.SAY_TOOK_SPARE)  # statements that name a card of the speaker's


def confesses(game: Game, states: Array, actions: Array) -> Array:
    kinds, cards = game.config.kind[actions], game.config.subject[actions]
    wolves = [card for card in range(len(game.roles)) if game.config.groups.wolves >> card & 1]
    confessed: Array = (kinds == moves.SAY_AWAKE) | (np.isin(kinds, _OWN_CARD) & np.isin(cards, wolves))
    return confessed


PARTS = CardParts(
    2000,
    "its wolves say that they were dealt or took a wolf's card, or woke with the wolves",
    confesses,
    ("no wolf seated", "peace"),
)
