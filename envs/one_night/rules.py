"""The order of play: the deal, the hours of the night, the laps of talk, the vote and the shots."""

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import has
from hiddenroles.envs.core.events import Log, emit
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.one_night import events, state
from hiddenroles.envs.one_night.config import Config
from hiddenroles.envs.one_night.phases import deal, night, outcome, talk, vote
from hiddenroles.envs.one_night.state import State


@rule
def _begin_lap(game: State, config: Config, log: Log) -> None:
    """The next lap of talk, or the vote if there is none."""
    game.seat = 0
    if game.lap < config.laps:
        game.phase = state.TALKING
        emit(game, log, events.LAP, EVERYONE, game.lap + 1)
    else:
        game.phase = state.VOTING
        emit(game, log, events.VOTING, EVERYONE)


@rule
def _begin_hour(game: State, config: Config, log: Log, hour: int) -> None:
    """Go on from `hour` to the first in which seats are asked, or to the day."""
    while hour != state.TALKING:
        game.phase, game.seat = hour, 0
        emit(game, log, events.HOUR, EVERYONE, hour)
        night.begin_hour(game, config, log)
        if has(config.asked_hours, hour):
            night.begin_turn(game, config, log)
            return
        hour = config.next_hour[hour]
    _begin_lap(game, config, log)


@rule
def _ask_hunter(game: State, config: Config, log: Log) -> None:
    game.phase = state.SHOOTING
    game.seat = vote.next_hunter(game, config)
    while config.ultimate and game.seat != NONE:
        vote.shoot_as_voted(game, log)
        game.seat = vote.next_hunter(game, config)
    if game.seat == NONE:
        outcome.finish(game, config, log)


@rule
def start(game: State, config: Config, log: Log) -> None:
    deal.set_up(game, config, log)
    _begin_hour(game, config, log, config.first_hour)


@rule
def legal_moves(game: State, config: Config, legal: Array) -> None:
    if game.phase < state.TALKING:
        night.legal_moves(game, config, legal)
    elif game.phase == state.TALKING:
        talk.legal_moves(game, config, legal)
    elif game.phase == state.VOTING:
        vote.legal_ballots(game, config, legal)
    else:
        vote.legal_shots(game, config, legal)


@rule
def play(game: State, config: Config, log: Log, action: int) -> None:
    last = game.seat == config.players - 1
    if game.phase < state.TALKING:
        night.play(game, config, log, action)
        emit(game, log, events.ACTED, EVERYONE, game.seat)
        if last:
            _begin_hour(game, config, log, config.next_hour[game.phase])
        else:
            game.seat += 1
            night.begin_turn(game, config, log)
    elif game.phase == state.TALKING:
        talk.play(game, config, log, action)
        game.seat += 1
        if last:
            game.lap += 1
            _begin_lap(game, config, log)
    elif game.phase == state.VOTING:
        vote.cast(game, config, log, action)
        emit(game, log, events.ACTED, EVERYONE, game.seat)
        game.seat += 1
        if last:
            talk.judge_promises(game, config, log)
            vote.count_ballots(game, config, log)
            _ask_hunter(game, config, log)
    else:
        vote.shoot(game, config, log, action)
        _ask_hunter(game, config, log)
