"""Playing games so that each is handed over as soon as it ends: a slow or paid game must not wait for the rest."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import AgentError
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables


class _Games:
    """Only calls to language models leave this thread, so other agents need not be thread-safe."""

    def __init__(self, tables: Tables, agents: list[Seated], chosen: Array) -> None:
        self._tables, self._agents, self._chosen = tables, agents, chosen
        self._answers: queue.SimpleQueue[tuple[int, object, BaseException | None]] = queue.SimpleQueue()
        self._asked = 0  # games that wait for a model

    def play(self) -> Iterator[Array]:
        limit = min((agent.client.settings.concurrency for agent in self._agents if agent.client), default=1)
        waiting, failure = deque(self._tables.rows.tolist()), None
        while waiting or self._asked:
            try:
                row = waiting.popleft() if waiting and self._asked < limit else self._take_answer()
                over = self._advance(row)
            except AgentError as error:  # games in progress are paid for, so they may still finish
                waiting.clear()
                failure, over = failure or error, False
            if over:
                yield self._tables.rows[row : row + 1]
        if failure:
            raise failure

    def _mover(self, row: int) -> Seated:
        agent: Seated = self._agents[self._chosen[row, self._tables.seats[row]]]
        return agent

    def _advance(self, row: int) -> bool:
        """Play until a model has been asked. Returns whether the game ended first."""
        tables, rows = self._tables, self._tables.rows[row : row + 1]
        while tables.seats[row] != NONE:
            agent = self._mover(row)
            if agent.client:
                self._asked += 1
                # A daemon, so that Ctrl-C need not wait for the server.
                threading.Thread(target=self._ask, args=(row, agent.question(tables, row)), daemon=True).start()
                return False
            tables.move(rows, agent.choose(tables, rows))
        for agent in self._agents:
            agent.forget(rows)
        return True

    def _ask(self, row: int, question: Callable[[], object]) -> None:
        try:
            self._answers.put((row, question(), None))
        except BaseException as error:  # raised again where the games are played
            self._answers.put((row, None, error))

    def _take_answer(self) -> int:
        row, answer, error = self._answers.get()
        self._asked -= 1
        if error:
            raise error
        self._tables.move(np.array([row]), np.array([self._mover(row).accept(self._tables, row, answer)]))
        return row


def play_each(tables: Tables, agents: list[Seated], chosen: Array) -> Iterator[Array]:
    """As `play_out`, but yields rows as their games end. Games with language models run concurrently."""
    for agent in agents:
        agent.forget(tables.rows)
    yield from _Games(tables, agents, chosen).play()
