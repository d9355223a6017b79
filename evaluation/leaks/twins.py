"""Two games played side by side, for as long as one seat's view of them stays the same."""

import copy
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from hiddenroles.common.errors import IllegalMoveError, InputError
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import ALL_SEEING, Tables
from hiddenroles.evaluation.leaks.drivers import Driver, ToAction

_FIRST_DEVIATIONS, _DEVIATIONS_A_PAIR = 2, 0.04  # in each phase: few, since most are soon revealed, which ends the pair
_PASS = 0  # the party sees who has put a card down, so any card is a better stand-in for another than this
_EVENTS_A_MOVE = 512  # enough to judge a move by


def _witnessed(tables: Tables, viewer: str) -> bytes:
    """A view in the log's own numbers, which is much quicker to make and compare."""
    events = tables.events[0, : tables.games["events"][0]][tables.witnessed(0, viewer)]
    events["witnesses"] = 0
    return events.tobytes()


class Twin:
    """One of the games. It plays through the user's env, and reads the truth from the game under it."""

    def __init__(self, driver: Driver, agent: str, seed: int, deal: Any, to_action: ToAction | None) -> None:
        self.driver, self.agent, self.seed, self.deal = driver, agent, seed, deal
        self._to_action = to_action
        self.actions: list[Any] = []  # as the env was given them
        driver.reset(seed, copy.deepcopy(self.options))
        self.tables = driver.tables
        self._check_dealt()
        self._scratch = Tables(self.tables.game, 1, logged=False, skip_forced=self.tables.skip_forced)
        self._scratch.events = np.zeros((1, _EVENTS_A_MOVE), self.tables.events.dtype)
        self.asked: list[str] = []  # the movers so far
        self._moved()

    @property
    def options(self) -> dict[str, Any]:
        return {} if self.deal is None else {"deal": self.deal}

    def _check_dealt(self) -> None:
        game = self.tables.game
        bare = Tables(game, 1, logged=True)
        bare.start(bare.rows, self.seed, bare.rows, None if self.deal is None else game.staged(self.deal))
        seeded = bare.games["key"][0] == self.tables.games["key"][0]
        if not seeded or not _witnessed(self.tables, ALL_SEEING).startswith(_witnessed(bare, ALL_SEEING)):
            raise InputError("the env's reset must pass its seed and options on, or the leak check cannot deal twins")

    def _moved(self) -> None:
        self.view = _witnessed(self.tables, self.agent)
        self.moves = int(self.tables.games["moves"][0])
        self.over = bool(self.tables.seats[0] == NONE)
        self._views_after: dict[int, tuple[bytes, int]] = {}
        if not self.over:
            self.asked.append(self.driver.mover)

    def open_moves(self) -> dict[int, Any]:
        """The legal action ids that the env's own mask allows, and each in the env's terms."""
        mask, legal = self.driver.mask(), self.tables.legal[0].nonzero()[0].tolist()
        moves = dict(zip(legal, legal, strict=True))
        if self._to_action:
            moves = {
                number: self._to_action(self.driver.env, name) for name, number in self.tables.legal_moves(0).items()
            }
        if mask is not None and all(isinstance(action, int | np.integer) for action in moves.values()):
            allowed = set(np.flatnonzero(mask).tolist())
            moves = {number: action for number, action in moves.items() if action in allowed}
        if not moves:
            raise InputError(
                f"{self.driver.mover}'s mask allows no legal move; if the env has its own ids, give `action`"
            )
        return moves

    def after(self, number: int) -> tuple[bytes, int]:
        """The seat's view and the count of moves, if that action were played."""
        if number not in self._views_after:
            scratch, tables = self._scratch, self.tables
            for name in ("games", "legal", "statements"):  # as bytes: NumPy copies a struct field by field
                getattr(scratch, name).view(np.uint8)[:] = getattr(tables, name).view(np.uint8)
            scratch.games["events"] = 0
            scratch.move(scratch.rows, np.array([number]))
            self._views_after[number] = self.view + _witnessed(scratch, self.agent), int(scratch.games["moves"][0])
        return self._views_after[number]

    def play(self, action: Any) -> None:
        before = self.moves
        self.actions.append(action)
        try:
            self.driver.step(action)
        except IllegalMoveError as error:
            raise InputError(f"the env refused a legal move; if it has its own ids, give `action` ({error})") from None
        self._moved()
        if self.moves == before:
            raise InputError("a step of the env played no move of the game, which the leak check cannot follow")


