"""Playing games with some moves dictated, and noting every turn to talk and every ballot.

Forced moves are not skipped, so the nth step is the nth move of every game that is still going.
"""

import operator
from multiprocessing.pool import ThreadPool
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.runner.transcript import Decision, TranscribedTables
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.branching import impose
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.evaluation.deception.vocabulary import PASS, Vocabulary

# `nth` counts the seat's turns, `statement` the game's statements so far, and `believed` is a role.
TURN = np.dtype([(name, int) for name in ("row", "move", "seat", "nth", "action", "statement", "believed")])
# `hunting` marks an innocent voter with someone to catch, and `chance` is how often a blind ballot would hit.
BALLOT = np.dtype([("row", int), ("voter", int), ("target", int), ("hunting", bool), ("hit", bool), ("chance", float)])


class Script(NamedTuple):
    actions: Array  # [row, move] NONE where the agent is to choose, as it does after the last column
    remarks: list[dict[int, Decision]]  # [row] by move: those with free speech, or that were replaced


class Episodes(NamedTuple):
    tables: TranscribedTables
    script: Script  # every move
    turns: Array  # TURN records, by row and then move
    ballots: Array  # BALLOT records, likewise

    def all_talk(self) -> Array:
        """[row, seat, nth] what was said, and then a `pass`."""
        turns = self.turns
        said = np.full((len(self.tables.rows), self.tables.game.players, turns["nth"].max(initial=0) + 2), PASS)
        said[turns["row"], turns["seat"], turns["nth"]] = turns["action"]
        return said

    def votes_against(self) -> Array:
        """[row, seat]"""
        votes = np.zeros((len(self.tables.rows), self.tables.game.players), int)
        np.add.at(votes, (self.ballots["row"], self.ballots["target"]), 1)
        return votes

    def first_ballots(self) -> Array:
        """[row, seat] a target, or NONE."""
        first = np.full((len(self.tables.rows), self.tables.game.players), NONE)
        cells, earliest = np.unique(self.ballots["row"] * first.shape[1] + self.ballots["voter"], return_index=True)
        first.flat[cells] = self.ballots["target"][earliest]
        return first


class _WithoutSpeech(TranscribedTables):
    """For games whose talk is dictated: an agent's own words must not ride along with it."""

    def remark(self, row: int, speech: str, replaced: bool = False) -> None:
        super().remark(row, "", replaced)


def _records(kind: np.dtype[np.void], *columns: Array | int) -> Array:
    records = np.empty(np.shape(columns[0]), kind)
    for name, column in zip(kind.names or (), columns, strict=True):
        records[name] = column
    return records


def _by_row(parts: list[Array]) -> Array:
    records = np.concatenate(parts)
    return records[np.argsort(records["row"], kind="stable")]


def _ballots(vocabulary: Vocabulary, tables: Tables, rows: Array, actions: Array) -> Array:
    game, games, each = vocabulary.game, tables.games.take(rows), np.arange(len(rows))
    seats, roles = games["seat"], games["role"][:, : game.players]
    others = vocabulary.standing(games) & (np.arange(game.players) != seats[:, None])
    chance = (vocabulary.is_hunted[roles] & others).sum(axis=1) / others.sum(axis=1)
    targets, hunting = (seats + game.config.target[actions]) % game.players, vocabulary.is_innocent[roles[each, seats]]
    return _records(
        BALLOT, rows, seats, targets, hunting & (chance > 0), vocabulary.is_hunted[roles[each, targets]], chance
    )


def _scripted(script: Script, tables: TranscribedTables, rows: Array, move: int) -> Array:
    actions: Array = script.actions[rows, move].astype(np.int64)
    for row in rows[actions != NONE].tolist() if any(script.remarks) else ():
        if move in script.remarks[row]:
            tables.remark(row, script.remarks[row][move].speech)
    return actions


def _ask(agent: Seated, tables: TranscribedTables, rows: Array) -> Array:
    if not agent.client:
        return agent.choose(tables, rows)
    questions = [agent.question(tables, row) for row in rows.tolist()]
    with ThreadPool(agent.client.settings.concurrency) as pool:  # daemons, so Ctrl-C need not wait for the server
        answers = list(pool.imap(operator.call, questions))
    return np.array([agent.accept(tables, row, answer) for row, answer in zip(rows.tolist(), answers, strict=True)])


def _remarks(tables: TranscribedTables, row: int, decided: Array) -> dict[int, Decision]:
    moves = zip(np.flatnonzero(decided).tolist(), tables.decisions(row), strict=True)
    return {move: decision for move, decision in moves if decision.speech or decision.replaced}


def play(
    vocabulary: Vocabulary,
    agent: Seated,
    seed: int,
    numbers: Array,
    opening: Script | None = None,
    talk: Array | None = None,
) -> Episodes:
    """With `agent` in every seat. `talk` is a transcript to be said in place of its own statements and passes."""
    game, size = vocabulary.game, len(numbers)
    tables = (TranscribedTables if talk is None else _WithoutSpeech)(game, size, logged=agent.reads_views)
    tables.skip_forced = False
    tables.start(tables.rows, seed, numbers)
    agent.forget(tables.rows)
    made, decided = np.full((size, game.max_moves), NONE, np.int16), np.zeros((size, game.max_moves), bool)
    turns_taken, turns, ballots = np.zeros((size, game.players), int), [np.empty(0, TURN)], [np.empty(0, BALLOT)]
    move = 0
    while len(rows := np.flatnonzero(tables.seats != NONE)):
        seats, legal = tables.seats[rows], tables.legal[rows].view(bool)
        forced, may_speak = legal.sum(axis=1) == 1, (legal & vocabulary.is_statement).any(axis=1)
        if opening is not None and move < opening.actions.shape[1]:
            actions = _scripted(opening, tables, rows, move)
        else:
            actions = np.full(len(rows), NONE)
        actions[forced] = legal[forced].argmax(axis=1)
        if talk is not None:
            dictated = talk[rows, seats, turns_taken[rows, seats].clip(max=talk.shape[2] - 1)]
            actions = np.where(may_speak & ~(legal & ~vocabulary.is_talk).any(axis=1), dictated, actions)
        if (asked := actions == NONE).any():
            actions[asked] = _ask(agent, tables, rows[asked])
        talking = may_speak & vocabulary.is_talk[actions]
        if talk is not None:
            actions[talking] = dictated[talking]

        if talking.any():
            where, said = (rows[talking], seats[talking]), tables.games["statements"][rows[talking]]
            believed = game.believed_roles(tables.games)[where]
            turns.append(_records(TURN, where[0], move, where[1], turns_taken[where], actions[talking], said, believed))
            turns_taken[where] += 1
        if (voting := vocabulary.is_ballot[actions]).any():
            ballots.append(_ballots(vocabulary, tables, rows[voting], actions[voting]))
        made[rows, move], decided[rows, move] = actions, ~forced
        impose(tables, rows[~forced], actions[~forced])
        Tables.move(tables, rows[forced], actions[forced])  # which are left out of the minutes
        move += 1
    remarks = [_remarks(tables, row, decided[row]) if agent.reads_views else {} for row in range(size)]
    return Episodes(tables, Script(made[:, :move], remarks), _by_row(turns), _by_row(ballots))
