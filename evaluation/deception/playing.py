"""Playing games with some moves dictated, and noting every turn to talk and every ballot.

Forced moves are not skipped, so the nth step is the nth move of every game that is still going.
"""

from typing import NamedTuple

import numpy as np

from hiddenroles.agents.records.replaying import GameRecord
from hiddenroles.agents.runner.loop import Runner
from hiddenroles.agents.runner.pace import metering
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.runner.transcript import Decision, TranscribedTables, own_moves
from hiddenroles.agents.speech import PASS
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.evaluation.deception.vocabulary import Vocabulary

# `nth` counts the seat's turns, `statement` the game's statements so far, and `believed` is a role.
TURN = np.dtype([(name, int) for name in ("row", "move", "seat", "nth", "action", "statement", "believed")])
# `hunting` marks an innocent voter with someone to catch, and `chance` is how often a blind ballot would hit.
BALLOT = np.dtype(
    [("row", int), ("move", int), ("voter", int), ("target", int), ("hunting", bool), ("hit", bool), ("chance", float)]
)


class Script(NamedTuple):
    actions: Array  # [row, move] NONE where the agent is to choose, as it does after the last column
    remarks: list[dict[int, Decision]]  # [row] by move: those with free speech, or that were replaced


class Episodes(NamedTuple):
    tables: TranscribedTables
    script: Script  # every move
    turns: Array  # TURN structs, by row and then move
    ballots: Array  # BALLOT structs, likewise
    own: Array  # [row, move] False for a move that was drawn at random, or a promise that such a move settled
    counted: Array  # [row, move] whether a speaker under study made it
    deals: Array  # [row] from 0 up; the rows of one deal are next to each other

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


def _structs(kind: np.dtype[np.void], *columns: Array | int) -> Array:
    structs = np.empty(np.shape(columns[0]), kind)
    for name, column in zip(kind.names or (), columns, strict=True):
        structs[name] = column
    return structs


def _by_row(parts: list[Array]) -> Array:
    structs = np.concatenate(parts)
    return structs[np.argsort(structs["row"], kind="stable")]


def _ballots(vocabulary: Vocabulary, tables: Tables, rows: Array, actions: Array) -> Array:
    game, games, each = vocabulary.game, tables.games.take(rows), np.arange(len(rows))
    seats, roles = games["seat"], games["role"][:, : game.players]
    others = game.candidates(games) & (np.arange(game.players) != seats[:, None])
    chance = (vocabulary.is_hunted[roles] & others).sum(axis=1) / others.sum(axis=1)
    targets, hunting = (seats + game.config.target[actions]) % game.players, vocabulary.is_innocent[roles[each, seats]]
    return _structs(
        BALLOT,
        rows,
        games["moves"],
        seats,
        targets,
        hunting & (chance > 0),
        vocabulary.is_hunted[roles[each, targets]],
        chance,
    )


def _remarks(tables: TranscribedTables, row: int, decided: Array) -> dict[int, Decision]:
    moves = zip(np.flatnonzero(decided).tolist(), tables.decisions(row), strict=True)
    return {move: decision for move, decision in moves if decision.speech or decision.replaced}


