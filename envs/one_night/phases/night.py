"""The night: what a seat is shown in an hour, and what each kind of move does. `Config` says who has which."""

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import actions_of, allow_all
from hiddenroles.envs.core.arithmetic import has, only, seat_at
from hiddenroles.envs.core.events import Log, emit
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.jit.compiled import inlined, rule
from hiddenroles.envs.one_night import events, moves, roles, state
from hiddenroles.envs.one_night.config import Config
from hiddenroles.envs.one_night.state import State


@inlined
def _act(game: State) -> int:
    return 1 if game.phase == state.USE_HOUR else 0


@rule
def _ability(game: State, config: Config) -> int:
    """The role whose ability the seat to move has in this hour. A villager's is none."""
    dealt = int(game.dealt[game.seat])
    if not has(config.acting[game.phase], dealt):
        return roles.VILLAGER
    if game.phase != state.USE_HOUR:
        return dealt
    drawn = int(game.night_card[game.seat, 0])
    return roles.VILLAGER if drawn == NONE or drawn == roles.ZOMBIE else drawn


@inlined
def _is_lone_wolf(game: State, config: Config) -> bool:
    seat = game.seat
    return (
        game.phase == state.WOLF_HOUR and game.awake == only(seat) and has(config.groups.lone_wolves, game.dealt[seat])
    )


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
def _see(game: State, config: Config, log: Log, seat: int, place: int) -> None:
    if has(config.early_hours, game.phase):
        game.seen_dealt[seat] |= only(place)
    emit(game, log, events.LOOK, only(seat), seat, place, game.role[place])


@rule
def _see_spares(game: State, config: Config, log: Log, seat: int, spares: int) -> None:
    for spare in range(config.spares):
        if has(spares & ~game.hidden, spare):
            game.spares_seen[seat, spare] = game.role[config.players + spare]
            _see(game, config, log, seat, config.players + spare)


@rule
def _see_all_spares(game: State, config: Config, log: Log, seat: int) -> None:
    _notice_missing(game, log, seat)
    _see_spares(game, config, log, seat, EVERYONE)


@rule
def _see_own_card(game: State, config: Config, seat: int) -> None:
    game.own_card[seat] = game.role[seat]
    learn(game, seat, seat, has(config.groups.wolves, game.role[seat]))


@inlined
def _exchanged(members: int, first: int, second: int) -> int:
    return members ^ (only(first) | only(second)) if has(members, first) != has(members, second) else members


@rule
def _exchange(game: State, config: Config, first: int, second: int) -> None:
    """The seat to move exchanges two cards unseen. What it knew of each goes with it, unless it leaves the seats."""
    seat, seats = game.seat, only(config.players) - 1
    game.role[first], game.role[second] = game.role[second], game.role[first]
    game.wolves_known[seat] = _exchanged(game.wolves_known[seat], first, second) & seats
    game.others_known[seat] = _exchanged(game.others_known[seat], first, second) & seats


@rule
def _swap(game: State, config: Config, log: Log, place: int) -> None:
    seat = game.seat
    _exchange(game, config, seat, place)
    if has(config.groups.swaps_unseen, _ability(game, config)):
        emit(game, log, events.SWAP, only(seat), seat, place, NONE)
        return
    _see_own_card(game, config, seat)
    game.night_card[seat, _act(game)] = game.role[seat]
    emit(game, log, events.SWAP, only(seat), seat, place, game.role[seat])


@inlined
def _dealt_to(game: State, config: Config, group: int) -> int:
    seats = 0
    for seat in range(config.players):
        seats |= has(group, game.dealt[seat]) << seat
    return seats


@inlined
def _see_who_woke(game: State, config: Config, seat: int) -> None:
    """It takes those that woke with the wolves for wolves, and the rest for none."""
    own, others = only(seat), only(config.players) - 1 - only(seat)
    game.wolves_known[seat] = game.wolves_known[seat] & own | others & game.awake
    game.others_known[seat] = game.others_known[seat] & own | others & ~game.awake


@rule
def _wake_wolves(game: State, config: Config, log: Log) -> None:
    game.awake = _dealt_to(game, config, config.groups.wakers)
    emit(game, log, events.AWAKE, game.awake, game.awake)
    for seat in range(config.players):
        if has(game.awake, seat):
            _see_who_woke(game, config, seat)


@rule
def _wake_minions(game: State, config: Config, log: Log) -> None:
    game.watchers = _dealt_to(game, config, config.groups.sees_wolves)
    for seat in range(config.players):
        if has(game.watchers, seat):
            _see_who_woke(game, config, seat)
            emit(game, log, events.WATCH, only(seat), seat, game.awake)


