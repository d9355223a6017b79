"""Rows of games in progress: the storage under the AEC env, the batch and the agents' harness."""

from typing import Any

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_choice
from hiddenroles.common.errors import IllegalMoveError, quote
from hiddenroles.envs.core.events import EVENT, LABELS, STATEMENT, Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import MASK
from hiddenroles.envs.core.random_streams import seed_key
from hiddenroles.envs.core.result import Result, read_result
from hiddenroles.envs.core.structs import EVERYONE, NONE

PUBLIC, ALL_SEEING = "public", "all"
ON_ILLEGAL = ("raise", "random")
_LONGEST_LIST = 2500  # characters of legal moves in an error; a large deck has hundreds of statements


def check_viewer(game: Game, viewer: object) -> str:
    return check_choice("viewer", viewer, (PUBLIC, ALL_SEEING, *game.agents))


def writable(state: dict[str, Any]) -> dict[str, Any]:
    """An unpickled object's attributes. Ray hands arrays over read-only."""
    frozen = [name for name, value in state.items() if isinstance(value, np.ndarray) and not value.flags.writeable]
    return state | {name: state[name].copy() for name in frozen}


class Tables:
    """`rows`, `numbers`, `seats` and `actions` are int64 arrays, and are trusted."""

    def __init__(self, game: Game, size: int, *, logged: bool, skip_forced: bool = False) -> None:
        self.game = game
        self.skip_forced = skip_forced
        self.rows = np.arange(size)
        self.games = np.zeros(size, game.rules.state)
        self.legal = np.zeros((size, len(game.action_names)), np.int8)
        self.events = np.zeros((size, game.max_events if logged else 0), EVENT)
        self.statements = np.zeros((size, game.max_statements), STATEMENT)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Numba dispatches twenty times slower on an equal copy of a dtype than on the shared object.
        self.__dict__.update(writable(state))
        self.games = self.games.view(self.game.rules.state)
        self.events = self.events.view(EVENT)
        self.statements = self.statements.view(STATEMENT)

    @property
    def seats(self) -> Array:
        """[row] the seat to move, or NONE."""
        return self.games["seat"]

    def deal(self, rows: Array, seed: int, numbers: Array, configs: Array | None = None) -> None:
        """`configs` is from `Game.staged`."""
        configs = self.game.configs if configs is None else configs
        self.game.kernels().deal(self.games, configs, self.events, self.statements, rows, seed_key(seed), numbers)

    def start(self, rows: Array, seed: int, numbers: Array, configs: Array | None = None) -> None:
        self.deal(rows, seed, numbers, configs)
        Tables.move(self, rows, np.full(len(rows), NONE))  # not a seat's move, so a subclass must not note it

    def move(self, rows: Array, actions: Array) -> int:
        """Returns the last row's next seat, or REFUSED if an action is illegal."""
        stored = self.games, self.game.configs, self.legal, self.events, self.statements
        return self.game.kernels().move(*stored, rows, actions, self.skip_forced)

    def features(self, rows: Array, seats: Array, mode: int) -> Array:
        """A new array of observations, states or masks. A seat of NONE gets zeros."""
        out = np.empty((len(rows), len(self.game.layout.names)), np.int8)
        self.game.kernels().write(self.games, self.game.configs, rows, seats, mode, out)
        if mode == MASK:
            out[np.ix_(seats != NONE, self.game.layout.public == 1)] = 1
        return out

    def first_illegal(self, rows: Array, actions: Array) -> int:
        """The first of `rows` whose `actions[row]` is illegal, or NONE."""
        return self.game.kernels().first_illegal(self.legal, rows, actions)

    def replace_illegal(self, actions: Array) -> Array:
        """Overwrite illegal actions with random legal ones, and return where."""
        replaced = np.empty(len(actions), np.bool_)
        self.game.kernels().replace_illegal(self.games, self.legal, actions, replaced)
        return replaced

    def legal_moves(self, row: int) -> dict[str, int]:
        names = self.game.move_names[self.seats[row]]
        return {names[action]: action for action in np.flatnonzero(self.legal[row]).tolist()}

    def refusal(self, row: int, action: object, where: str = "") -> IllegalMoveError:
        seat = self.seats[row]
        names = self.game.move_names[seat]
        named = f" ({names[action]})" if type(action) is int and 0 <= action < len(names) else ""
        legal = ", ".join(f"{name} ({number})" for name, number in self.legal_moves(row).items())
        if len(legal) > _LONGEST_LIST:
            cut = legal.rindex("), ", 0, _LONGEST_LIST) + 1
            legal = f"{legal[:cut]} and {legal.count('(', cut)} more"
        return IllegalMoveError(
            f"{where}{self.game.agents[seat]} cannot play action {quote(action)}{named} "
            f"in the {self.game.phases[self.games[row].phase]} phase; legal moves: {legal}"
        )

    def result(self, row: int) -> Result | None:
        if self.seats[row] != NONE:
            return None
        return read_result(self.game, self.games[row], self.statements[row])

    def witnessed(self, row: int, viewer: str) -> Array:
        """[event] whether `viewer` witnessed it."""
        witnesses = self.events["witnesses"][row, : self.games[row].events]
        if viewer == ALL_SEEING:
            return np.ones(len(witnesses), bool)
        seen: Array = (
            witnesses == EVERYONE if viewer == PUBLIC else witnesses >> self.game.agents.index(viewer) & 1 == 1
        )
        return seen

    def view(self, row: int, viewer: str) -> list[Event]:
        """The only route from the log to words: the events that `viewer` witnessed."""
        game = self.game
        logged = self.events[row, : self.games[row].events][self.witnessed(row, viewer)]
        labelled = viewer == ALL_SEEING and self.seats[row] == NONE
        labels = iter(self.statements["label"][row])
        view = [{"kind": "start", "game": game.id, "viewer": viewer, "options": game.options}]
        for kind, values in zip(logged["kind"].tolist(), logged["values"].tolist(), strict=True):
            event = game.events.decode(kind, values, game.players)
            if "move" in event:
                event["move"] = game.move_names[values[0]][event["move"]]
            if labelled and kind == game.events.say:
                event["label"] = LABELS[next(labels)]
            view.append(event)
        return view
