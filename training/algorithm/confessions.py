"""The statements by which a deceiver would give itself away, which a recipe may fine."""

import functools

import numpy as np

from hiddenroles.agents.speech import is_statement
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation.assessment.parts import card_parts


@functools.cache
def statement_moves(action_names: tuple[str, ...]) -> Array:
    return np.flatnonzero([is_statement(name) for name in action_names])


def confessing_moves(game: Game, states: Array) -> Array:
    """[state, action] whether the seat to move would give itself away outright, as by an impossible claim."""
    found = np.zeros((len(states), len(game.action_names)), bool)
    if parts := card_parts(game):
        for action in statement_moves(game.action_names):
            found[:, action] = parts.confesses(game, states, np.full(len(states), action))
    return found