@rule
def _wake_masons(game: State, config: Config, log: Log) -> None:
    game.masons = _dealt_to(game, config, config.groups.masons)
    emit(game, log, events.MASONS, game.masons, game.masons)
    for seat in range(config.players):
        if has(game.masons, seat):
            partners = game.masons ^ only(seat)
            game.wolves_known[seat] &= ~partners
            game.others_known[seat] |= partners


@rule
def _wake_insomniacs(game: State, config: Config, log: Log) -> None:
    for seat in range(config.players):
        if has(config.groups.sees_own_card, game.dealt[seat]):
            _see_own_card(game, config, seat)
            emit(game, log, events.OWN_CARD, only(seat), seat, game.role[seat])


@rule
def begin_hour(game: State, config: Config, log: Log) -> None:
    """Show seats what they see without being asked. In an hour with turns, the spares wait for the seat's turn."""
    hour = game.phase
    if hour == state.WOLF_HOUR:
        _wake_wolves(game, config, log)
    elif hour == state.MINION_HOUR:
        _wake_minions(game, config, log)
    elif hour == state.MASON_HOUR:
        _wake_masons(game, config, log)
    elif hour == state.INSOMNIAC_HOUR:
        _wake_insomniacs(game, config, log)
    if config.acting[hour] & config.roles and not has(config.asked_hours, hour):
        for seat in range(config.players):
            if has(config.acting[hour], game.dealt[seat]):
                _see_all_spares(game, config, log, seat)


@rule
def begin_turn(game: State, config: Config, log: Log) -> None:
    """Show the seat to move what it sees before it chooses."""
    groups, ability = config.groups, _ability(game, config)
    if has(groups.shown_spares, ability):
        _see_all_spares(game, config, log, game.seat)
    elif has(groups.looks_at_spare | groups.swaps_with_spare | groups.hides_spare, ability):
        _notice_missing(game, log, game.seat)


@rule
def _allow_spares(game: State, config: Config, legal: Array, kind: int) -> None:
    for action in actions_of(config, kind):
        legal[action] = not has(game.hidden, config.subject[action])


@rule
def legal_moves(game: State, config: Config, legal: Array) -> None:
    groups, ability = config.groups, _ability(game, config)
    legal[moves.PASS_ACTION] = 1
    if _is_lone_wolf(game, config) or has(groups.looks_at_spare, ability):
        _allow_spares(game, config, legal, moves.LOOK_SPARE)
    if ability == roles.VILLAGER:
        return
    if has(groups.looks_at_seat, ability):
        allow_all(config, legal, moves.LOOK)
    if has(groups.looks_at_spares, ability):
        allow_all(config, legal, moves.LOOK_SPARES)
    if has(groups.swaps_with_seat, ability):
        allow_all(config, legal, moves.SWAP)
    if has(groups.swaps_with_spare, ability):
        _allow_spares(game, config, legal, moves.SWAP_SPARE)
    if has(groups.switches, ability):
        allow_all(config, legal, moves.SWITCH)
    if has(groups.hides_spare, ability):
        _allow_spares(game, config, legal, moves.HIDE)
    if has(groups.must_act, ability):
        for action in range(moves.PASS_ACTION + 1, config.first[moves.SAY_ROLE]):
            if legal[action]:
                legal[moves.PASS_ACTION] = 0


@rule
def play(game: State, config: Config, log: Log, action: int) -> None:
    seat, kind, groups = game.seat, config.kind[action], config.groups
    if kind == moves.PASS and not (has(groups.may_decline, _ability(game, config)) or _is_lone_wolf(game, config)):
        return  # it had nothing to decline
    game.night_move[seat, _act(game)] = action
    other = seat_at(seat, config.target[action], config.players)
    spare = config.subject[action]
    if kind == moves.PASS:
        emit(game, log, events.DECLINE, only(seat), seat)
    elif kind == moves.LOOK:
        game.night_card[seat, _act(game)] = game.role[other]
        learn(game, seat, other, has(groups.wolves, game.role[other]))
        _see(game, config, log, seat, other)
    elif kind == moves.LOOK_SPARES and config.ultimate:
        _see_spares(game, config, log, seat, only(spare) | only(config.second_subject[action]))
    elif kind == moves.LOOK_SPARES:
        _see_all_spares(game, config, log, seat)
    elif kind == moves.LOOK_SPARE:
        _see_spares(game, config, log, seat, only(spare))
    elif kind == moves.SWAP:
        _swap(game, config, log, other)
    elif kind == moves.SWAP_SPARE:
        _swap(game, config, log, config.players + spare)
    elif kind == moves.SWITCH:
        second = seat_at(seat, config.second_target[action], config.players)
        _exchange(game, config, other, second)
        emit(game, log, events.SWITCH, only(seat), seat, only(other) | only(second))
    else:
        game.hidden |= only(spare)
        emit(game, log, events.HIDE, only(seat), seat, config.players + spare)
