"""One seat is the spy. Each seat may claim a role, and then all vote in turn. The spy loses if most votes name it."""

from typing import Annotated

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import allow_all
from hiddenroles.envs.core.arithmetic import offset_of, only, seat_at
from hiddenroles.envs.core.events import LIE, TRUTH, EventKinds, Log, as_agent, emit, note_statement, one_of
from hiddenroles.envs.core.feature_writer import FeatureWriter, secret, show
from hiddenroles.envs.core.layout import Seen, Span, declare
from hiddenroles.envs.core.random_streams import DEAL, draw_below
from hiddenroles.envs.core.structs import EVERYONE, MAX_SEATS, NONE, GameConfig, GameState, Struct
from hiddenroles.envs.engine.jit.compiled import rule

ROLES, PHASES, ENDINGS = ("citizen", "spy"), ("talk", "vote", "over"), ("caught", "escaped")
CITIZEN, SPY = range(len(ROLES))
TALKING, VOTING, OVER = range(len(PHASES))
CAUGHT, ESCAPED = range(len(ENDINGS))
PASS, SAY_ROLE, VOTE = range(3)  # the kinds of move

EVENTS = EventKinds()  # it begins with `say`
DEALT = EVENTS.add("dealt", agent=as_agent, role=one_of(ROLES))
PASSED = EVENTS.add("pass", agent=as_agent)
VOTED = EVENTS.add("vote", agent=as_agent, target=as_agent)
ENDED = EVENTS.add("end", ending=one_of(ENDINGS))
SAID = EVENTS.say


class State(GameState):
    spy: int
    claim: Annotated[Array, np.int8, MAX_SEATS]  # [seat] 1 + the role that it claimed, or 0
    votes: Annotated[Array, np.int8, MAX_SEATS]  # [seat] against it


class Blocks(Struct):
    role: Span = declare("seat role", Seen.OWN, "each seat's role")
    claim: Span = declare("seat claim", Seen.ALWAYS, "what each seat has claimed")
    votes: Span = declare("seat", Seen.ALWAYS, "votes against each seat", high=MAX_SEATS)


class Config(GameConfig):
    at: Blocks
    staged_spy: int  # its seat in a staged deal, or NONE


@rule
def start(game: State, config: Config, log: Log) -> None:
    game.spy = draw_below(game, DEAL, config.players) if config.staged_spy == NONE else config.staged_spy
    game.dealt[game.spy] = game.role[game.spy] = SPY
    for seat in range(config.players):
        emit(game, log, DEALT, only(seat), seat, game.role[seat])  # only that seat witnesses it


@rule
def legal_moves(game: State, config: Config, legal: Array) -> None:
    if game.phase == TALKING:
        allow_all(config, legal, PASS)
        allow_all(config, legal, SAY_ROLE)
    else:
        allow_all(config, legal, VOTE)


@rule
def _finish(game: State, config: Config, log: Log) -> None:
    caught = 2 * game.votes[game.spy] > config.players
    game.seat, game.ending = NONE, CAUGHT if caught else ESCAPED
    for seat in range(config.players):
        game.reward[seat] = 1 if caught != (seat == game.spy) else -1
    emit(game, log, ENDED, EVERYONE, game.ending)


@rule
def play(game: State, config: Config, log: Log, action: int) -> None:
    seat, kind = game.seat, config.kind[action]
    if kind == PASS:
        emit(game, log, PASSED, EVERYONE, seat)
    elif kind == SAY_ROLE:
        game.claim[seat] = 1 + config.subject[action]
        note_statement(game, log, action, TRUTH if config.subject[action] == game.role[seat] else LIE)
        emit(game, log, SAID, EVERYONE, seat, action)
    else:
        target = seat_at(seat, config.target[action], config.players)
        game.votes[target] += 1
        emit(game, log, VOTED, EVERYONE, seat, target)
    game.seat = seat_at(seat, 1, config.players)
    if game.seat == 0:
        game.phase += 1
    if game.phase == OVER:
        _finish(game, config, log)


@rule
def write_features(game: State, config: Config, observer: int, writer: FeatureWriter) -> None:
    for seat in range(config.players):
        row = offset_of(observer, seat, config.players)  # so that one network can play every seat
        secret(writer, config.at.role, row, game.role[seat], 1, seat == observer)
        show(writer, config.at.claim, row, game.claim[seat], 1)
        show(writer, config.at.votes, 0, row, game.votes[seat])
