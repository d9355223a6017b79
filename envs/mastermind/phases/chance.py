"""Luck during play: cards picked at random, and obstacles. Both can be staged, to replay a game that fits a view."""

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import has
from hiddenroles.envs.core.random_streams import CHANCE, draw_below, uniform
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import inlined, rule
from hiddenroles.envs.mastermind import cards
from hiddenroles.envs.mastermind.config import Config
from hiddenroles.envs.mastermind.state import SEATS, State

_OCCASIONS = 2 * SEATS  # in one move: one for each seat, and a reshuffle by each
_LARGEST_HAND = 512


@inlined
def seat_occasion(move: int, seat: int) -> int:
    """Numbers the picks that one seat makes or suffers during a move."""
    return move * _OCCASIONS + seat


@inlined
def reshuffle_occasion(move: int, reshuffles: int) -> int:
    return move * _OCCASIONS + SEATS + reshuffles % SEATS


@inlined
def reshuffle_turn(seat: int, received: int) -> int:
    return seat * _LARGEST_HAND + received


@rule
def _at_random(game: State, copies: Array, among: int) -> int:
    total = 0
    for card in range(cards.HAND_CARDS):
        total += int(copies[card]) * has(among, card)
    skip = draw_below(game, CHANCE, total)
    for card in range(cards.HAND_CARDS):
        skip -= int(copies[card]) * has(among, card)
        if skip < 0:
            return card
    return NONE


@rule
def _staged_later(config: Config, occasion: int, turn: int, card: int) -> int:
    later = 0
    for staged in config.staged_pick[: config.staged_picks]:
        later += staged.occasion == occasion and staged.turn > turn and staged.card == card
    return later


@rule
def _as_staged(config: Config, copies: Array, among: int, occasion: int, turn: int, drawn: int) -> int:
    """The staged card if it is there to be had. Otherwise, one that no later turn needs, starting from `drawn`."""
    for staged in config.staged_pick[: config.staged_picks]:
        if staged.occasion == occasion and staged.turn == turn and copies[staged.card] and has(among, staged.card):
            return int(staged.card)
    for step in range(cards.HAND_CARDS):
        card = (drawn + step) % cards.HAND_CARDS
        if copies[card] and has(among, card) and copies[card] > _staged_later(config, occasion, turn, card):
            return card
    return drawn


@rule
def pick(game: State, config: Config, copies: Array, among: int, occasion: int, turn: int) -> int:
    """One of the cards counted in `copies` that is in the group `among`, at random, or NONE.

    The picks of one `occasion` take from the same cards, in the order of their `turn`.
    """
    card = _at_random(game, copies, among)
    return _as_staged(config, copies, among, occasion, turn, card) if config.staged_picks else card


@rule
def meets_obstacle(game: State, config: Config) -> bool:
    if config.staged_obstacles != NONE:
        return has(config.staged_obstacles, game.round_number)
    # Each round has its own die, so that games on one deal meet the same obstacles however they are played.
    return uniform(game.key, CHANCE, 2**32 + game.round_number) < config.obstacle_chance
