"""The mastermind and one other seat: the convert's coup, or the duel."""

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import allow_all
from hiddenroles.envs.core.arithmetic import count, has, only
from hiddenroles.envs.core.events import Log, emit
from hiddenroles.envs.core.random_streams import CHANCE, draw_below
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, events, moves, roles, state
from hiddenroles.envs.mastermind.config import Config
from hiddenroles.envs.mastermind.phases import hands, outcome, turns
from hiddenroles.envs.mastermind.state import State


@rule
def strength(game: State, config: Config, seat: int) -> int:
    """The best attack plus the best defence, from two different cards."""
    arms, best = hands.usable(game, seat, cards.ANY_WEAPON), 0
    for weapon in range(cards.HAND_CARDS):
        if has(arms, weapon):
            best = max(best, max(config.attack[weapon], config.defence[weapon]))
            for armour in range(cards.HAND_CARDS):
                if has(arms, armour) and (armour != weapon or game.hand[seat, weapon] > 1):
                    best = max(best, config.attack[weapon] + config.defence[armour])
    return best


@rule
def begin(game: State, config: Config, log: Log) -> None:
    for seat in range(config.players):
        if has(game.alive, seat) and seat != game.mastermind:
            game.rival = seat
    game.unmasked = True
    game.seen_dead = (only(config.players) - 1) & ~game.alive
    emit(game, log, events.SHOWDOWN, EVERYONE, game.mastermind, game.rival)
    if game.role[game.rival] == roles.CONVERT:
        game.alive = only(game.rival)
        outcome.finish(game, config, log, state.USURPED)
        return
    for seat in (game.rival, game.mastermind):
        for card in range(cards.HAND_CARDS):
            for _ in range(game.hand[seat, card] if has(hands.usable(game, seat, cards.ANY_WEAPON), card) else 0):
                emit(game, log, events.ARMED, EVERYONE, seat, card)
    turns.ask(game, log, state.BACK, game.seen_dead)


@rule
def legal_backing(game: State, config: Config, legal: Array) -> None:
    allow_all(config, legal, moves.BACK)
    legal[config.first[moves.BACK] + moves.BACK_EXPLORER] = game.role[game.seat] != roles.CONVERT


@rule
def _refill(game: State, config: Config, log: Log) -> None:
    for card in range(cards.FIRST_WEAPON, cards.BLUFF):
        for seat in range(config.players):
            if has(game.held[seat], card) and not has(game.alive, seat):
                hands.discard(game, seat, card)
                emit(game, log, events.DROP, only(seat), seat, card)
        if game.discards[card]:
            game.discards[card] = 0
            hands.shuffle_in(game, CHANCE, cards.WEAPON_DECK, card)


@rule
def _arm(game: State, config: Config, log: Log, seat: int) -> int:
    if not game.deck_size[cards.WEAPON_DECK]:
        _refill(game, config, log)
    card = hands.draw(game, log, seat, cards.WEAPON_DECK)
    if card != NONE:
        emit(game, log, events.ARMED, EVERYONE, seat, card)
    return card


@rule
def _beats(config: Config, card: int, other: int) -> bool:
    """A card with any attack counts as an attack."""
    return bool(config.attack[card] > (config.attack[other] if config.attack[other] else config.defence[other]))


@rule
def _explorer_wins_tie(game: State, config: Config, log: Log) -> bool:
    while True:
        own = _arm(game, config, log, game.rival)
        other = _arm(game, config, log, game.mastermind)
        if other == NONE:
            emit(game, log, events.COIN, EVERYONE)
            return draw_below(game, CHANCE, 2) == 0
        if _beats(config, own, other) or _beats(config, other, own):
            return _beats(config, own, other)


@rule
def duel(game: State, config: Config, log: Log) -> None:
    turns.unseal(game, config, log, state.BACKING, state.BACK)
    for _ in range(count(turns.chose(game, config, state.BACKING, moves.BACK_EXPLORER))):
        _arm(game, config, log, game.rival)
    for _ in range(max(1, count(turns.chose(game, config, state.BACKING, moves.BACK_MASTERMIND)))):
        _arm(game, config, log, game.mastermind)
    own, other = strength(game, config, game.rival), strength(game, config, game.mastermind)
    emit(game, log, events.DUEL, EVERYONE, own, other)
    won = _explorer_wins_tie(game, config, log) if own == other else own > other
    game.alive = only(game.rival if won else game.mastermind)
    outcome.finish(game, config, log, state.DUEL_EXPLORER if won else state.DUEL_MASTERMIND)
