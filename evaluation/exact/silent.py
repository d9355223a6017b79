"""A walk of the real rules over every deal, night, vote and shot, with every seat passing in the talk."""

from typing import NamedTuple

import numpy as np

from hiddenroles.agents.beliefs.deals import all_deals, dealt_tables
from hiddenroles.agents.policies.keys import observation_keys
from hiddenroles.common.arrays import Array
from hiddenroles.common.progress import metered
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import OBSERVATION
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.branching import copy_rows, has_choice
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.envs.one_night import moves, state

_GAMES_AT_ONCE = 32_768


class InfoState(NamedTuple):
    """An observation at which a seat has a choice. A sequence is `decision * actions + action`."""

    seat: int
    depth: int  # moves made so far
    phase: int
    parent: int  # the seat's last sequence, or NONE
    legal: Array
    start: bytes  # the state of one game that leads here: at this point of the night, or at dawn
    path: Array  # the ballots and shots that follow the talk in that game


class _Front(NamedTuple):
    tables: Tables
    last: Array  # [row, seat] each seat's last sequence
    dawn: Array  # [row] which night it follows; NONE during the night
    path: Array  # [row, moves since the talk]


class SilentGame:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.decisions: list[InfoState] = []
        self._known: dict[int, int] = {}  # decisions, by the key of their observation
        self.deals = len(deals := all_deals(game))
        self.endings: list[Array] = []  # blocks of [finished game, seat] last sequences
        self.rewards: list[Array] = []  # likewise

        nobody = np.full((self.deals, game.players), NONE, np.int32)
        night = _Front(dealt_tables(game, deals), nobody, nobody[:, 0], np.zeros((self.deals, 0), np.int16))
        while night.tables.games["phase"][0] < state.TALKING:  # who is asked is public, so all rows keep in step
            night = self._branch(night)
        self._dawns = night.tables.games.copy()
        for _ in range(game.max_statements):
            night.tables.move(night.tables.rows, np.full(len(self._dawns), moves.PASS_ACTION))

        block = _GAMES_AT_ONCE // (game.players - 1) ** game.players + 1
        for rows in metered(np.split(night.tables.rows, range(block, len(self._dawns), block)), "listing games"):
            self._finish(_Front(copy_rows(night.tables, rows), night.last[rows], rows, night.path[rows, :0]))

    def _finish(self, front: _Front) -> None:
        over = np.zeros(1, bool)
        while not over.all():
            front = self._branch(front)
            over = front.tables.seats == NONE
            self.endings.append(front.last[over])
            self.rewards.append(front.tables.games["reward"][:, : self.game.players][over])

    def _branch(self, front: _Front) -> _Front:
        """Play every legal move of every row. Finished games have none, so they drop out."""
        tables = front.tables
        choosing = np.flatnonzero(has_choice(tables))
        keys = observation_keys(tables.features(choosing, tables.seats[choosing], OBSERVATION))
        distinct, first, which = np.unique(keys, return_index=True, return_inverse=True)
        found = [self._decision(key, front, row) for key, row in zip(distinct.tolist(), choosing[first], strict=True)]
        decision = np.full(len(tables.rows), NONE)
        decision[choosing] = np.array(found, int)[which]

        rows, actions = np.divmod(np.flatnonzero(tables.legal), tables.legal.shape[1])
        last, chose = front.last.take(rows, axis=0), np.flatnonzero(decision[rows] != NONE)
        last[chose, tables.seats[rows[chose]]] = decision[rows[chose]] * tables.legal.shape[1] + actions[chose]
        children = copy_rows(tables, rows)
        children.move(children.rows, actions)
        path = np.column_stack([front.path.take(rows, axis=0), actions.astype(np.int16)])
        return _Front(children, last, front.dawn[rows], path)

    def _decision(self, key: int, front: _Front, row: int) -> int:
        if key not in self._known:
            self._known[key] = len(self.decisions)
            now, dawn = front.tables.games[row], front.dawn[row]
            start, path = (now, []) if dawn == NONE else (self._dawns[dawn], front.path[row])
            parent, legal = int(front.last[row, now.seat]), front.tables.legal[row].copy()
            self.decisions.append(
                InfoState(
                    int(now.seat), int(now.moves), int(now.phase), parent, legal, start.tobytes(), np.array(path, int)
                )
            )
        return self._known[key]
