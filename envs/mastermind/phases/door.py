"""Step 5, up to the victim's return: untying, the door, and who is left behind."""

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import allow_all
from hiddenroles.envs.core.arithmetic import has, only
from hiddenroles.envs.core.events import Log, emit
from hiddenroles.envs.core.structs import EVERYONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, events, moves, state
from hiddenroles.envs.mastermind.config import Config
from hiddenroles.envs.mastermind.phases import effects, hands, outcome, turns
from hiddenroles.envs.mastermind.state import State


@rule
def begin_move(game: State, config: Config, log: Log) -> None:
    game.laid_card = effects.announce(game, config, log)
    for seat in range(config.players):
        if has(game.laid_card, seat):
            turns.note_deed(game, seat, state.LAID_CARD)
    effects.resolve(game, config, log, True)
    turns.ask(game, log, state.UNTIE, turns.victims(game))


@rule
def legal_untying(game: State, config: Config, legal: Array) -> None:
    legal[moves.PASS_ACTION] = 1
    if game.bound and has(game.alive, game.seat):
        turns.allow_use(game, config, legal, config.freeing)


@rule
def untie(game: State, config: Config, log: Log, action: int) -> None:
    if turns.use_secretly(game, config, log, action):
        game.bound = False


@rule
def shut(game: State, config: Config, log: Log) -> None:
    game.discards[cards.CLOSE_DOOR] += game.door_cards
    game.door_cards = 0
    if game.closers:
        emit(game, log, events.CLOSERS, game.closers, game.closers)
        game.locked = game.barricaders | game.rescuers | turns.victims(game)
    for seat in range(config.players):
        if has(game.closers, seat):
            game.witnessed[seat, state.SHUT_DOOR] |= game.closers & ~only(seat)
            game.learned[seat, state.SHUT_DOOR] |= game.closers & ~only(seat)
        if has(game.locked, seat):
            turns.note_deed(game, seat, state.WAS_LOCKED_IN)
        if game.locked and has((game.laid_instant | (game.laid_card & ~game.rescuers)) & ~game.barricaders, seat):
            turns.note_deed(game, seat, state.NEAR_DOOR)
    if game.locked:
        emit(game, log, events.LOCKED, EVERYONE, game.locked)
    turns.ask(game, log, state.DOOR, game.locked)


@rule
def _can_move(game: State, seat: int) -> bool:
    return has(game.alive, seat) and not (seat == game.victim and game.bound)


@rule
def legal_breakouts(game: State, config: Config, legal: Array) -> None:
    legal[moves.PASS_ACTION] = 1
    if _can_move(game, game.seat):
        turns.allow_use(game, config, legal, config.breakers)


@rule
def break_out(game: State, config: Config, log: Log, action: int) -> None:
    if turns.use_breaker(game, config, log, action):
        game.locked = game.waiting = 0


@rule
def _leave_behind(game: State, config: Config, log: Log, seat: int) -> None:
    if seat == game.mastermind and config.monster_spares:
        emit(game, log, events.LURKS, only(seat), seat)
    elif has(game.alive, seat):
        outcome.die(game, config, log, seat, only(seat))


@rule
def abandon_locked(game: State, config: Config, log: Log) -> None:
    if game.locked:
        emit(game, log, events.LEFT_BEHIND, EVERYONE, game.locked)
        game.party &= ~game.locked
        hands.announce_sizes(game, config, log)
    for seat in range(config.players):
        if has(game.locked, seat) and seat != game.mastermind:
            _leave_behind(game, config, log, seat)
    if has(game.locked, game.mastermind):  # last, since its death ends the game
        _leave_behind(game, config, log, game.mastermind)
    if game.phase != state.OVER:
        turns.ask(game, log, state.RETURN, turns.victims(game))


@rule
def legal_returns(game: State, config: Config, legal: Array) -> None:
    if game.locked or not _can_move(game, game.seat):
        legal[moves.PASS_ACTION] = 1
        return
    allow_all(config, legal, moves.RETURN)
    if game.seat == game.mastermind:
        allow_all(config, legal, moves.LURK)


@rule
def come_back(game: State, config: Config, log: Log, action: int) -> None:
    seat = game.seat
    if config.kind[action] == moves.RETURN:
        turns.move_openly(game, config, log, action)
        turns.note_deed(game, seat, state.RETURNED)
        game.party |= only(seat)
        hands.announce_sizes(game, config, log)
        return
    turns.move_secretly(game, log, action)
    if not game.locked:  # the door has seen to it otherwise
        emit(game, log, events.LEFT_BEHIND, EVERYONE, only(seat))
        if action == moves.PASS_ACTION:
            _leave_behind(game, config, log, seat)