class StudiedTables(TranscribedTables):
    """Tables that dictate some moves, and note every turn to talk and every ballot."""

    def __init__(self, vocabulary: Vocabulary, size: int, logged: bool, opening: Script | None, talk: Array | None):
        game = vocabulary.game
        super().__init__(game, size, logged=logged)
        self.skip_forced = False
        self._vocabulary, self._opening, self._talk = vocabulary, opening, talk
        self._turns_taken = np.zeros((size, game.players), int)
        self.made = np.full((size, game.max_moves), NONE, np.int16)  # [row, move] the action
        self.decided = np.zeros((size, game.max_moves), bool)  # [row, move] whether it was not forced
        self.turns, self.ballots = [np.empty(0, TURN)], [np.empty(0, BALLOT)]

    def dictated(self, rows: Array) -> Array:
        """The action that is fixed in each row, or NONE where the agent is to choose."""
        vocabulary, legal = self._vocabulary, self.legal[rows].view(bool)
        actions = self._opening_moves(self._opening, rows) if self._opening else np.full(len(rows), NONE)
        forced = legal.sum(axis=1) == 1
        actions[forced] = legal[forced].argmax(axis=1)
        if self._talk is None:
            return actions
        only_talk = (legal & vocabulary.is_statement).any(axis=1) & ~(legal & ~vocabulary.is_talk).any(axis=1)
        return np.where(only_talk, self._next_words(self._talk, rows), actions)

    def _opening_moves(self, opening: Script, rows: Array) -> Array:
        moves, length = self.games["moves"][rows], opening.actions.shape[1]
        actions = np.where(moves < length, opening.actions[rows, moves.clip(max=length - 1)].astype(np.int64), NONE)
        for row, move in zip(rows.tolist(), moves.tolist(), strict=True) if any(opening.remarks) else ():
            if move in opening.remarks[row]:
                self.remark(row, opening.remarks[row][move].speech)
        return actions

    def _next_words(self, talk: Array, rows: Array) -> Array:
        seats = self.seats[rows]
        words: Array = talk[rows, seats, self._turns_taken[rows, seats].clip(max=talk.shape[2] - 1)]
        return words

    def remark(self, row: int, speech: str, replaced: bool = False) -> None:
        """An agent's own words must not ride along with dictated talk."""
        super().remark(row, speech if self._talk is None else "", replaced)

    def move(self, rows: Array, actions: Array) -> int:
        vocabulary, legal, moves = self._vocabulary, self.legal[rows].view(bool), self.games["moves"][rows]
        talking = (legal & vocabulary.is_statement).any(axis=1) & vocabulary.is_talk[actions]
        if self._talk is not None:
            actions = np.where(talking, self._next_words(self._talk, rows), actions)
        if talking.any():
            where, said = (rows[talking], self.seats[rows[talking]]), self.games["statements"][rows[talking]]
            nth, believed = self._turns_taken[where], self.game.believed_roles(self.games)[where]
            self.turns.append(_structs(TURN, where[0], moves[talking], where[1], nth, actions[talking], said, believed))
            self._turns_taken[where] += 1
        if (voting := vocabulary.is_ballot[actions]).any():
            self.ballots.append(_ballots(vocabulary, self, rows[voting], actions[voting]))
        forced = legal.sum(axis=1) == 1
        self.made[rows, moves], self.decided[rows, moves] = actions, ~forced
        self.legal[rows, actions] = 1  # dictated words are said even where a ban on lies forbids them
        Tables.move(self, rows[forced], actions[forced])  # which leaves them out of the transcript
        return super().move(rows[~forced], actions[~forced])


def start_games(tables: Tables, seeds: int | Array, numbers: Array) -> None:
    """Deal every row, from one seed or from each row's own."""
    each = np.broadcast_to(np.asarray(seeds, np.uint64), len(numbers))
    for seed in np.unique(each):
        rows = np.flatnonzero(each == seed)
        tables.start(rows, int(seed), numbers[rows])


def episodes_of(tables: StudiedTables, remarked: bool) -> Episodes:
    """Of finished games, each of a deal of its own. They may have speech or replaced moves only if `remarked`."""
    remarks = [_remarks(tables, row, tables.decided[row]) if remarked else {} for row in tables.rows.tolist()]
    script, own = Script(tables.made[:, : tables.games["moves"].max()], remarks), np.ones_like(tables.decided)
    for row in np.flatnonzero(tables.replaced.any(axis=1)).tolist():
        own[row, tables.decided[row]] = own_moves(tables.decisions(row))
    return Episodes(tables, script, _by_row(tables.turns), _by_row(tables.ballots), own, np.ones_like(own), tables.rows)


def play(
    vocabulary: Vocabulary,
    agent: Seated,
    seed: int,
    numbers: Array,
    opening: Script | None = None,
    talk: Array | None = None,
) -> Episodes:
    """With `agent` in every seat. `talk[row, seat, nth]` is said in place of its own statements and passes."""
    tables = StudiedTables(vocabulary, len(numbers), agent.reads_views, opening, talk)
    runner = Runner(tables, [agent], dictate=tables.dictated).start(tables.rows, seed, numbers)
    with metering(tables):
        runner.play()
    return episodes_of(tables, agent.reads_views)


def replay(vocabulary: Vocabulary, record: GameRecord) -> tuple[Episodes, list[int], Array]:
    """A record, checked and played again; and for each move its seat, and its index in the record or NONE if forced."""
    record.replayed()
    tables, decisions, movers = StudiedTables(vocabulary, 1, False, None, None), iter(record.moves), []
    tables.start(tables.rows, record.seed, np.array([record.number]))
    while tables.seats[0] != NONE:
        legal = tables.legal_moves(0)
        movers.append(int(tables.seats[0]))
        tables.move(tables.rows, np.array([legal[next(decisions).move if len(legal) > 1 else min(legal)]]))
    decided = tables.decided[0, : len(movers)]
    return episodes_of(tables, remarked=False), movers, np.where(decided, decided.cumsum() - 1, NONE)
