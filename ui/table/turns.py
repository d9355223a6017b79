"""One game, a turn at a time, and the turns that can be taken early."""

import copy
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from hiddenroles.agents.runner.transcript import TranscribedTables
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import PUBLIC, Tables


class Turn(NamedTuple):
    phase: str
    moves: list[str]  # the legal ones


class Turns(TranscribedTables):
    """It stops even where a seat has no choice. Such a move is still no decision, so records leave it out."""

    def __init__(self, game: Game) -> None:
        super().__init__(game, 1, logged=True)
        self.skip_forced = False
        self._acted = [*game.events.fields].index("acted") if "acted" in game.events.fields else NONE

    @property
    def seat(self) -> int:
        """The seat to move, or NONE."""
        return int(self.seats[0])

    @property
    def taken(self) -> int:
        return int(self.games["moves"][0])

    @property
    def turn(self) -> Turn:
        return Turn(self.game.phases[self.games[0].phase], list(self.legal_moves(0)))

    def play(self, move: str, speech: str = "", replaced: bool = False) -> None:
        legal = self.legal_moves(0)
        if speech or replaced:
            self.remark(0, speech, replaced)
        (TranscribedTables if len(legal) > 1 else Tables).move(self, self.rows, np.array([legal[move]]))

    def news(self, viewer: str) -> int:
        """How many events the viewer has witnessed, apart from those that only say that a seat has had its turn."""
        seen = self.witnessed(0, viewer)
        return int((self.events["kind"][0, : len(seen)][seen] != self._acted).sum())

    def coming_turn(self, seat: int, answered: Sequence[str]) -> Turn | None:
        """The seat's next turn after the moves `answered`, if it will have learned nothing new by then.

        That is so in a sealed vote, or an hour of the night. What it may do then follows from what it knows now, so
        the seats before it can be given any moves at all.
        """
        ahead, viewer = self._fork(), self.game.agents[seat]
        known, public = self.news(viewer), self.news(PUBLIC)
        while ahead.seat != seat:
            if ahead.seat == NONE:
                return None
            ahead._try(ahead.turn.moves[0])
            if ahead.news(viewer) > known:
                return None
        for move in answered:
            if move not in ahead.turn.moves:
                return None
            ahead._try(move)
            if ahead.seat != seat or ahead.news(PUBLIC) > public:
                return None
        return ahead.turn

    def _fork(self) -> Self:
        fork = copy.copy(self)
        for name in ("games", "legal", "events", "statements"):
            setattr(fork, name, getattr(self, name).copy())
        return fork

    def _try(self, move: str) -> None:
        """A fork shares the transcript, so its moves must leave that alone."""
        Tables.move(self, self.rows, np.array([self.legal_moves(0)[move]]))
