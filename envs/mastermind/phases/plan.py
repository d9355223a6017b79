"""Steps 1 to 3: a new round, the sealed plans, consent, and the searches."""

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import allow_all
from hiddenroles.envs.core.arithmetic import count, has, only
from hiddenroles.envs.core.events import Log, emit
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, events, moves, state
from hiddenroles.envs.mastermind.config import Config
from hiddenroles.envs.mastermind.phases import effects, hands, talk, turns
from hiddenroles.envs.mastermind.state import State

MIN_PARTY_TO_EXECUTE = 3


@rule
def begin_round(game: State, config: Config, log: Log, delayed: bool) -> None:
    """A party that an obstacle has delayed starts at step 4."""
    game.leader = game.round_number % config.players
    game.round_number += 1
    game.chase_round += game.exposed
    game.victim = game.striker = NONE
    game.barricaders = game.closers = game.rescuers = game.locked = game.laid_instant = game.laid_card = 0
    game.bound = game.summoned = game.barriers = 0
    for seat in range(config.players):
        game.said_have[seat] = 0
        for choice in range(len(game.choice)):
            game.choice[choice, seat] = moves.PASS_ACTION
    emit(game, log, events.ROUND, EVERYONE, game.round_number, game.leader, delayed)
    if delayed:
        turns.ask(game, log, state.CARD, game.party)
    else:
        talk.begin(game, config, log, state.DISCUSS)


@rule
def legal_actions(game: State, config: Config, legal: Array) -> None:
    allow_all(config, legal, moves.ACT)
    legal[config.first[moves.ACT] + state.EXECUTE] = count(game.party) >= MIN_PARTY_TO_EXECUTE


@rule
def choose(game: State, config: Config, log: Log, action: int) -> None:
    """Each seat seals its action card and then its instant, before the next is asked."""
    if game.phase == state.ACT:
        turns.seal(game, log, state.ACTION_CARD, action)
        game.phase = state.INSTANT
        game.waiting |= only(game.seat)
    else:
        effects.put_down(game, config, log, action)
        game.phase = state.ACT


@rule
def turn_over(game: State, config: Config, log: Log) -> None:
    turns.unseal(game, config, log, state.ACTION_CARD, state.ACT)
    game.laid_instant = effects.announce(game, config, log)
    for seat in range(config.players):
        if has(game.party, seat):
            played = config.subject[game.choice[state.ACTION_CARD, seat]]
            turns.note_deed(game, seat, played)
            talk.judge_plans(game, config, log, seat, played)
    proposed = turns.chose(game, config, state.ACTION_CARD, state.EXECUTE)
    turns.ask(game, log, state.CONSENT, game.party if proposed else 0)


@rule
def _search(game: State, config: Config, log: Log) -> None:
    game.barricaders = turns.chose(game, config, state.ACTION_CARD, state.BARRICADE)
    searchers, barricades = turns.chose(game, config, state.ACTION_CARD, state.SEARCH), count(game.barricaders)
    for place in range(config.players):
        seat, draws = turns.in_order(game, config, place), 0
        if has(searchers, seat):
            draws = 2 if barricades else 1
        elif has(game.barricaders, seat) and barricades >= 2:
            draws = 1
        for _ in range(draws):
            hands.draw(game, log, seat, cards.SEARCH_DECK)


@rule
def resolve(game: State, config: Config, log: Log) -> None:
    turns.unseal(game, config, log, state.CONSENT_BALLOT, state.CONSENT)
    ayes = turns.chose(game, config, state.CONSENT_BALLOT, moves.YES)
    execution = 2 * count(ayes) > count(game.party)
    for seat in range(config.players):
        if has(ayes, seat):
            turns.note_deed(game, seat, state.CONSENTED)
    if turns.chose(game, config, state.ACTION_CARD, state.EXECUTE):
        emit(game, log, events.EXECUTION, EVERYONE, execution)
    if not execution:
        _search(game, config, log)
    effects.resolve(game, config, log, not execution)
    if execution:
        game.laid_instant = 0  # those cards are gone, so they cannot shut a door
        talk.begin(game, config, log, state.DEBATE)
    else:
        turns.ask(game, log, state.CARD, game.party)
