"""What each ballot would have earned. Ballots are sealed, so the others' would have been the same."""

import numpy as np

from hiddenroles.agents.runner.loop import Runner
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables


def first_ballot(game: Game) -> int:
    """The action that votes for the next seat, or NONE unless the game has a single sealed vote."""
    move = game.parts.training.first_ballot
    return game.action_names.index(move) if move else NONE


def ballot_rewards(learner: Seated, game: Game, states: Array, legal: Array, ballots: Array) -> Array:
    """[decision, action] from the `states` in which the learner voted, and their final `ballots` [decision, seat].

    If a game goes on after the vote, as for a hunter's shot, the learner plays every seat.
    """
    decisions, actions = np.nonzero(legal)
    tables, raw = Tables(game, len(actions), logged=False, skip_forced=True), np.dtype((np.void, states.itemsize))
    tables.games.view(raw)[:], tables.legal[:] = states.view(raw)[decisions], legal[decisions]
    voters, first, voting = tables.seats.copy(), first_ballot(game), states["phase"][0]

    def as_before(rows: Array) -> Array:
        seats = tables.seats[rows]
        before = first + (ballots[decisions[rows], seats] - seats) % game.players - 1
        return np.where(tables.games["phase"][rows] == voting, before, NONE)

    tables.move(tables.rows, actions)
    Runner(tables, [learner], at_once=len(actions), dictate=as_before).play()
    rewards = np.zeros(legal.shape, np.float32)
    rewards[decisions, actions] = tables.games["reward"][tables.rows, voters]
    return rewards
