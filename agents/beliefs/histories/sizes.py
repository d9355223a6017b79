"""Which face-down cards would explain the sizes of hands and decks that are announced after a step?

A change is a vector: each seat's hand, the three public decks, and the number of reshuffles.
"""

import functools

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.mastermind import cards, events, moves

Change = tuple[int, ...]
_RESHUFFLES = -1
_EFFECTS = frozenset(
    (events.GAIN, events.ROLE, events.CONFISCATE, events.RESHUFFLE, events.SUSPECT, events.HERO, events.BODY)
) | {events.EXPOSED, events.RESCUE, events.HOLDING, events.DECK_SIZES}
_MOST_PLANS = 200


def announced(numbers: Array, start: int, players: int) -> Array:
    """What has been announced, as a change since the game began, once the effects from event `start` on are over."""
    rest = numbers[start : start + 200, 0].tolist()
    past = numbers[: start + next((at for at, kind in enumerate(rest) if kind not in _EFFECTS), len(rest))]
    totals, hands, decks = (
        np.zeros(players + 4, int),
        *(past[past[:, 0] == k] for k in (events.HOLDING, events.DECK_SIZES)),
    )
    totals[hands[:, 1] % players] = hands[:, 2]
    totals[players:_RESHUFFLES] = decks[-1, 1:4] if len(decks) else 0
    totals[_RESHUFFLES] = np.count_nonzero(past[:, 0] == events.RESHUFFLE)
    return totals


@functools.lru_cache(maxsize=4096)
def change_by(game: Game, seat: int, action: int) -> Change:
    """If the card works, beside its own leaving the hand. An action of NONE changes nothing."""
    config, change = game.config, [0] * (game.players + 4)
    card = config.subject[action] if 0 <= action < len(config.kind) and config.kind[action] == moves.PLAY else NONE
    change[seat] += card in (cards.SMART_SEARCH, cards.QUICK_SEARCH, cards.DESPERATE_SEARCH, cards.CONFISCATE)
    if card in (cards.SMART_SEARCH, cards.QUICK_SEARCH):
        change[game.players + (config.second_subject[action] if card == cards.SMART_SEARCH else cards.SEARCH_DECK)] -= 1
    elif card == cards.CONFISCATE:
        change[(seat + config.target[action]) % game.players] -= 1
    elif card == cards.RESHUFFLE:
        change[_RESHUFFLES] += 1
    return tuple(map(int, change))


@functools.lru_cache(maxsize=4096)
def plans_for(choices: tuple[tuple[Change, ...], ...], total: Change) -> list[tuple[Change, ...]]:
    """Ways to take one change from each of `choices` that add up to `total`."""
    if not choices:
        return [] if any(total) else [()]
    if sum(map(abs, total)) > 2 * len(choices):
        return []
    found = [
        (first, *rest)
        for first in choices[0]
        for rest in plans_for(choices[1:], tuple(whole - part for whole, part in zip(total, first, strict=True)))
    ]
    return found[:_MOST_PLANS]
