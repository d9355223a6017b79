"""The one loop that plays games: it asks whichever agent is to move in each, and plays the answer."""

import contextlib
import itertools
import queue
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.runner.transcript import TranscribedTables, position_after
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import AgentError
from hiddenroles.common.text import plain_line
from hiddenroles.common.threads import one_blas_thread, without_helpers
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.envs.engine.threads import share_tasks

CALLER = -1  # in a seating: the loop leaves this seat's moves to its caller, as for a person or a Gymnasium learner
_FITS_THE_CACHE = 1024  # games; more at once is slower


class _Calls:
    """Questions that language models are answering. A user's own agent is never asked from another thread."""

    def __init__(self) -> None:
        self.open = 0
        self._answers: queue.SimpleQueue[tuple[int, object, BaseException | None]] = queue.SimpleQueue()

    def start(self, row: int, question: Callable[[], object]) -> None:
        def ask() -> None:
            try:
                self._answers.put((row, question(), None))
            except BaseException as error:  # raised again by `take`
                self._answers.put((row, None, error))

        self.open += 1
        threading.Thread(target=ask, daemon=True).start()  # a daemon, so that Ctrl-C need not wait for the server

    def take(self) -> tuple[int, object]:
        """The row and the answer of the next call to end."""
        while True:
            with contextlib.suppress(queue.Empty):  # on Windows, Ctrl-C cannot break into a wait with no time-out
                row, answer, error = self._answers.get(timeout=0.25)
                break
        self.open -= 1
        if error:
            raise error
        return row, answer


def concurrencies(agents: Iterable[Seated]) -> list[int]:
    """For each language model among them, how many calls it may have open."""
    return [client.settings.concurrency for agent in agents for _, client in agent.clients]


class Runner:
    """Plays the games at some tables.

    Args:
        tables: The games. They must keep a log if an agent reads views.
        agents: Who plays.
        seating: `[row, seat]` an index into `agents`, or `CALLER`. By default the first agent has every seat.
        at_once: How many games go forward together. With 1, each ends before the next begins.
        dictate: For "what if" studies: given rows, the action to play in each, or NONE to ask the agent.
    """

    def __init__(
        self,
        tables: Tables,
        agents: Sequence[Seated],
        seating: Array | None = None,
        *,
        at_once: int = _FITS_THE_CACHE,
        dictate: Callable[[Array], Array] | None = None,
    ) -> None:
        self.tables, self._agents, self._dictate = tables, agents, dictate
        self.seating = np.zeros((len(tables.rows), tables.game.players), int) if seating is None else seating
        limits = concurrencies(agents)
        self._has_models = bool(limits)
        self._at_once, self._most_calls = 1 if limits else at_once, min(limits, default=1)

    def start(self, rows: Array, seed: int, numbers: Array, configs: Array | None = None) -> "Runner":
        """Deal the seed's games `numbers` into `rows`. `configs` is from `Game.staged`."""
        self.tables.start(rows, seed, numbers, configs)
        self._forget(rows)
        return self

    def play(self, rows: Array | None = None) -> None:
        """Play until each game has ended, or it is the caller's move."""
        queued = self.tables.rows if rows is None else rows
        groups = -(-len(queued) // self._at_once)
        if groups > 2 and not self._dictate and all(agent.is_thread_safe for agent in self._agents):
            self._play_on_threads(queued, groups)
        else:
            for _ in self.steps(queued):
                pass

    def _play_on_threads(self, rows: Array, groups: int) -> None:
        """A thread takes a whole group of games, so the rules and the features are shared out as well as the agents."""
        stopped = threading.Event()

        def play_group(group: int) -> None:
            with without_helpers():
                for _ in self.steps(rows[group * self._at_once :][: self._at_once]):
                    if stopped.is_set():
                        return

        list(itertools.islice(self.steps(rows), 2))  # one round, so that any compiling is done on the caller's thread
        try:
            with one_blas_thread():
                share_tasks(play_group, groups)
        finally:  # as after Ctrl-C
            stopped.set()

    def steps(self, rows: Array | None = None) -> Iterator[Array]:
        """As `play`, but after each round of moves it yields the rows whose games have just ended."""
        queued = self.tables.rows if rows is None else rows
        ready, calls, failure = queued[:0], _Calls(), None
        while len(ready) or len(queued) or calls.open:
            try:
                if len(ready):
                    ready = self._move(ready, calls)
                elif len(queued) and calls.open < self._most_calls:
                    ready, queued = queued[: self._at_once], queued[self._at_once :]
                else:
                    ready = self._take_answer(calls)
            except AgentError as error:  # games that wait for a model are paid for, so they may still finish
                failure, ready, queued = failure or error, ready[:0], queued[:0]
            seats = self.tables.seats[ready]
            ended, ready = ready[seats == NONE], ready[(seats != NONE) & (self.seating[ready, seats] != CALLER)]
            self._forget(ended)
            yield ended
        if failure:
            raise failure

    def _forget(self, rows: Array) -> None:
        for agent in self._agents:
            agent.forget(rows)

    def _move(self, rows: Array, calls: _Calls) -> Array:
        """One move in each row. Returns the rows that do not now wait for a model."""
        tables = self.tables
        movers, asked = self.seating[rows, tables.seats[rows]], rows
        if self._dictate:
            actions = self._dictate(rows)
            given = actions != NONE
            tables.move(rows[given], actions[given])
            movers, asked = movers[~given], rows[~given]
        for index, agent in enumerate(self._agents):
            if not len(own := asked[movers == index]):
                continue
            if self._has_models and (mover := self._mover(own.item())).client:  # games then go forward one at a time
                place = self._place(own.item()) if mover.client.tracer else None
                calls.start(own.item(), mover.question(tables, own.item(), place))
                return rows[:0]
            tables.move(own, agent.choose(tables, own))
        return rows

    def _mover(self, row: int) -> Seated:
        seat = int(self.tables.seats[row])
        agent: Seated = self._agents[self.seating[row, seat]]
        return agent.member_in(self.tables, row, seat)

    def _place(self, row: int) -> dict[str, Any]:
        """What ties a trace to this point of this game. Games for training have no record, and so less."""
        tables = self.tables
        seats = enumerate(self.seating[row].tolist())
        names = [
            None if at == CALLER else plain_line(self._agents[at].name_in(tables, row, seat)) for seat, at in seats
        ]
        place: dict[str, Any] = {"number": int(tables.games["number"][row]), "agents": names}
        if isinstance(tables, TranscribedTables):
            decisions = tables.decisions(row)
            place |= {"seed": int(tables.seeds[row]), "turn": len(decisions), "position": position_after(decisions)}
        return place

    def _take_answer(self, calls: _Calls) -> Array:
        row, answer = calls.take()
        agent, rows = self._mover(row), np.array([row])
        self.tables.move(rows, np.array([agent.accept(self.tables, row, answer)]))
        return rows


def play_games(
    game: Game,
    agents: list[Seated],
    seed: int,
    numbers: Array,
    seating: Array | None = None,
    at_once: int = _FITS_THE_CACHE,
) -> Tables:
    """The seed's games `numbers`, played to their ends and not recorded."""
    tables = Tables(game, len(numbers), logged=any(agent.reads_views for agent in agents), skip_forced=True)
    Runner(tables, agents, seating, at_once=at_once).start(tables.rows, seed, numbers).play()
    return tables
