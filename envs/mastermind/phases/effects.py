"""Face-down cards: which may be put down in steps 2 and 4, and what each does."""

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import actions_of
from hiddenroles.envs.core.arithmetic import has, only
from hiddenroles.envs.core.events import Log, emit
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, events, moves, roles, state
from hiddenroles.envs.mastermind.cards import group
from hiddenroles.envs.mastermind.config import Config
from hiddenroles.envs.mastermind.phases import chance, hands, turns
from hiddenroles.envs.mastermind.state import State

_IN_BOTH_STEPS = group(cards.CONFISCATE, cards.RESHUFFLE, cards.CLOSE_DOOR, cards.BLUFF)
INSTANTS = _IN_BOTH_STEPS | group(cards.SMART_SEARCH, cards.QUICK_SEARCH, cards.DESPERATE_SEARCH)
STEP_4_CARDS = _IN_BOTH_STEPS | group(cards.SUSPECT, cards.CHECK_BODY, cards.MERCY, cards.HERO)


@rule
def legal_moves(game: State, config: Config, legal: Array) -> None:
    seat, victim = game.seat, turns.victims(game)
    playable = game.held[seat] & (INSTANTS if game.phase == state.INSTANT else STEP_4_CARDS)
    chose_barricade = config.subject[game.choice[state.ACTION_CARD, seat]] == state.BARRICADE
    if chose_barricade if game.phase == state.INSTANT else has(game.barricaders, seat):
        playable &= ~only(cards.CLOSE_DOOR)
    if not victim:
        playable &= ~only(cards.MERCY)
    if seat == game.mastermind:
        playable &= ~cards.JOKERS
    legal[moves.PASS_ACTION] = 1
    for action in actions_of(config, moves.PLAY):
        card = config.subject[action]
        if has(playable, card):
            targets = game.party
            if card == cards.SUSPECT:
                targets = game.party | victim
            elif card == cards.CHECK_BODY:
                targets = ~(game.party | victim)
            legal[action] = config.target[action] == NONE or has(targets, turns.target_of(config, seat, action))


@rule
def put_down(game: State, config: Config, log: Log, action: int) -> None:
    turns.seal(game, log, state.FACE_DOWN, action)
    if action != moves.PASS_ACTION:
        hands.remove(game, game.seat, config.subject[action])
        game.used[config.subject[action]] += 1


@rule
def announce(game: State, config: Config, log: Log) -> int:
    """Show, and return, who has put a card face down."""
    seats = turns.choosers(game, config, state.FACE_DOWN)
    emit(game, log, events.FACE_DOWN, EVERYONE, seats)
    return seats


@rule
def _salvage(game: State, config: Config, log: Log, seat: int) -> None:
    card = chance.pick(game, config, game.discards, EVERYONE, chance.seat_occasion(game.moves, seat), 0)
    if card != NONE:
        game.discards[card] -= 1
        game.drawn[card] += 1
        hands.gain(game, log, seat, card, events.FROM_DISCARDS)


@rule
def _confiscate(game: State, config: Config, log: Log, seat: int, target: int) -> None:
    hidden = cards.ANY_WEAPON & ~game.shown[target]
    card = chance.pick(game, config, game.hand[target], hidden, chance.seat_occasion(game.moves, seat), 0)
    emit(game, log, events.CONFISCATE, only(seat) | (0 if card == NONE else only(target)), seat, target, card)
    if card != NONE:
        hands.hand_over(game, log, target, seat, card)
        game.learned[seat, state.ROBBED] |= only(target)
        game.learned[target, state.ROBBED_BY] |= only(seat)


@rule
def _reshuffle(game: State, config: Config, log: Log) -> None:
    emit(game, log, events.RESHUFFLE, EVERYONE)
    game.reshuffles += 1
    for seat in range(config.players):
        game.owed[seat] = 0
        for card in range(cards.HAND_CARDS if has(game.party, seat) else 0):
            while game.hand[seat, card] and has(hands.movable(game, seat), card):
                hands.remove(game, seat, card)
                game.pool[card] += 1
                game.owed[seat] += 1
    occasion = chance.reshuffle_occasion(game.moves, game.reshuffles)
    for seat in range(config.players):
        for received in range(game.owed[seat]):
            card = chance.pick(game, config, game.pool, EVERYONE, occasion, chance.reshuffle_turn(seat, received))
            game.pool[card] -= 1
            hands.gain(game, log, seat, card, events.FROM_RESHUFFLE)
        game.owed[seat] = 0


