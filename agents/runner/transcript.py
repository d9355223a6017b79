"""Tables that remember each decision and what was said with it, so that their games can be recorded."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.speech import PROMISES
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import MAX_ACTIONS, NONE
from hiddenroles.envs.engine.tables import Tables


class Decision(NamedTuple):
    agent: str  # the seat, as in "player_0"
    move: str
    speech: str = ""
    replaced: bool = False  # drawn at random, because a language model gave no legal answer


def position_after(decisions: Sequence[Decision]) -> str:
    """A digest that tells apart the points that games of one deal can reach."""
    return hashlib.sha256(json.dumps(decisions).encode()).hexdigest()[:16]


def own_moves(decisions: Sequence[Decision], stand_ins: Mapping[int, str] = {}) -> list[bool]:
    """Whether each is the agent's own doing. A promise is not, if a move that it did not choose kept or broke it.

    `stand_ins` names the bots that moved for people, by the move's index.
    """
    own: list[bool] = []
    deeds: dict[tuple[str, str | None], tuple[bool, str | None]] = {}  # by seat and verb: who makes the next such move
    for at, decision in reversed(list(enumerate(decisions))):
        (verb, kind, *_), doer = [*decision.move.split(), ""], (decision.replaced, stand_ins.get(at))
        deeds[decision.agent, verb] = doer
        keeper = deeds.get((decision.agent, PROMISES.get(kind)), doer) if verb == "say" else doer
        own.append(not decision.replaced and keeper == doer)
    return own[::-1]


def with_speech(view: list[Event], speeches: dict[int, str]) -> list[Event]:
    """`speeches` is keyed by statement. Statements are public, so every view counts them alike."""
    if speeches:
        for index, event in enumerate(event for event in view if event["kind"] == "say"):
            if index in speeches:
                event["speech"] = speeches[index]
    return view


class TranscribedTables(Tables):
    """Forced moves are played at once, and are not decisions. Views carry the free speech."""

    def __init__(self, game: Game, size: int, *, logged: bool) -> None:
        super().__init__(game, size, logged=logged, skip_forced=True)
        self.seeds = np.zeros(size, np.uint64)  # [row]
        self.replaced = np.zeros((size, game.players), np.int64)  # [row, seat] moves drawn at random
        self._played = np.zeros((size, game.max_moves), np.int16)  # [row, move] 1 + seat and action, or 0 if forced
        self._remarks: dict[int, dict[int, tuple[str, bool]]] = defaultdict(dict)  # by row, then move
        self._speeches: dict[int, dict[int, str]] = defaultdict(dict)  # by row, then statement

    def start(self, rows: Array, seed: int, numbers: Array, configs: Array | None = None) -> None:
        super().start(rows, seed, numbers, configs)
        self._played[rows] = self.replaced[rows] = 0
        self.seeds[rows] = seed
        for row in self._remarks.keys() & set(rows.tolist()):
            del self._remarks[row]
            self._speeches.pop(row, None)

    def move(self, rows: Array, actions: Array) -> int:
        self._played[rows, self.games["moves"][rows]] = 1 + self.seats[rows] * MAX_ACTIONS + actions
        return super().move(rows, actions)

    def remark(self, row: int, speech: str, replaced: bool = False) -> None:
        """Call just before the move that it is about. `speech` is a `Reply`'s."""
        state = self.games[row]
        self._remarks[row][int(state.moves)] = speech, replaced
        self.replaced[row, state.seat] += replaced
        if speech:
            self._speeches[row][int(state.statements)] = speech

    def replacement(self, row: int) -> int:
        """A random legal action, which is counted and will be marked in the record."""
        actions = np.full(len(self.rows), NONE)
        self.replace_illegal(actions)
        self.remark(row, "", replaced=True)
        return int(actions[row])

    def view(self, row: int, viewer: str) -> list[Event]:
        return with_speech(super().view(row, viewer), self._speeches.get(row, {}))

    def decisions(self, row: int) -> list[Decision]:
        agents, names, remarks = self.game.agents, self.game.move_names, self._remarks.get(row, {})
        decisions = []
        for index, code in enumerate(self._played[row, : self.games["moves"][row]].tolist()):
            if code:
                seat, action = divmod(code - 1, MAX_ACTIONS)
                decisions.append(Decision(agents[seat], names[seat][action], *remarks.get(index, ())))
        return decisions
