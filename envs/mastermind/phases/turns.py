"""Asking seats in order, and the kinds of move that several steps share."""

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import actions_of
from hiddenroles.envs.core.arithmetic import has, only, seat_at
from hiddenroles.envs.core.events import Log, emit
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.jit.compiled import inlined, rule
from hiddenroles.envs.mastermind import cards, events, moves, state
from hiddenroles.envs.mastermind.config import Config
from hiddenroles.envs.mastermind.phases import hands
from hiddenroles.envs.mastermind.state import State


@inlined
def in_order(game: State, config: Config, place: int) -> int:
    """The seat that comes `place`th, counting from the round's leader."""
    return seat_at(game.leader, place, config.players)


@inlined
def target_of(config: Config, seat: int, action: int) -> int:
    return seat_at(seat, config.target[action], config.players)


@inlined
def victims(game: State) -> int:
    """This round's victim, as a set."""
    return 0 if game.victim == NONE else only(game.victim)


@rule
def ask(game: State, log: Log, phase: int, seats: int) -> None:
    """Begin a phase. `seats` must follow from public facts. With none, the phase is over at once."""
    game.phase = phase
    game.waiting = seats
    if seats:
        emit(game, log, events.PHASE, EVERYONE, phase)


@rule
def next_seat(game: State, config: Config) -> int:
    """The first waiting seat in order. At the door, the victim comes last."""
    first = game.waiting & ~victims(game) if game.phase == state.DOOR else game.waiting
    for place in range(config.players):
        if has(first, in_order(game, config, place)):
            return in_order(game, config, place)
    return game.victim


@rule
def allow_cards(config: Config, legal: Array, kind: int, group: int) -> None:
    for action in actions_of(config, kind):
        legal[action] = has(group, config.subject[action])


@rule
def allow_seats(game: State, config: Config, legal: Array, kind: int, seats: int) -> None:
    for action in actions_of(config, kind):
        legal[action] = has(seats, target_of(config, game.seat, action))


@rule
def allow_use(game: State, config: Config, legal: Array, group: int) -> None:
    legal[moves.PASS_ACTION] = 1
    allow_cards(config, legal, moves.USE, hands.usable(game, game.seat, group))


@rule
def move_openly(game: State, config: Config, log: Log, action: int) -> None:
    emit(game, log, events.MOVE, EVERYONE, game.seat, action, game.phase)
    kind = config.kind[action]
    if game.seat == game.mastermind and (kind == moves.USE or kind == moves.OFFER):
        game.unmasked |= has(cards.JOKERS, config.subject[action])  # nobody else could


@rule
def move_secretly(game: State, log: Log, action: int) -> None:
    emit(game, log, events.SECRET_MOVE, only(game.seat), game.seat, action, game.phase)
    emit(game, log, events.ACTED, EVERYONE, game.seat)


@rule
def use_openly(game: State, config: Config, log: Log, action: int) -> bool:
    """A `use CARD` or a `pass`. Returns whether a card was used."""
    move_openly(game, config, log, action)
    if action == moves.PASS_ACTION:
        return False
    hands.spend(game, game.seat, config.subject[action])
    hands.announce_sizes(game, config, log)
    return True


@rule
def use_breaker(game: State, config: Config, log: Log, action: int) -> bool:
    broke = use_openly(game, config, log, action)
    if broke:
        note_deed(game, game.seat, state.BROKE_THROUGH)
    return broke


@rule
def use_secretly(game: State, config: Config, log: Log, action: int) -> bool:
    move_secretly(game, log, action)
    if action != moves.PASS_ACTION:
        hands.spend(game, game.seat, config.subject[action])
    return action != moves.PASS_ACTION


@rule
def seal(game: State, log: Log, choice: int, action: int) -> None:
    game.choice[choice, game.seat] = action
    move_secretly(game, log, action)


@rule
def unseal(game: State, config: Config, log: Log, choice: int, phase: int) -> None:
    for place in range(config.players):
        seat = in_order(game, config, place)
        if game.choice[choice, seat]:
            emit(game, log, events.UNSEALED, EVERYONE, seat, game.choice[choice, seat], phase)


@rule
def chose(game: State, config: Config, choice: int, subject: int) -> int:
    """The set of seats that made that choice."""
    seats = 0
    for seat in range(config.players):
        if config.subject[game.choice[choice, seat]] == subject:
            seats |= only(seat)
    return seats


@rule
def choosers(game: State, config: Config, choice: int) -> int:
    """The set of seats that did not pass."""
    seats = 0
    for seat in range(config.players):
        if game.choice[choice, seat]:
            seats |= only(seat)
    return seats


@inlined
def note_deed(game: State, seat: int, deed: int) -> None:
    game.deeds[seat, deed] += game.deeds[seat, deed] < state.MAX_TALLY


@rule
def note_fact(facts: Array, fact: int, seat: int) -> None:
    """Add to one seat's claims or findings. Guilty and clear replace each other, as do dead and alive."""
    facts[fact] |= only(seat)
    if fact < state.SHUT_DOOR:
        facts[fact ^ 1] &= state.ALL_SEATS - only(seat)


@rule
def witness(game: State, seat: int, fact: int, other: int) -> None:
    """`seat` has seen something about `other` that it could truthfully report."""
    game.witnessed[seat, fact] |= only(other)
    note_fact(game.learned[seat], fact, other)