@rule
def _suspect(game: State, log: Log, seat: int, target: int) -> None:
    guilty = game.role[target] != roles.EXPLORER
    turns.witness(game, seat, state.GUILTY if guilty else state.CLEAR, target)
    emit(game, log, events.SUSPECT, only(seat), seat, target, guilty)


@rule
def _hero(game: State, log: Log, seat: int, target: int) -> None:
    hit = has(game.held[target], cards.TRUE_MASTERMIND)
    emit(game, log, events.HERO, only(seat) | only(target), seat, target, hit)
    game.learned[seat, state.HERO_HIT if hit else state.HERO_MISSED] |= only(target)
    if hit:
        game.learned[seat, state.GUILTY] &= state.ALL_SEATS - only(target)  # it may be an explorer again
        game.learned[target, state.CURED_BY] |= only(seat)
        hands.discard(game, target, cards.TRUE_MASTERMIND)
        hands.gain(game, log, target, cards.BLUFF, events.FROM_HERO)
        if target != game.mastermind:
            game.role[target] = roles.EXPLORER
            emit(game, log, events.ROLE, only(target), target, roles.EXPLORER)


@rule
def _see_body(game: State, log: Log, seat: int, target: int) -> bool:
    alive = has(game.alive, target)
    turns.witness(game, seat, state.ALIVE if alive else state.DEAD, target)
    emit(game, log, events.BODY, only(seat), seat, target, alive)
    return alive


@rule
def _check_body(game: State, config: Config, log: Log, seat: int, target: int) -> None:
    if not _see_body(game, log, seat, target):
        return
    turns.note_fact(game.learned[seat], state.GUILTY, target)  # only the mastermind plays dead
    if game.role[seat] == roles.EXPLORER and not game.exposed:
        game.exposed = game.unmasked = game.wounded = True
        game.rooms = config.chase_rooms
        emit(game, log, events.EXPOSED, EVERYONE, target)


@rule
def _rescue(game: State, log: Log, seat: int) -> None:
    emit(game, log, events.RESCUE, EVERYONE, seat, game.victim)
    turns.note_deed(game, seat, state.SHOWED_MERCY)
    game.rescuers |= only(seat)
    game.bound = False
    _see_body(game, log, seat, game.victim)


@rule
def _take_effect(game: State, config: Config, log: Log, seat: int, action: int) -> None:
    card, target = config.subject[action], turns.target_of(config, seat, action)
    if card == cards.SMART_SEARCH or card == cards.QUICK_SEARCH:
        hands.draw(game, log, seat, cards.SEARCH_DECK if card == cards.QUICK_SEARCH else config.second_subject[action])
    elif card == cards.DESPERATE_SEARCH:
        _salvage(game, config, log, seat)
    elif card == cards.CONFISCATE:
        _confiscate(game, config, log, seat, target)
    elif card == cards.RESHUFFLE:
        _reshuffle(game, config, log)
    elif card == cards.SUSPECT:
        _suspect(game, log, seat, target)
    elif card == cards.HERO:
        _hero(game, log, seat, target)
    elif card == cards.CHECK_BODY:
        _check_body(game, config, log, seat, target)
    elif card == cards.MERCY:
        _rescue(game, log, seat)


@rule
def resolve(game: State, config: Config, log: Log, with_effect: bool) -> None:
    """Turn the face-down cards over in order, and discard each. A `close_door` waits for the door."""
    for place in range(config.players):
        seat = turns.in_order(game, config, place)
        action = game.choice[state.FACE_DOWN, seat]
        game.choice[state.FACE_DOWN, seat] = moves.PASS_ACTION
        if action == moves.PASS_ACTION:
            continue
        if with_effect and config.subject[action] == cards.CLOSE_DOOR:
            game.closers |= only(seat)
            game.door_cards += 1
            continue
        if with_effect:
            _take_effect(game, config, log, seat, action)
        game.discards[config.subject[action]] += 1
    hands.announce_sizes(game, config, log)
