"""The order of play: which phase follows which, and where each phase's rules are."""

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import allow_all
from hiddenroles.envs.core.arithmetic import count, has, only
from hiddenroles.envs.core.events import Log, emit
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, events, moves, state
from hiddenroles.envs.mastermind.config import Config
from hiddenroles.envs.mastermind.phases import (
    chance,
    chase,
    door,
    effects,
    execution,
    outcome,
    plan,
    showdown,
    talk,
    turns,
)
from hiddenroles.envs.mastermind.phases.deal import set_up
from hiddenroles.envs.mastermind.phases.hands import usable
from hiddenroles.envs.mastermind.state import State


@rule
def _roll_for_obstacle(game: State, config: Config, log: Log) -> None:
    if chance.meets_obstacle(game, config):
        game.barriers = 1
        emit(game, log, events.OBSTACLE, EVERYONE)
        talk.begin(game, config, log, state.OBSTACLE_DEBATE)
    else:
        plan.begin_round(game, config, log, False)


@rule
def _count_the_living(game: State, config: Config, log: Log) -> None:
    if game.chase_round:
        chase.begin(game, log)
    elif count(game.alive) == 1:
        outcome.finish(game, config, log, state.WIPEOUT)
    elif count(game.alive) == 2:
        game.wounded = False
        showdown.begin(game, config, log)
    elif game.round_number == config.max_rounds and not game.exposed:
        outcome.finish(game, config, log, state.MONSTER)
    else:
        _roll_for_obstacle(game, config, log)


@rule
def _conclude(game: State, config: Config, log: Log) -> None:
    """Everyone in this phase has been asked: resolve it, and begin the next."""
    phase = game.phase
    if phase == state.DISCUSS:
        turns.ask(game, log, state.ACT, game.party)
    elif phase == state.ACT:
        plan.turn_over(game, config, log)
    elif phase == state.CONSENT:
        plan.resolve(game, config, log)
    elif phase == state.DEBATE:
        turns.ask(game, log, state.VOTE, game.party)
    elif phase == state.VOTE:
        execution.count_votes(game, config, log)
    elif phase == state.OFFER:
        execution.after_offers(game, config, log)
    elif phase == state.STRIKE_DEBATE:
        turns.ask(game, log, state.STRIKE_VOTE, game.party)
    elif phase == state.STRIKE_VOTE:
        execution.count_strike_votes(game, config, log)
    elif phase == state.PLEA:
        execution.strike(game, config, log)
    elif phase == state.ARMOUR:
        turns.ask(game, log, state.CARD, game.party)
    elif phase == state.CARD:
        door.begin_move(game, config, log)
    elif phase == state.UNTIE:
        door.shut(game, config, log)
    elif phase == state.DOOR:
        door.abandon_locked(game, config, log)
    elif phase == state.RETURN:
        _count_the_living(game, config, log)
    elif phase == state.SUMMON or phase == state.BARRIER or phase == state.TENTACLES:
        chase.after_card(game, config, log)
    elif phase == state.SPRINT:
        if chase.advance(game, config, log):
            _roll_for_obstacle(game, config, log)
    elif phase == state.OBSTACLE_DEBATE:
        turns.ask(game, log, state.OBSTACLE, game.party)
    elif phase == state.OBSTACLE:
        plan.begin_round(game, config, log, game.barriers > 0)
    else:
        showdown.duel(game, config, log)


@rule
def start(game: State, config: Config, log: Log) -> None:
    set_up(game, config, log)
    plan.begin_round(game, config, log, False)
    game.seat = game.leader


@rule
def legal_moves(game: State, config: Config, legal: Array) -> None:
    phase = game.phase
    if has(state.DISCUSSIONS, phase):
        talk.legal_moves(game, config, legal)
    elif phase == state.ACT:
        plan.legal_actions(game, config, legal)
    elif phase == state.INSTANT or phase == state.CARD:
        effects.legal_moves(game, config, legal)
    elif phase == state.CONSENT:
        allow_all(config, legal, moves.CONSENT)
    elif phase == state.VOTE:
        turns.allow_seats(game, config, legal, moves.VOTE, game.party)
    elif phase == state.OFFER:
        legal[moves.PASS_ACTION] = 1
        turns.allow_cards(config, legal, moves.OFFER, usable(game, game.seat, config.attackers))
    elif phase == state.STRIKE_VOTE:
        allow_all(config, legal, moves.BIND)
        turns.allow_seats(game, config, legal, moves.STRIKE, turns.choosers(game, config, state.OFFERING))
    elif phase == state.PLEA:
        execution.legal_pleas(game, config, legal)
    elif phase == state.ARMOUR:
        execution.legal_armour(game, config, legal)
    elif phase == state.UNTIE:
        door.legal_untying(game, config, legal)
    elif phase == state.DOOR:
        door.legal_breakouts(game, config, legal)
    elif phase == state.RETURN:
        door.legal_returns(game, config, legal)
    elif phase == state.SUMMON:
        chase.legal_summons(game, config, legal)
    elif phase == state.BARRIER or phase == state.OBSTACLE:
        turns.allow_use(game, config, legal, config.breakers)
    elif phase == state.TENTACLES:
        turns.allow_use(game, config, legal, config.guards)
    elif phase == state.SPRINT:
        turns.allow_use(game, config, legal, only(cards.HERO))
    else:
        showdown.legal_backing(game, config, legal)


@rule
def _take_turn(game: State, config: Config, log: Log, action: int) -> None:
    phase = game.phase
    if has(state.DISCUSSIONS, phase):
        talk.play(game, config, log, action)
    elif phase == state.ACT or phase == state.INSTANT:
        plan.choose(game, config, log, action)
    elif phase == state.CARD:
        effects.put_down(game, config, log, action)
    elif phase == state.CONSENT:
        turns.seal(game, log, state.CONSENT_BALLOT, action)
    elif phase == state.VOTE:
        turns.seal(game, log, state.VICTIM_BALLOT, action)
    elif phase == state.OFFER:
        execution.offer(game, config, log, action)
    elif phase == state.STRIKE_VOTE:
        turns.seal(game, log, state.STRIKE_BALLOT, action)
    elif phase == state.PLEA:
        execution.plead(game, config, log, action)
    elif phase == state.ARMOUR:
        execution.take_blow(game, config, log, action)
    elif phase == state.UNTIE:
        door.untie(game, config, log, action)
    elif phase == state.DOOR:
        door.break_out(game, config, log, action)
    elif phase == state.RETURN:
        door.come_back(game, config, log, action)
    elif phase == state.SUMMON:
        chase.summon(game, config, log, action)
    elif phase == state.BARRIER:
        chase.break_barrier(game, config, log, action)
    elif phase == state.TENTACLES:
        chase.fend_off(game, config, log, action)
    elif phase == state.SPRINT:
        chase.sprint(game, config, log, action)
    elif phase == state.BACK:
        turns.seal(game, log, state.BACKING, action)
    elif turns.use_breaker(game, config, log, action):  # at an obstacle
        game.barriers = game.waiting = 0


@rule
def play(game: State, config: Config, log: Log, action: int) -> None:
    game.waiting &= ~only(game.seat)
    _take_turn(game, config, log, action)
    while not game.waiting and game.phase != state.OVER:
        _conclude(game, config, log)
    game.seat = turns.next_seat(game, config) if game.waiting else NONE
