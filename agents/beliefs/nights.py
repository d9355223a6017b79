"""Every way for a One Night game to reach dawn, and which of them each seat cannot tell apart."""

import functools
import json
from collections.abc import Iterator

import numpy as np

from hiddenroles.agents.beliefs.deals import all_deals, count_deals, dealt_tables, estimate_size
from hiddenroles.agents.policies.keys import observation_keys
from hiddenroles.agents.runner.probing import Probe
from hiddenroles.common.arrays import Array
from hiddenroles.common.progress import metered
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import OBSERVATION
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.branching import copy_rows, has_choice
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.envs.one_night import state
from hiddenroles.envs.one_night.game import OneNight

MAX_NIGHTS = 12_000_000  # every Japanese edition at 7 players has fewer, and so has Ultimate at 6
QUICK_NIGHTS = 300_000  # about two seconds' work, and enough for Ultimate's usual table
_NIGHTS_AT_ONCE = 32_768
_STAGE = "listing nights"


def _at_night(tables: Tables) -> Array:
    dark: Array = tables.games["phase"] < state.TALKING
    return dark


def _walk(game: Game, deals: Array) -> Iterator[tuple[Tables, Array]]:
    """Every night that follows `deals`: the games at dawn, and their unforced moves."""
    tables, paths = dealt_tables(game, deals, skip_forced=True), np.zeros((len(deals), 0), np.int8)
    while len(paths):
        dark = _at_night(tables)
        if not dark.all():
            yield copy_rows(tables, np.flatnonzero(~dark)), paths[~dark]
        rows, actions = np.divmod(np.flatnonzero(tables.legal * dark[:, None]), tables.legal.shape[1])
        tables, paths = copy_rows(tables, rows), np.column_stack([paths[rows], actions.astype(np.int8)])
        tables.move(tables.rows, actions)


def replay_night(
    game: Game, dealt: Array, paths: Array, probe: Probe | None = None, *, logged: bool = False, turns: int = NONE
) -> tuple[Tables, Array]:
    """Those games at dawn or after `turns`, and [night, seat] the chance that `probe` makes that seat's moves."""
    tables = dealt_tables(game, dealt, logged=logged)
    chances, made = np.ones((len(dealt), game.players)), np.zeros(len(dealt), int)
    # Who is asked is public, so all rows keep in step.
    while _at_night(tables)[0] and tables.games[0].moves != turns:
        actions, rows = tables.legal.argmax(axis=1), np.flatnonzero(has_choice(tables))
        actions[rows] = paths[rows, made[rows]]
        made[rows] += 1
        if probe and len(rows):
            chances[rows, tables.seats[0]] *= probe.probabilities(tables, rows)[np.arange(len(rows)), actions[rows]]
        tables.move(tables.rows, actions)
    return tables, chances


class Nights:
    """A seat's infoset is what it knows at dawn."""

    def __init__(self, game: Game) -> None:
        self.game = game
        free = OneNight(game.options | {"talk": "free"})  # no statement is forced, so skipping those stops at dawn
        blocks = np.array_split(all_deals(game), min(count_deals(game), int(count_nights(game)) // _NIGHTS_AT_ONCE + 1))
        parts = (part for block in metered(blocks, _STAGE) for part in _walk(free, block))
        self._infosets: list[dict[int, int]] = [{} for _ in game.agents]  # [seat] by the key of the observation
        self._stories: dict[tuple[int, int], list[list[Event]]] = {}  # by seat and turns taken, then infoset
        places, kept = game.players + int(game.config.spares), []
        for tables, paths in parts:
            dealt, cards = (tables.games[field][:, :places].copy() for field in ("dealt", "role"))
            kept.append((dealt, cards, self._learn_infosets(tables), paths))
        *columns, all_paths = zip(*kept, strict=True)
        self.dealt, self.cards, self.infosets = map(np.concatenate, columns)  # [night, place or seat]
        longest = max(paths.shape[1] for paths in all_paths)
        self.paths = np.concatenate([np.pad(paths, ((0, 0), (0, longest - paths.shape[1]))) for paths in all_paths])
        self.most_infosets = max(map(len, self._infosets))

    def _keys(self, tables: Tables, seat: int) -> Array:
        return observation_keys(tables.features(tables.rows, np.full(len(tables.rows), seat), OBSERVATION))

    def _learn_infosets(self, tables: Tables) -> Array:
        infosets = np.empty((len(tables.rows), self.game.players), np.int32)
        for seat, known in enumerate(self._infosets):
            distinct, which = np.unique(self._keys(tables, seat), return_inverse=True)
            infosets[:, seat] = np.array([known.setdefault(key, len(known)) for key in distinct.tolist()])[which]
        # Half the memory, unless house roles see so much that the numbers would not fit.
        return infosets.astype(np.int16) if infosets.max() <= np.iinfo(np.int16).max else infosets

    def infosets_of(self, tables: Tables) -> Array:
        """[row, seat] for games at dawn."""
        found = [[known[key] for key in self._keys(tables, seat).tolist()] for seat, known in enumerate(self._infosets)]
        return np.array(found).T.copy()

    def examples(self, seat: int, among: Array | slice = slice(None)) -> tuple[Array, Array]:
        """The seat's infosets that occur in the nights `among`, and one of those nights for each."""
        example = np.full(self.most_infosets, NONE)
        example[self.infosets[among, seat]] = np.arange(len(self.cards))[among]
        infosets = np.flatnonzero(example != NONE)
        return infosets, example[infosets]

    def replay(
        self, nights: Array, probe: Probe | None = None, *, logged: bool = False, turns: int = NONE
    ) -> tuple[Tables, Array]:
        return replay_night(self.game, self.dealt[nights], self.paths[nights], probe, logged=logged, turns=turns)

    def matching(self, seat: int, events: list[Event], turns: int) -> Array:
        """The nights in which the seat would have had these events, after `turns` of the night. Any fits the public."""
        if seat == NONE:
            return np.arange(len(self.cards))
        if (seat, turns) not in self._stories:
            tables, _ = self.replay(self.examples(seat)[1], logged=True, turns=turns)
            self._stories[seat, turns] = [tables.view(row, self.game.agents[seat])[1:] for row in tables.rows.tolist()]
        by_day = any(event["kind"] in ("lap", "voting") for event in events)
        fits = np.array([story == events[: len(story) if by_day else None] for story in self._stories[seat, turns]])
        return np.flatnonzero(fits[self.infosets[:, seat]])


@functools.lru_cache(maxsize=8)
def count_nights(game: Game) -> float:
    """An estimate."""
    return estimate_size(game).nights


@functools.lru_cache(maxsize=2)
def _cached(options: str) -> Nights:
    return Nights(OneNight(json.loads(options)))


def nights_of(game: Game) -> Nights:
    return _cached(json.dumps(game.options))
