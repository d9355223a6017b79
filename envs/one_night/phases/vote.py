"""The vote and the hunters' shots."""

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import actions_of
from hiddenroles.envs.core.arithmetic import has, only, seat_at
from hiddenroles.envs.core.events import Log, emit
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.one_night import events, moves, roles
from hiddenroles.envs.one_night.config import Config
from hiddenroles.envs.one_night.state import State


@rule
def legal_ballots(game: State, config: Config, legal: Array) -> None:
    bound_to = game.promise[game.seat] if config.honest else NONE
    for action in actions_of(config, moves.VOTE):
        legal[action] = bound_to == NONE or bound_to == seat_at(game.seat, config.target[action], config.players)


@rule
def cast(game: State, config: Config, log: Log, action: int) -> None:
    target = seat_at(game.seat, config.target[action], config.players)
    game.ballot[game.seat] = target
    emit(game, log, events.BALLOT, only(game.seat), game.seat, target)


@rule
def _execute(game: State, log: Log, seat: int) -> None:
    game.executed |= only(seat)
    emit(game, log, events.EXECUTED, EVERYONE, seat, game.role[seat])


@rule
def _votes_for(game: State, config: Config, seat: int) -> int:
    votes = 0
    for voter in range(config.players):
        if game.ballot[voter] == seat:
            votes += 1
    return votes


@rule
def count_ballots(game: State, config: Config, log: Log) -> None:
    most = 0
    for seat in range(config.players):
        emit(game, log, events.VOTE, EVERYONE, seat, game.ballot[seat])
        most = max(most, _votes_for(game, config, seat))
    if most == 1:
        emit(game, log, events.NO_EXECUTION, EVERYONE)
        return
    for seat in range(config.players):
        if _votes_for(game, config, seat) == most:
            _execute(game, log, seat)


@rule
def next_hunter(game: State, config: Config) -> int:
    for seat in range(config.players):
        if has(game.executed & ~game.asked, seat) and game.role[seat] == roles.HUNTER:
            return seat
    return NONE


@rule
def legal_shots(game: State, config: Config, legal: Array) -> None:
    legal[moves.PASS_ACTION] = 1
    for action in actions_of(config, moves.SHOOT):
        legal[action] = not has(game.executed, seat_at(game.seat, config.target[action], config.players))


@rule
def _take_along(game: State, log: Log, target: int) -> None:
    game.shot[game.seat] = target
    emit(game, log, events.SHOOT, EVERYONE, game.seat, target)
    _execute(game, log, target)


@rule
def shoot(game: State, config: Config, log: Log, action: int) -> None:
    game.asked |= only(game.seat)
    if action == moves.PASS_ACTION:
        emit(game, log, events.HOLD_FIRE, EVERYONE, game.seat)
    else:
        _take_along(game, log, seat_at(game.seat, config.target[action], config.players))


@rule
def shoot_as_voted(game: State, log: Log) -> None:
    """Ultimate's hunter has no further choice."""
    game.asked |= only(game.seat)
    if not has(game.executed, game.ballot[game.seat]):
        _take_along(game, log, game.ballot[game.seat])
