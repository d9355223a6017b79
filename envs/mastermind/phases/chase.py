"""The chase step: the mastermind's cards, the hero's sprint and the advance."""

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import actions_of
from hiddenroles.envs.core.arithmetic import count, has, only
from hiddenroles.envs.core.events import Log, emit
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, events, moves, roles, state
from hiddenroles.envs.mastermind.config import Config
from hiddenroles.envs.mastermind.phases import chance, hands, outcome, showdown, turns
from hiddenroles.envs.mastermind.state import State

_DRAWS = MAX_PLAYS = BARRIERS = 2


@rule
def begin(game: State, log: Log) -> None:
    for _ in range(_DRAWS):
        card = hands.take_top(game, cards.MASTERMIND_DECK)
        if card != NONE:
            game.powers[card] += 1
            emit(game, log, events.GAIN, only(game.mastermind), game.mastermind, card, cards.MASTERMIND_DECK)
    turns.ask(game, log, state.SUMMON, only(game.mastermind))


@rule
def legal_summons(game: State, config: Config, legal: Array) -> None:
    legal[moves.PASS_ACTION] = 1
    for action in actions_of(config, moves.SUMMON):
        legal[action] = game.powers[config.subject[action]] > 0


@rule
def _lighten(game: State, config: Config, log: Log) -> None:
    for seat in range(config.players):
        occasion = chance.seat_occasion(game.moves, seat)
        for dropped in range(game.hand_size[seat] // 2 if has(game.party, seat) else 0):
            card = chance.pick(game, config, game.hand[seat], hands.movable(game, seat), occasion, dropped)
            hands.discard(game, seat, card)
            emit(game, log, events.DROP, only(seat), seat, card)
    hands.announce_sizes(game, config, log)


@rule
def summon(game: State, config: Config, log: Log, action: int) -> None:
    turns.move_openly(game, config, log, action)
    if action == moves.PASS_ACTION:
        game.summoned = MAX_PLAYS
        return
    card = config.subject[action]
    game.summoned += 1
    game.powers[card] -= 1
    game.used[card] += 1
    if card == cards.OBSTACLES:
        game.barriers, game.progress = BARRIERS, False
        turns.ask(game, log, state.BARRIER, game.party)
    elif card == cards.TENTACLES:
        turns.ask(game, log, state.TENTACLES, game.party)
    elif card == cards.HEAL:
        game.wounded = False
    elif card == cards.WEIGHT_LIMIT:
        _lighten(game, config, log)
    elif card == cards.REDO and game.rooms < config.chase_rooms:
        game.rooms += 1


@rule
def break_barrier(game: State, config: Config, log: Log, action: int) -> None:
    if turns.use_breaker(game, config, log, action):
        game.barriers -= 1
        game.progress = True
    if not game.barriers:
        game.waiting = 0
    elif not game.waiting and game.progress:
        game.waiting, game.progress = game.party, False


@rule
def fend_off(game: State, config: Config, log: Log, action: int) -> None:
    if not turns.use_openly(game, config, log, action):
        game.party &= ~only(game.seat)
        game.seen_dead |= only(game.seat)
        outcome.die(game, config, log, game.seat, EVERYONE)


@rule
def after_card(game: State, config: Config, log: Log) -> None:
    """The mastermind's card has resolved, or it has passed."""
    if game.barriers:
        game.barriers = 0
        game.setbacks += 1
        emit(game, log, events.SETBACK, EVERYONE)
    if game.summoned < MAX_PLAYS:
        turns.ask(game, log, state.SUMMON, only(game.mastermind))
    elif not game.party:
        outcome.finish(game, config, log, state.WIPEOUT)
    else:
        turns.ask(game, log, state.SPRINT, game.party)


@rule
def sprint(game: State, config: Config, log: Log, action: int) -> None:
    if turns.use_openly(game, config, log, action) and game.rooms:
        game.rooms -= 1


@rule
def _arrive(game: State, config: Config, log: Log) -> None:
    explorers = 0
    for seat in range(config.players):
        explorers += has(game.alive, seat) and game.role[seat] == roles.EXPLORER
    if count(game.party) > 1:
        outcome.finish(game, config, log, state.OUTNUMBERED if count(game.alive) > 2 * explorers else state.CAUGHT)
    elif explorers and game.wounded:
        outcome.finish(game, config, log, state.CAUGHT)
    else:
        showdown.begin(game, config, log)


@rule
def advance(game: State, config: Config, log: Log) -> bool:
    """Returns whether the chase goes on."""
    if game.setbacks:
        game.setbacks -= 1
    elif game.rooms:
        game.rooms -= 1
    rounds_left = config.chase_rounds - game.chase_round
    emit(game, log, events.CHASE, EVERYONE, game.rooms, rounds_left, game.setbacks, game.wounded)
    if not game.rooms:
        _arrive(game, config, log)
    elif not rounds_left:
        outcome.finish(game, config, log, state.ESCAPE)
    return bool(game.rooms and rounds_left)
