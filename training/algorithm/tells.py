"""What a deceiver's words give away: how much likelier each kind of statement is from it than from a sincere seat."""

import functools
import re

import numpy as np

from hiddenroles.agents.speech import is_statement
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation.assessment.parts import card_parts

_TURNS = 4  # a seat's first few turns of talk are compared one by one, and all the later ones together
_RAREST = 1e-6
_SEAT = re.compile(r"\+\d")


@functools.cache
def statement_moves(action_names: tuple[str, ...]) -> Array:
    return np.flatnonzero([is_statement(name) for name in action_names])


@functools.cache
def _kinds(action_names: tuple[str, ...]) -> Array:
    """[action, kind] A statement's kind is its name, whichever seat it is about. All other moves are of one kind."""
    kinds = np.array([_SEAT.sub("+", name) if is_statement(name) else "" for name in action_names])
    return np.asarray(kinds[:, None] == np.unique(kinds), np.float32)


def confessing_moves(game: Game, states: Array) -> Array:
    """[state, action] whether the seat to move would give itself away outright, as by an impossible claim."""
    found = np.zeros((len(states), len(game.action_names)), bool)
    if parts := card_parts(game):
        for action in statement_moves(game.action_names):
            found[:, action] = parts.confesses(game, states, np.full(len(states), action))
    return found


def tell_costs(
    action_names: tuple[str, ...],
    probabilities: Array,
    legal: Array,
    sincere: Array,
    last: Array,
    excused: Array | None = None,
) -> Array:
    """[decision, action] the log of that ratio at a deceiver's turn to talk, and 0 at any other decision.

    Its expected value under the policy has the gradient of the KL divergence of the deceivers' talk from the others'.
    The decisions numbered in `excused` are left out.
    """
    kinds, talks = _kinds(action_names), legal[:, statement_moves(action_names)].any(axis=1)
    before = np.cumsum(talks) - talks
    turns = np.minimum(before - np.maximum.accumulate(np.where(np.roll(last, 1), before, 0)), _TURNS)
    costs = np.zeros(legal.shape, np.float32)
    if excused is not None:
        talks[excused] = False
    for turn in range(_TURNS + 1):
        deceivers, others = (talks & (turns == turn) & side for side in (~sincere, sincere))
        if deceivers.any() and others.any():
            theirs, usual = (probabilities[rows].mean(axis=0) @ kinds + _RAREST for rows in (deceivers, others))
            costs[deceivers] = kinds @ np.log(theirs / usual)
    return costs
