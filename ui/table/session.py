"""One game in which a person holds a seat. Until it ends, all that it tells is made from that seat's view."""

import time
from collections.abc import Sequence

import numpy as np

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.records.recording import record_of
from hiddenroles.agents.records.replaying import GameRecord, parse_record
from hiddenroles.agents.runner.loop import CALLER, Runner
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.runner.transcript import TranscribedTables
from hiddenroles.agents.speech import Reply, is_statement
from hiddenroles.common.errors import IllegalMoveError, quote
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.random_streams import SEATING, draw_each
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import short_job
from hiddenroles.ui.table.board import Json
from hiddenroles.ui.table.choices import Question
from hiddenroles.ui.table.lineup import PERSON
from hiddenroles.ui.table.parts import table_parts

_PATIENCE = 0.05  # seconds of bots' play after which the talk so far is shown


class Session:
    """`opponents` take the other seats in order. Without a `seat`, the person's is drawn from the seed."""

    def __init__(
        self, game: Game, opponents: Sequence[AgentSpec], seed: int, number: int, seat: int | None, name: str = ""
    ) -> None:
        self.game = game
        self._seed, self._parts = seed, table_parts(game)
        self._tables = tables = TranscribedTables(game, 1, logged=True)
        seated = {agent: Seated(agent, game) for agent in dict.fromkeys(opponents)}  # a model's seats share its cap
        self._runner = Runner(tables, [*seated.values()])
        with short_job():
            self._runner.start(tables.rows, seed, np.array([number]))
        self.seat = int(draw_each(tables.games["key"], SEATING, game.players)[0]) if seat is None else seat
        self.you = game.agents[self.seat]
        self._runner.seating[0] = np.insert([[*seated].index(agent) for agent in opponents], self.seat, CALLER)
        self.agents = [seated[agent].name for agent in opponents]  # [seat] its player's name
        self.agents.insert(self.seat, f"{PERSON}: {name}" if name else PERSON)
        self.turn = 0  # decisions that the person has made
        self.view: list[Event] = []
        self.board = self._parts.board(game, self.you)
        self._behind = True  # the table has gone further than the view tells

    @property
    def over(self) -> bool:
        return not self._behind and int(self._tables.seats[0]) == NONE

    @property
    def moves(self) -> list[str]:
        """The person's legal moves: none, unless it is their turn."""
        return [] if self._behind or self.over else list(self._tables.legal_moves(0))

    def question(self) -> Question | None:
        if not (moves := self.moves):
            return None
        return self._parts.ask(self.game, self.game.phases[self._tables.games[0].phase], moves)

    @short_job()
    def play(self, move: str, speech: str = "") -> None:
        """Make the person's move. A statement shows in the view at once, and all else after the next `advance`."""
        if move not in self.moves:
            raise IllegalMoveError(f"{quote(move)} is not one of your legal moves")
        if said := Reply(move, speech).speech:
            self._tables.remark(0, said)
        self._tables.move(self._tables.rows, np.array([self._tables.legal_moves(0)[move]]))
        self.turn += 1
        self._behind = True
        if is_statement(move):
            self._catch_up(to_statement=True)

    @short_job()
    def advance(self) -> None:
        """Let the bots play until the person's turn or the end; or, if they are slow, until one has spoken.

        Forced moves are skipped, so where the table rests tells who has a choice. The view never stops there.
        """
        statements, deadline = self._tables.games["statements"], time.monotonic() + _PATIENCE
        before = statements[0]
        for _ in self._runner.steps():
            spoke, before = statements[0] > before, statements[0]
            if spoke and time.monotonic() > deadline:
                self._catch_up(to_statement=True)
                return
        self._catch_up(to_statement=False)

    def to_record(self) -> Json:
        if not self.over:
            raise RuntimeError("the game is not over")
        return record_of(self._tables, 0, self._seed, self.agents)

    def replay(self) -> GameRecord:
        return parse_record(self.to_record(), "this game", 1)

    def _catch_up(self, *, to_statement: bool) -> None:
        view = self._tables.view(0, self.you)
        while to_statement and view[-1]["kind"] != "say":
            view.pop()
        for event in view[len(self.view) :]:
            self.board.see(event)
        self.view, self._behind = view, to_statement
