"""What counts as a confession in Who Is the Mastermind?: a report that everyone can see to be false."""

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.mastermind import moves, state
from hiddenroles.evaluation.assessment.parts import CardParts


def confesses(game: Game, states: Array, actions: Array) -> Array:
    """It reads public facts only. The mastermind's seat is one once it has been unmasked."""
    each, seats = np.arange(len(states)), states["seat"]
    kinds, claims = game.config.kind[actions], game.config.subject[actions]
    others = (seats + game.config.target[actions]) % game.players
    other = 1 << others.astype(int)
    laid = states["deeds"][each, seats, state.LAID_CARD]  # each check, of a seat or a body, takes one

    claimed = states["claims"][each, seats]
    too_many = np.bitwise_count(claimed[:, state.GUILTY] | claimed[:, state.CLEAR] | other) > laid
    clears_the_unmasked = (claims == state.CLEAR) & (states["unmasked"] != 0) & (others == states["mastermind"])

    in_party, seen_dead = states["party"] & other != 0, states["seen_dead"] & other != 0
    never_left = in_party & (states["deeds"][each, others, state.WAS_BOUND] == 0)
    no_body = np.where(claims == state.DEAD, in_party | ((laid == 0) & ~seen_dead), never_left | (laid == 0))

    no_door_yet = (states["round_number"] == 1) & (states["phase"] != state.OBSTACLE_DEBATE)
    empty_handed = states["public_size"][each, seats] == 0
    impossible = {
        moves.SAY_CHECKED: too_many | clears_the_unmasked,
        moves.SAY_BODY: no_body,
        moves.SAY_DOOR: no_door_yet,
        moves.SAY_HAVE: empty_handed,
    }
    return np.select([kinds == kind for kind in impossible], list(impossible.values()), False)


PARTS = CardParts(
    300,
    "its masterminds and converts make a claim that everyone can see is impossible, "
    "such as a check before they could have made one",
    confesses,
)
