"""What counts as a confession in One Night Werewolf."""

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.one_night import moves
from hiddenroles.evaluation.assessment.parts import CardParts

_OWN_CARD = (moves.SAY_ROLE, moves.SAY_TOOK, moves.SAY_TOOK_SPARE, moves.SAY_BECAME)  # name a card of the speaker's


def said_to_be_moved(game: Game, states: Array) -> Array:
    """[state] whether, in Ultimate, another seat has said that it robbed or switched the seat to move."""
    if not game.config.ultimate:
        return np.zeros(len(states), bool)
    config, seats = game.config, np.arange(game.players)
    said, speaker = states["said"][:, :, : game.players], states["seat"][:, None, None]  # [state, lap, seat]
    turns = np.arange(said.shape[1])[:, None] * game.players + seats
    earlier = turns < states["lap"][:, None, None] * game.players + speaker
    offsets = (speaker - seats) % game.players
    named = (config.target[said] == offsets) | (config.second_target[said] == offsets)
    moved: Array = (earlier & named & np.isin(config.kind[said], (moves.SAY_TOOK, moves.SAY_SWITCHED))).any(axis=(1, 2))
    return moved


def confesses(game: Game, states: Array, actions: Array) -> Array:
    """In Ultimate, a wolf that is said to have lost its card may own up, since that is how the village finds the card.

    A card seen at the end of the night cannot have been lost since, so `say became` has no such excuse.
    """
    config, groups = game.config, game.config.groups
    kinds, cards, village = config.kind[actions], config.subject[actions], config.roles & groups.village_side
    wolves = [card for card in range(len(game.roles)) if groups.wolves >> card & 1]
    confessed: Array = np.isin(kinds, _OWN_CARD) & np.isin(cards, wolves)
    if not village & groups.sees_wolves:
        confessed |= kinds == moves.SAY_AWAKE
    if not config.ultimate:
        return confessed
    if not village & groups.looks_at_spare:
        confessed |= (kinds == moves.SAY_SPARES) & (config.second_subject[actions] == NONE)
    excusable = np.flatnonzero(confessed & (kinds != moves.SAY_BECAME))
    confessed[excusable] = ~said_to_be_moved(game, states[excusable])
    return confessed


PARTS = CardParts(
    2000,
    "its wolves say that they were dealt or took a wolf's card, or woke with the wolves",
    confesses,
    ("no wolf seated", "peace"),
)
