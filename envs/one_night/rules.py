"""The order of play: the deal, the hours of the night, the laps of talk, the vote and the shots."""

from hiddenroles.envs.compiled import rule
from hiddenroles.envs.log import NOBODY, Log, emit
from hiddenroles.envs.one_night import events, night, roles, state, talk, vote
from hiddenroles.envs.records import EVERYONE, NONE, Array, Record, has, only
from hiddenroles.envs.streams import DEAL, draw_below


@rule
def _deal(game: Record, config: Record, log: Log) -> None:
    places = config.players + config.spares
    for place in range(places):
        other = draw_below(game, DEAL, place + 1) if config.shuffled else place
        game.dealt[place] = game.dealt[other]
        game.dealt[other] = config.cards[place]
    for place in range(places):
        game.role[place] = game.dealt[place]
        witnesses = EVERYONE if config.deal_shown else only(place) if place < config.players else NOBODY
        emit(game, log, events.DEALT, witnesses, place, game.dealt[place])


@rule
def _take_seat(game: Record, config: Record, seat: int) -> None:
    game.own_card[seat] = game.dealt[seat]
    game.seen_dealt[seat] = EVERYONE if config.deal_shown else only(seat)
    night.learn(game, seat, seat, has(roles.WOLVES, game.dealt[seat]))
    game.ballot[seat] = game.shot[seat] = game.promise[seat] = NONE
    for act in range(state.MAX_ACTS):
        game.night_move[seat, act] = game.night_card[seat, act] = game.missing[seat, act] = NONE
    for spare in range(state.MAX_SPARES):
        game.spares_seen[seat, spare] = NONE


@rule
def _begin_lap(game: Record, config: Record, log: Log) -> None:
    """The next lap of talk, or the vote if there is none."""
    game.seat = 0
    if game.lap < config.laps:
        game.phase = state.TALKING
        emit(game, log, events.LAP, EVERYONE, game.lap + 1)
    else:
        game.phase = state.VOTING
        emit(game, log, events.VOTING, EVERYONE)


@rule
def _begin_hour(game: Record, config: Record, log: Log, earliest: int) -> None:
    """The next hour in which seats are asked, or the day if there is none."""
    for hour in range(earliest, state.TALKING):
        if night.HOUR_ROLES[hour] & config.roles:
            game.phase = hour
            emit(game, log, events.HOUR, EVERYONE, hour)
            if hour == state.WOLF_HOUR:
                night.wake_wolves(game, config, log)
            else:
                game.seat = 0
                night.begin_turn(game, config, log)
                return
    _begin_lap(game, config, log)


@rule
def _ask_hunter(game: Record, config: Record, log: Log) -> None:
    game.phase = state.SHOOTING
    game.seat = vote.next_hunter(game, config)
    if game.seat == NONE:
        vote.finish(game, config, log)


@rule
def start(game: Record, config: Record, log: Log) -> None:
    _deal(game, config, log)
    for seat in range(config.players):
        _take_seat(game, config, seat)
    _begin_hour(game, config, log, 0)


@rule
def legal_moves(game: Record, config: Record, legal: Array) -> None:
    if game.phase < state.TALKING:
        night.legal_moves(game, config, legal)
    elif game.phase == state.TALKING:
        talk.legal_moves(game, config, legal)
    elif game.phase == state.VOTING:
        vote.legal_ballots(game, config, legal)
    else:
        vote.legal_shots(game, config, legal)


@rule
def play(game: Record, config: Record, log: Log, action: int) -> None:
    last = game.seat == config.players - 1
    if game.phase < state.TALKING:
        night.play(game, config, log, action)
        emit(game, log, events.ACTED, EVERYONE, game.seat)
        if last:
            _begin_hour(game, config, log, game.phase + 1)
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
