"""The night: who acts in which hour, and what each ability does."""

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import actions_of, allow_all
from hiddenroles.envs.core.arithmetic import has, only, seat_at
from hiddenroles.envs.core.events import Log, emit
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import inlined, rule
from hiddenroles.envs.one_night import events, moves, roles, state
from hiddenroles.envs.one_night.config import Config
from hiddenroles.envs.one_night.roles import group
from hiddenroles.envs.one_night.state import State

# [hour] the dealt roles that act in it. The hour is held if the deck has one of them.
HOUR_ROLES = (
    group(roles.GJ_HUNTER),
    group(roles.SEER, roles.WITCH),
    roles.WAKERS,
    group(roles.TENGU),
    group(roles.ZOMBIE),
    group(roles.ZOMBIE),
    group(roles.THIEF),
    group(roles.NURARIHYON),
    group(roles.VAMPIRE),
)


@inlined
def _act(game: State) -> int:
    return 1 if game.phase == state.USE_HOUR else 0


@rule
def _ability(game: State) -> int:
    """The role whose ability the seat to move has in this hour. A villager's is none."""
    dealt = int(game.dealt[game.seat])
    if not has(HOUR_ROLES[game.phase], dealt):
        return roles.VILLAGER
    if game.phase != state.USE_HOUR:
        return dealt
    drawn = int(game.night_card[game.seat, 0])
    return roles.VILLAGER if drawn == NONE or drawn == roles.ZOMBIE else drawn


@rule
def learn(game: State, seat: int, other: int, is_wolf: bool) -> None:
    """Replace `seat`'s information about whether `other` holds a wolf."""
    if is_wolf:
        game.wolves_known[seat] |= only(other)
        game.others_known[seat] &= ~only(other)
    else:
        game.others_known[seat] |= only(other)
        game.wolves_known[seat] &= ~only(other)


@rule
def _notice_missing(game: State, log: Log, seat: int) -> None:
    game.missing[seat, _act(game)] = game.hidden
    if game.hidden:
        emit(game, log, events.MISSING, only(seat), seat, game.hidden)


@rule
def _see(game: State, log: Log, seat: int, place: int) -> None:
    if game.phase < state.DRAW_HOUR:  # no card can have moved yet
        game.seen_dealt[seat] |= only(place)
    emit(game, log, events.LOOK, only(seat), seat, place, game.role[place])


@rule
def _see_spares(game: State, config: Config, log: Log, seat: int) -> None:
    _notice_missing(game, log, seat)
    for spare in range(config.spares):
        if not has(game.hidden, spare):
            game.spares_seen[seat, spare] = game.role[config.players + spare]
            _see(game, log, seat, config.players + spare)


@rule
def _swap(game: State, config: Config, log: Log, place: int) -> None:
    seat = game.seat
    received = game.role[place]
    game.role[place] = game.role[seat]
    game.role[seat] = received
    if place < config.players:  # it does not look at the card that it gives away
        learn(game, seat, place, has(roles.WOLVES, game.own_card[seat]))
    learn(game, seat, seat, has(roles.WOLVES, received))
    game.own_card[seat] = received
    game.night_card[seat, _act(game)] = received
    emit(game, log, events.SWAP, only(seat), seat, place, received)


@rule
def wake_wolves(game: State, config: Config, log: Log) -> None:
    for seat in range(config.players):
        if has(roles.WAKERS, game.dealt[seat]):
            game.awake |= only(seat)
    emit(game, log, events.AWAKE, game.awake, game.awake)
    for seat in range(config.players):
        if has(game.awake, seat):
            for other in range(config.players):
                if other != seat:
                    learn(game, seat, other, has(game.awake, other))
        if game.dealt[seat] == roles.GREAT_WOLF:
            _see_spares(game, config, log, seat)


@rule
def begin_turn(game: State, config: Config, log: Log) -> None:
    """Show the seat to move what it sees before it chooses."""
    ability = _ability(game)
    if ability == roles.GREAT_WOLF:  # drawn by a zombie
        _see_spares(game, config, log, game.seat)
    elif has(roles.SWAPS_WITH_SPARE | roles.HIDES_SPARE, ability):
        _notice_missing(game, log, game.seat)


@rule
def legal_moves(game: State, config: Config, legal: Array) -> None:
    ability = _ability(game)
    spare_left = game.hidden != only(config.spares) - 1
    legal[moves.PASS_ACTION] = not (spare_left and has(roles.MUST_ACT, ability))
    if has(roles.LOOKS_AT_SEAT, ability):
        allow_all(config, legal, moves.LOOK)
    if has(roles.LOOKS_AT_SPARES, ability):
        allow_all(config, legal, moves.LOOK_SPARES)
    if has(roles.SWAPS_WITH_SEAT, ability):
        allow_all(config, legal, moves.SWAP)
    if has(roles.SWAPS_WITH_SPARE | roles.HIDES_SPARE, ability):
        for action in actions_of(config, moves.HIDE if has(roles.HIDES_SPARE, ability) else moves.SWAP_SPARE):
            legal[action] = not has(game.hidden, config.subject[action])


@rule
def play(game: State, config: Config, log: Log, action: int) -> None:
    seat, kind = game.seat, config.kind[action]
    if kind == moves.PASS and not has(roles.MAY_DECLINE, _ability(game)):
        return  # it had nothing to decline
    game.night_move[seat, _act(game)] = action
    other = seat_at(seat, config.target[action], config.players)
    spare = config.subject[action]
    if kind == moves.PASS:
        emit(game, log, events.DECLINE, only(seat), seat)
    elif kind == moves.LOOK:
        game.night_card[seat, _act(game)] = game.role[other]
        learn(game, seat, other, has(roles.WOLVES, game.role[other]))
        _see(game, log, seat, other)
    elif kind == moves.LOOK_SPARES:
        _see_spares(game, config, log, seat)
    elif kind == moves.SWAP:
        _swap(game, config, log, other)
    elif kind == moves.SWAP_SPARE:
        _swap(game, config, log, config.players + spare)
    else:
        game.hidden |= only(spare)
        emit(game, log, events.HIDE, only(seat), seat, config.players + spare)