def _fits(after: tuple[bytes, int], other: Twin) -> bool:
    """Whether a game that has come this far can still be `other`'s twin."""
    view, moves = after
    if moves == other.moves:
        return view == other.view
    return other.view.startswith(view) if moves < other.moves else view.startswith(other.view)


class Deviations:
    """Decides when a twin makes another secret move. A rare phase gets as many as a common one."""

    def __init__(self) -> None:
        self.pairs = 0
        self._chances: Counter[int] = Counter()  # by phase

    def chance(self, phase: int) -> float:
        self._chances[phase] += 1
        return min(0.5, (_FIRST_DEVIATIONS + _DEVIATIONS_A_PAIR * self.pairs) / self._chances[phase])


class Twins:
    def __init__(
        self,
        drivers: Sequence[Driver],
        agent: str,
        generator: Generator,
        deviations: Deviations,
        seed: int,
        to_action: ToAction | None,
    ) -> None:
        game = drivers[0].tables.game
        if game.parts.twin_deals is None:
            raise InputError(f"the leak check cannot deal twin games of {game.name}")
        deals = game.parts.twin_deals(game.options, game.agents.index(agent), generator)
        self.games = [Twin(driver, agent, seed, deal, to_action) for driver, deal in zip(drivers, deals, strict=True)]
        self._agent, self._generator, self._deviations = agent, generator, deviations
        deviations.pairs += 1
        self._lead = NONE  # the last move chosen freely, which the other game copies if it can

    def differ(self) -> bool:
        """Whether there is a secret to keep."""
        first, second = (twin.tables.games.tobytes() for twin in self.games)
        return first != second

    def moments(self) -> Iterator[None]:
        """Yields whenever both games have come equally far and look the same, until either tells or ends.

        An env may play moves itself, so either game can fall behind, and must then catch up unnoticed.
        """
        while True:
            behind, ahead = sorted(self.games, key=lambda twin: twin.moves)
            if behind.over or ahead.over:
                return
            if behind.moves < ahead.moves:
                if behind.driver.stopped() or not self._follow(behind, ahead):
                    return
                continue
            if behind.view != ahead.view:
                return
            yield
            if any(twin.driver.stopped() for twin in self.games):
                return
            self._go_on(*self.games)

    def _shuffled(self, moves: dict[int, Any]) -> list[int]:
        numbers = list(moves)
        self._generator.shuffle(numbers)
        return numbers

    def _go_on(self, first: Twin, second: Twin) -> None:
        """A random move in the first game, if possible one that the second can match."""
        moves, answers = first.open_moves(), second.open_moves()
        order = self._shuffled(moves)

        def matched(number: int) -> bool:
            replies = itertools.chain([number] if number in answers else [], answers)
            return any(second.after(reply) == first.after(number) for reply in replies)

        self._lead = next(filter(matched, order), order[0])
        first.play(moves[self._lead])

    def _follow(self, behind: Twin, ahead: Twin) -> bool:
        """Play a move that looks like `ahead`'s. With none, play its move anyway, to see how the rules tell."""
        moves = behind.open_moves()
        order = self._shuffled(moves)
        if behind.driver.mover == self._agent:  # a seat knows its own choice
            order = [number for number in order if number == self._lead]
        elif len(order) > 1 and self._generator.random() < self._deviations.chance(
            int(behind.tables.games["phase"][0])
        ):
            order.sort(key=lambda number: number == self._lead)
        else:
            order.sort(key=lambda number: (number != self._lead, number == _PASS))
        number = next((number for number in order if _fits(behind.after(number), ahead)), self._lead)
        if number in moves:
            behind.play(moves[number])
        return number in moves
