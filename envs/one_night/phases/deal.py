"""Set-up."""

from hiddenroles.envs.core.arithmetic import has, only
from hiddenroles.envs.core.events import NO_WITNESSES, Log, emit
from hiddenroles.envs.core.random_streams import DEAL, draw_below
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.one_night import events, state
from hiddenroles.envs.one_night.config import Config
from hiddenroles.envs.one_night.phases import night
from hiddenroles.envs.one_night.state import State


@rule
def _deal_cards(game: State, config: Config, log: Log) -> None:
    places = config.players + config.spares
    for place in range(places):
        other = draw_below(game, DEAL, place + 1) if config.shuffled else place
        game.dealt[place] = game.dealt[other]
        game.dealt[other] = config.cards[place]
    for place in range(places):
        game.role[place] = game.dealt[place]
        witnesses = EVERYONE if config.deal_shown else only(place) if place < config.players else NO_WITNESSES
        emit(game, log, events.DEALT, witnesses, place, game.dealt[place])


@rule
def _take_seat(game: State, config: Config, seat: int) -> None:
    game.own_card[seat] = game.dealt[seat]
    game.seen_dealt[seat] = EVERYONE if config.deal_shown else only(seat)
    night.learn(game, seat, seat, has(config.groups.wolves, game.dealt[seat]))
    game.ballot[seat] = game.shot[seat] = game.promise[seat] = NONE
    for act in range(state.MAX_ACTS):
        game.night_move[seat, act] = game.night_card[seat, act] = game.missing[seat, act] = NONE
    for spare in range(state.MAX_SPARES):
        game.spares_seen[seat, spare] = NONE


@rule
def set_up(game: State, config: Config, log: Log) -> None:
    _deal_cards(game, config, log)
    for seat in range(config.players):
        _take_seat(game, config, seat)
