"""Giving weight to moves, in either game."""

import math

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import has, seat_at
from hiddenroles.envs.core.structs import NONE, GameConfig
from hiddenroles.envs.engine.jit.compiled import inlined, rule

ANY = -1  # as a set of seats or cards: every bit


@inlined
def _within(members: int, member: int) -> bool:
    return member == NONE or has(members, member)


@rule
def favour(config: GameConfig, legal: Array, weights: Array, kind: int, seats: int, cards: int, weight: float) -> bool:
    """Share `weight` among the legal moves of a kind that name only these seats and cards. False if there is none."""
    found = 0
    for adding in range(2 if weight > 0 else 0):
        for action in range(config.first[kind], config.first[kind + 1]):
            if (
                legal[action]
                and _within(seats, config.target[action])
                and _within(cards, config.subject[action])
                and _within(cards, config.second_subject[action])
            ):
                if adding:
                    weights[action] += weight / found
                else:
                    found += 1
    return found > 0


@rule
def favour_by(config: GameConfig, legal: Array, weights: Array, kind: int, chances: Array, weight: float) -> None:
    """Share `weight` among the moves of a kind, by the chance of the seat that each names."""
    for action in range(config.first[kind], config.first[kind + 1]):
        if legal[action] and config.target[action] != NONE:
            weights[action] += weight * chances[config.target[action]]


@rule
def pick_seat(scores: Array, chances: Array, seats: int, players: int, softness: float, ties: float, me: int) -> float:
    """Give each of `seats` a chance that favours the best scores, and return the best score.

    `ties` below 1 breaks them at random, below 2 for the nearest seat, and else for the lowest, of which `me` is one.
    """
    best, total = -1e9, 0.0
    for seat in range(players):
        rank = 0 if ties < 1 else seat if ties < 2 else seat_at(me, seat, players)
        chances[seat] = scores[seat] - 1e-4 * rank
        if has(seats, seat) and chances[seat] > best:
            best = chances[seat]
    for seat in range(players):
        gap = (chances[seat] - best) / (softness + 1e-6)
        chances[seat] = math.exp(gap) if has(seats, seat) and gap > -20 else 0.0
        total += chances[seat]
    for seat in range(players if total else 0):
        chances[seat] /= total
    return best
