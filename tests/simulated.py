"""Tournaments between simulated agents whose true ratings are known."""

import numpy as np
from scipy.special import expit, ndtri

from hiddenroles.evaluation.tournaments.ratings import ELO
from hiddenroles.evaluation.tournaments.scoreboard import Scoreboard

# [agent, side]. The last two are equal.
RATINGS = np.array([[90, 90], [30, 30], [-60, -60], [-60, -60]])
_SEATS, _DECEIVING = 5, 0.3
_DIFFICULTY = np.array([[0.4, 0.9], [0.1, 0.7], [-0.3, 0.2], [-0.2, 0.0]])  # [table, side], in log odds


def chances(ratings):
    """[agent, table, side] of winning a seat."""
    return expit(ratings[:, None] / ELO - _DIFFICULTY)


def win_rates(ratings):
    return chances(ratings).mean(axis=1) @ [1 - _DECEIVING, _DECEIVING]


def simulate(seed, deals, ratings=RATINGS):
    """Most of the luck is shared: by the seats of a side, by the agents in a seat, and by the seats of one agent."""
    generator, agents = np.random.default_rng(seed), len(ratings)
    deceiving = generator.random((deals, _SEATS)) < _DECEIVING
    side = deceiving[:, None, None, :]
    luck = 0.6 * generator.normal(size=(deals, 1, 1, 1)) * np.where(side, -1, 1)
    luck = luck + 0.48 * generator.normal(size=(deals, 1, agents, _SEATS))
    luck = luck + 0.32 * generator.normal(size=(deals, agents, 1, 1))
    luck = luck + np.sqrt(1 - 0.6**2 - 0.48**2 - 0.32**2) * generator.normal(size=luck.shape)
    bars = ndtri(chances(ratings))
    board = Scoreboard(agents, range(agents))
    board.add(np.arange(deals), deceiving, luck < np.where(side, bars[:, :, 1:], bars[:, :, :1]))
    return board
