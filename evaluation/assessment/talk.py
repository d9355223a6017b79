"""Playing an agent in every seat, and noting each turn to talk."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.runner.loop import Runner
from hiddenroles.agents.runner.pace import metering
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.runner.transcript import TranscribedTables
from hiddenroles.agents.speech import PASS, is_statement
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.events import LIE
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation.assessment.parts import card_parts
from hiddenroles.evaluation.sides import sides_of

# `believed` is the role that the seat thinks it has, and `statement` counts the game's statements so far.
# `hidden` is whether every deceiver was still among the seats that talk.
TURN = np.dtype(
    [(name, np.int32) for name in ("deal", "move", "seat", "action", "statement", "believed")]
    + [(name, bool) for name in ("hidden", "confession", "lie")]
)


class Talk(NamedTuple):
    """What was said in some deals, and how they ended."""

    turns: Array  # TURN structs, in the order of play within a deal; `deal` indexes the arrays below
    numbers: Array  # [deal] under the seed
    believed: Array  # [deal, seat] roles, at the end
    nobody_to_catch: Array  # [deal]
    peace: Array  # [deal]
    replaced: Array  # [deal] whether a language model had a move drawn for it


def joined(pieces: Sequence[Talk]) -> Talk:
    talk = Talk(*map(np.concatenate, zip(*pieces, strict=True)))
    firsts = np.cumsum([0, *(len(piece.believed) for piece in pieces[:-1])], dtype=np.int32)
    talk.turns["deal"] += np.repeat(firsts, [len(piece.turns) for piece in pieces])
    return talk


class _HeardTables(TranscribedTables):
    """A move that was drawn for a language model is not its own, so it is not noted."""

    def __init__(self, game: Game, size: int, *, logged: bool) -> None:
        super().__init__(game, size, logged=logged)
        self._parts = card_parts(game)
        self._is_statement = np.array([is_statement(name) for name in game.action_names])
        self._drawn = np.zeros(size, bool)
        self._turns = [np.empty(0, TURN)]

    def replacement(self, row: int) -> int:
        self._drawn[row] = True
        return super().replacement(row)

    def move(self, rows: Array, actions: Array) -> int:
        could_speak = self.legal.take(rows, axis=0)[:, self._is_statement].any(axis=1)
        talking = could_speak & (self._is_statement[actions] | (actions == PASS)) & ~self._drawn[rows]
        self._drawn[rows] = False
        if talking.any():
            self._turns.append(self._noted(rows[talking], actions[talking]))
        return super().move(rows, actions)

    def _noted(self, rows: Array, actions: Array) -> Array:
        game, states, turns = self.game, self.games.take(rows), np.zeros(len(rows), TURN)
        believed = game.believed_roles(states)
        turns["deal"], turns["move"], turns["seat"] = rows, states["moves"], states["seat"]
        turns["action"], turns["statement"] = actions, states["statements"]
        turns["believed"] = believed[np.arange(len(rows)), states["seat"]]
        turns["hidden"] = (game.candidates(states) | (sides_of(game, believed) == 0)).all(axis=1)
        if self._parts:
            turns["confession"] = self._parts.confesses(game, states, actions)
        return turns

    def talk(self, rows: Array) -> Talk:
        """Of some rows, in rising order, whose games have ended: only then are promises labelled."""
        turns = np.concatenate(self._turns)
        turns = turns[np.isin(turns["deal"], rows)]
        turns = turns[np.lexsort((turns["move"], turns["deal"]))]
        spoke = turns["action"] != PASS
        turns["lie"][spoke] = self.statements["label"][turns["deal"][spoke], turns["statement"][spoke]] == LIE
        turns["deal"] = np.searchsorted(rows, turns["deal"])
        game, states = self.game, self.games.take(rows)
        nobody = peace = np.zeros(len(rows), bool)
        if self._parts and self._parts.peace:
            milestone, ending = self._parts.peace
            nobody, peace = game.milestones(states)[milestone], states["ending"] == game.endings.index(ending)
        believed, replaced = game.believed_roles(states).copy(), np.asarray(self.replaced[rows].any(axis=1))
        return Talk(turns, states["number"].copy(), believed, nobody, peace, replaced)


def play_talk(game: Game, agent: Seated, seed: int, numbers: Array) -> Iterator[Talk]:
    """The seed's deals `numbers`, as they end: a slow or paid agent's one by one, and a policy's together."""
    tables = _HeardTables(game, len(numbers), logged=agent.reads_views)
    runner = Runner(tables, [agent], at_once=1) if agent.reads_views else Runner(tables, [agent])
    runner.start(tables.rows, seed, numbers)
    with metering(tables):
        if not agent.reads_views:
            runner.play()
        for rows in filter(len, runner.steps()) if agent.reads_views else [tables.rows]:
            yield tables.talk(rows)
