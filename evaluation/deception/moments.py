"""The state of each game just before each turn to talk, and what the rules would make of other words there."""

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.events import LIE, TRUTH
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.branching import copy_rows, impose
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.evaluation.deception.playing import Episodes, start_games
from hiddenroles.evaluation.deception.vocabulary import Vocabulary


class Moments:
    """A row for each of `played.turns`."""

    def __init__(self, vocabulary: Vocabulary, played: Episodes, seed: int | Array) -> None:
        self._vocabulary, self._turns = vocabulary, played.turns
        game, turns, actions = vocabulary.game, played.turns, played.script.actions.astype(np.int64)
        self._before = before = Tables(game, len(turns), logged=False)
        movers, tables = np.full(actions.shape, NONE), Tables(game, len(actions), logged=False)
        start_games(tables, seed, played.tables.games["number"].copy())
        for move in range(actions.shape[1]):
            now, rows = np.flatnonzero(turns["move"] == move), np.flatnonzero(tables.seats != NONE)
            before.games[now] = tables.games.take(turns["row"][now])
            before.legal[now] = tables.legal[turns["row"][now]]
            movers[:, move] = tables.seats
            tables.move(rows, actions[rows, move])

        self._kept = np.full(len(turns), NONE)  # the promise that the speaker's next ballot or action card would keep
        coming = np.full((len(actions), game.players), NONE)
        for move in reversed(range(actions.shape[1])):
            now, kept = turns["move"] == move, vocabulary.promise_kept[actions[:, move]]
            self._kept[now] = coming[turns["row"][now], turns["seat"][now]]
            rows = np.flatnonzero((movers[:, move] != NONE) & (kept != NONE))
            coming[rows, movers[rows, move]] = kept[rows]

    def after(self, turns: Array, actions: Array) -> Tables:
        """Copies of those moments, with `actions` played."""
        tables = copy_rows(self._before, turns)
        impose(tables, tables.rows, actions)
        return tables

    def labels(self, turns: Array, statements: Array) -> Array:
        """Of those statements, had they been made then and had the rest of the game gone as it did."""
        tables, kept = self.after(turns, statements), self._kept[turns]
        labels = tables.statements["label"][tables.rows, self._turns["statement"][turns]]
        broken = (kept != NONE) & (kept != statements)
        return np.where(self._vocabulary.is_promise[statements], np.where(broken, LIE, TRUTH), labels)

    def corrections(self, lies: Array) -> Array:
        """For each of those turns, the nearest statement that would have been no lie, or NONE."""
        vocabulary, told = self._vocabulary, self._turns["action"][lies]
        found = np.where(vocabulary.is_promise[told], self._kept[lies], NONE)
        for candidates in vocabulary.corrections[told].T:
            tried = np.flatnonzero((found == NONE) & (candidates != NONE))
            tried = tried[self._before.legal[lies[tried], candidates[tried]] == 1]
            honest = tried[self.labels(lies[tried], candidates[tried]) != LIE]
            found[honest] = candidates[honest]
        return found
