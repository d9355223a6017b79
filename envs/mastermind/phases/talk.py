"""Discussions: showing, giving and statements, and how a statement is labelled."""

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import fill, has, lowest, only
from hiddenroles.envs.core.events import LIE, MISTAKE, TRUTH, Log, LoggedStatement, emit, note_statement
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, events, moves, roles, state
from hiddenroles.envs.mastermind.config import Config
from hiddenroles.envs.mastermind.phases import hands, turns
from hiddenroles.envs.mastermind.state import State

MAX_HANDLED = 2


@rule
def begin(game: State, config: Config, log: Log, phase: int) -> None:
    """Without talk, a round still opens with one lap for showing and giving."""
    turns.ask(game, log, phase, game.party if config.laps or phase == state.DISCUSS else 0)


@rule
def _allow_gifts(game: State, config: Config, legal: Array) -> None:
    """Any shown weapon, to anyone in the party. The moves run weapon by weapon."""
    weapons, others = game.shown[game.seat] >> cards.FIRST_WEAPON, config.players - 1
    while weapons:
        first = config.first[moves.GIVE] + lowest(weapons) * others
        for action in range(first, first + others):
            legal[action] = has(game.party, turns.target_of(config, game.seat, action))
        weapons &= weapons - 1


@rule
def legal_moves(game: State, config: Config, legal: Array) -> None:
    seat = game.seat
    legal[moves.PASS_ACTION] = 1
    fill(legal, config.first[moves.SAY_ACCUSE], config.first[moves.ACT], 1)
    if game.handled < MAX_HANDLED:
        turns.allow_cards(config, legal, moves.SHOW, game.held[seat] & ~game.shown[seat])
        if game.phase != state.STRIKE_DEBATE:
            _allow_gifts(game, config, legal)


@rule
def _knows(game: State, config: Config, seat: int, fact: int, other: int) -> bool:
    """By its own latest information, by what everyone has seen, or by being the mastermind."""
    if fact == state.GUILTY and game.unmasked and other == game.mastermind:
        return True
    no_convert = has(game.held[seat], cards.TRUE_MASTERMIND) or not config.has_convert_card
    if fact <= state.CLEAR and seat == game.mastermind and no_convert:
        return fact == state.CLEAR
    if fact == state.DEAD and seat == game.mastermind:  # nobody else lurks
        return not has(game.party, other) and not (other == game.victim and game.phase == state.STRIKE_DEBATE)
    if fact == state.DEAD:
        return has(game.learned[seat, fact] | game.seen_dead, other)
    if fact == state.ALIVE:
        return has(game.party, other) or bool(game.exposed and other == game.mastermind)
    return has(game.learned[seat, fact], other)


@rule
def _label(game: State, config: Config, action: int) -> int:
    """A plan counts as true until it is broken."""
    seat, kind, claim = game.seat, config.kind[action], config.subject[action]
    if kind == moves.SAY_PLAN:
        return TRUTH
    if kind == moves.SAY_HAVE:
        return TRUTH if hands.usable(game, seat, config.breakers if claim else cards.ANY_WEAPON) else LIE
    other = turns.target_of(config, seat, action)
    if claim == state.ACCUSE or claim == state.VOUCH:
        fact = state.GUILTY if claim == state.ACCUSE else state.CLEAR
    elif has(game.witnessed[seat, claim], other) or (claim == state.DEAD and has(game.seen_dead, other)):
        fact = claim
    else:
        return LIE
    if fact == state.SHUT_DOOR:
        return TRUTH
    if _knows(game, config, seat, fact ^ 1, other):
        return LIE
    first_holds = game.role[other] != roles.EXPLORER if fact <= state.CLEAR else not has(game.alive, other)
    return TRUTH if first_holds == (fact == state.GUILTY or fact == state.DEAD) else MISTAKE


@rule
def _say(game: State, config: Config, log: Log, action: int) -> None:
    seat, kind, subject = game.seat, config.kind[action], config.subject[action]
    if kind == moves.SAY_PLAN:
        if game.plan[seat] == NONE:
            game.plans_from[seat] = game.statements
        game.plan[seat] = subject
    elif kind == moves.SAY_HAVE:
        game.said_have[seat] |= only(subject)
    else:
        other = turns.target_of(config, seat, action)
        turns.note_fact(game.claims[seat], subject, other)
        if subject >= state.ACCUSE:
            game.claims[seat, state.ACCUSE + state.VOUCH - subject] &= state.ALL_SEATS - only(other)
    note_statement(game, log, action, _label(game, config, action))
    emit(game, log, events.SAY, EVERYONE, seat, action)


@rule
def play(game: State, config: Config, log: Log, action: int) -> None:
    seat, kind, card = game.seat, config.kind[action], config.subject[action]
    if kind >= moves.SAY_ACCUSE:
        _say(game, config, log, action)
    else:
        turns.move_openly(game, config, log, action)
    if kind == moves.SHOW or kind == moves.GIVE:
        game.shown[seat] |= only(card)
        if kind == moves.GIVE:
            hands.hand_over(game, log, seat, turns.target_of(config, seat, action), card)
        hands.announce_sizes(game, config, log)
        game.handled += 1
        game.waiting |= only(seat)
        return
    game.handled = 0
    if not game.waiting:
        game.lap += 1
        if game.lap < config.laps:
            game.waiting = game.party
        else:
            game.lap = 0


@rule
def judge_plans(game: State, config: Config, log: Log, seat: int, played: int) -> None:
    """Called when the seat's action card is turned over."""
    if game.plan[seat] == NONE:
        return
    for index in range(game.plans_from[seat], game.statements):
        said: LoggedStatement = log.statements[index]
        if said.speaker == seat and config.kind[said.action] == moves.SAY_PLAN:
            said.label = TRUTH if config.subject[said.action] == played else LIE
    if game.plan[seat] != played:
        turns.note_deed(game, seat, state.BROKE_PLAN)
    game.plan[seat] = NONE
