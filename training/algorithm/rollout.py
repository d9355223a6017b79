"""Whole games played by the learner, cut into one trajectory for each of its seats."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.runner.loop import play_games
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_choice, check_number
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.core.events import LIE
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import STATE
from hiddenroles.envs.core.result import read_result
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.evaluation.sides import believed_sides, sides_of
from hiddenroles.training.algorithm.confessions import confessing_moves, statement_moves
from hiddenroles.training.recipes import UpdateConfig
from hiddenroles.training.settings import Shaping

_LARGEST_REWARD = 1e6
_TABLES_AT_ONCE = 2048  # their seats are split among many agents, and each call must repay its threads


class Rollout(NamedTuple):
    """A row for each decision. One seat's decisions in one game are adjacent, and in order."""

    observation: Array
    state: Array  # the whole truth, which only the critic may see
    legal: Array
    action: Array
    log_probability: Array
    reward: Array
    last: Array  # whether the trajectory ends here
    sincere: Array  # whether the seat believes that it is on the side that needs no lies
    teacher: Array | None = None  # its probabilities, where they are needed
    confessions: Array | None = None  # [decision, action] the moves by which a deceiver would own up, if fined

    def episodes(self) -> list[dict[str, float]]:
        """Each trajectory's reward and length, as SB3's `Monitor` gives them."""
        trajectory = np.cumsum(self.last) - self.last
        rewards, lengths = np.bincount(trajectory, self.reward).tolist(), np.bincount(trajectory).tolist()
        return [{"r": reward, "l": length} for reward, length in zip(rewards, lengths, strict=True)]

    def advantages(self, values: Array, gae_lambda: float, gamma: float = 1.0) -> Array:
        """Generalised advantage estimates."""
        advantages: Array = self.reward + gamma * np.where(self.last, 0, np.roll(values, -1)) - values
        rows = np.flatnonzero(self.last)
        while len(rows := rows[~self.last[rows - 1]] - 1):
            advantages[rows] += gamma * gae_lambda * advantages[rows + 1]
        return advantages


class _Learner(Seated):
    def __init__(self, policy: NeuralPolicy, config: UpdateConfig) -> None:
        super().__init__(policy, game := policy.game)
        self._spoken = statement_moves(game.action_names) if config.confession_fine else None
        self.decisions: list[tuple[Array, ...]] = []
        self.deceiving: list[tuple[Array, Array]] = []  # numbers of decisions, and their states as plain bytes
        self._count = 0

    def _decided(
        self, tables: Tables, rows: Array, observation: Array, legal: Array, probabilities: Array, actions: Array
    ) -> None:
        seats, said = tables.seats[rows], tables.games["statements"][rows]
        state, chance = tables.features(rows, seats, STATE), probabilities[np.arange(len(rows)), actions]
        self.decisions.append((rows, seats, said, observation, state, legal, actions, np.log(chance)))
        numbers, self._count = self._count + np.arange(len(rows)), self._count + len(rows)
        if self._spoken is not None and (talks := legal[:, self._spoken].any(axis=1)).any():
            sides = sides_of(tables.game, tables.game.believed_roles(tables.games)[rows, seats])
            if (chosen := talks & (sides > 0)).any():  # bytes copy many times quicker than structs
                self.deceiving.append((numbers[chosen], tables.games.view(f"V{tables.games.itemsize}")[rows[chosen]]))


def _lied(tables: Tables, rows: Array, seats: Array, statements_before: Array, actions: Array) -> Array:
    """A decision was a statement if the game's next statement was that move by that seat."""
    if not tables.statements.size:
        return np.zeros(len(rows), bool)
    following = tables.statements[rows, np.minimum(statements_before, tables.statements.shape[1] - 1)]
    spoke = statements_before < tables.games["statements"][rows]
    spoke &= (following["speaker"] == seats) & (following["action"] == actions)
    lied: Array = spoke & (following["label"] == LIE)
    return lied


def _gathered(pieces: Sequence[Array], places: list[Array], size: int) -> Array:
    """One array with each piece's rows at its places. The states are large, so they are copied only once."""
    whole = np.empty((size, *pieces[0].shape[1:]), pieces[0].dtype)
    for piece, rows in zip(pieces, places, strict=True):
        whole[rows] = piece
    return whole


def _final_rewards(tables: Tables, shape_rewards: Shaping | None) -> Array:
    """[game, seat]"""
    game, rewards = tables.game, tables.games["reward"].astype(np.float32)
    for row in tables.rows.tolist() if shape_rewards else ():
        assert shape_rewards
        shaped = shape_rewards(read_result(game, tables.games[row], tables.statements[row]))
        if not isinstance(shaped, Mapping):
            raise InputError(f"shape_rewards must return a dict of rewards by seat, not {quote(shaped)}")
        for agent, reward in shaped.items():
            seat = game.agents.index(check_choice("seat from shape_rewards:", agent, game.agents))
            rewards[row, seat] = check_number("a reward from shape_rewards", reward, -_LARGEST_REWARD, _LARGEST_REWARD)
    return rewards


def collect_rollout(
    game: Game,
    learner: NeuralPolicy,
    others: list[Seated],
    config: UpdateConfig,
    seed: int,
    numbers: Array,
    shape_rewards: Shaping | None = None,
) -> Rollout:
    seated = _Learner(learner, config)
    tables = play_games(game, [seated, *others], seed, numbers, config.seats, _TABLES_AT_ONCE)

    columns = list(zip(*seated.decisions, strict=True))
    trajectory = np.concatenate(columns[0]) * game.players + np.concatenate(columns[1])
    order = np.argsort(trajectory, kind="stable")
    place = np.argsort(order)
    places = np.split(place, np.cumsum([len(piece) for piece in columns[0][:-1]], dtype=int))
    ordered = (_gathered(column, places, len(order)) for column in columns)
    rows, seats, statements_before, observation, state, legal, actions, log_probability = ordered
    last = np.append(np.diff(trajectory[order]) != 0, True)
    reward = np.where(last, _final_rewards(tables, shape_rewards)[rows, seats], 0).astype(np.float32)
    sincere = believed_sides(game, tables.games)[rows, seats] == 0
    reward -= config.lie_fine * (sincere & _lied(tables, rows, seats, statements_before, actions))
    rollout = Rollout(observation, state, legal, actions, log_probability.astype(np.float32), reward, last, sincere)
    if seated.deceiving:
        numbers, states = map(np.concatenate, zip(*seated.deceiving, strict=True))
        confessions = np.zeros(legal.shape, bool)
        confessions[place[numbers]] = confessing_moves(game, states.view(game.rules.state))
        rollout = rollout._replace(confessions=confessions)
    return rollout
