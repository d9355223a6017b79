"""Every deal of a One Night game, and how many ways there are to play them."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.envs.one_night import moves, state

_PROBES = 2048


def _deck(game: Game) -> Array:
    cards: Array = game.config.cards[: game.players + game.config.spares]
    return cards


def count_deals(game: Game) -> int:
    if not game.config.shuffled:
        return 1
    copies = Counter(_deck(game).tolist()).values()
    return math.factorial(sum(copies)) // math.prod(map(math.factorial, copies))


def all_deals(game: Game) -> Array:
    """[deal, place] the distinct orders of the deck, which are equally likely."""
    if not game.config.shuffled:
        return _deck(game)[None].copy()
    roles, copies = np.unique(_deck(game), return_counts=True)
    deals, left = np.zeros((1, 0), np.int8), copies[None]
    for _ in range(copies.sum()):
        rows, chosen = np.nonzero(left)
        deals = np.column_stack([deals[rows], roles[chosen]])
        left = left[rows] - np.eye(len(roles), dtype=int)[chosen]
    return deals


def dealt_tables(game: Game, deals: Array, *, logged: bool = False, skip_forced: bool = False) -> Tables:
    """A game at its first move for each of `deals`."""
    tables = Tables(game, len(deals), logged=logged, skip_forced=skip_forced)
    configs = game.configs.copy()
    configs["shuffled"] = False
    cards = configs["cards"][0, : deals.shape[1]]
    for row, deal in enumerate(deals):
        cards[:] = deal
        tables.deal(tables.rows[row : row + 1], 0, tables.rows[:1], configs)
    tables.move(tables.rows, np.full(len(deals), NONE))
    return tables


def talk_actions(game: Game) -> Array:
    """All that can be said in a turn, beginning with `pass`."""
    return np.flatnonzero(np.isin(game.config.kind[: len(game.action_names)], list(moves.ALL_TALK_KINDS)))


def random_legal(legal: Array, generator: np.random.Generator) -> Array:
    actions: Array = ((1 + generator.random(legal.shape, np.float32)) * legal).argmax(axis=1)
    return actions


class Size(NamedTuple):
    nights: float  # ways to deal and play the night
    silent_games: float  # ways to play a whole game in which every seat passes its turns to talk
    talks: float  # ways for the talk to go


def estimate_size(game: Game) -> Size:
    """Knuth's estimate: the mean, over random games, of the product of the numbers of legal moves."""
    tables, generator = Tables(game, _PROBES, logged=False), np.random.default_rng(0)
    tables.start(tables.rows, 0, tables.rows)
    nights, whole = np.ones(_PROBES), np.ones(_PROBES)
    while len(rows := np.flatnonzero(tables.seats != NONE)):
        legal, phase = tables.legal[rows], tables.games["phase"][rows]
        legal[phase == state.TALKING, 1:] = 0
        whole[rows] *= legal.sum(axis=1)
        nights[rows] *= np.where(phase < state.TALKING, legal.sum(axis=1), 1)
        tables.move(rows, random_legal(legal, generator))
    deals = count_deals(game)
    return Size(deals * nights.mean(), deals * whole.mean(), float(len(talk_actions(game))) ** game.max_statements)
