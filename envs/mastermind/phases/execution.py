"""The execution: the vote, offers, the choice to strike or bind, mercy and armour."""

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import actions_of
from hiddenroles.envs.core.arithmetic import has, only
from hiddenroles.envs.core.events import Log, emit
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, events, moves, state
from hiddenroles.envs.mastermind.config import Config
from hiddenroles.envs.mastermind.phases import hands, outcome, talk, turns
from hiddenroles.envs.mastermind.state import State


@rule
def _votes_for(game: State, config: Config, ballot: int, seat: int) -> int:
    """With NONE for the seat, the votes to bind."""
    votes = 0
    for voter in range(config.players):
        action = game.choice[ballot, voter]
        if action != moves.PASS_ACTION:
            votes += seat == (NONE if config.kind[action] == moves.BIND else turns.target_of(config, voter, action))
    return votes


@rule
def count_votes(game: State, config: Config, log: Log) -> None:
    turns.unseal(game, config, log, state.VICTIM_BALLOT, state.VOTE)
    most = 0
    for seat in range(config.players):
        if has(game.party, seat):
            target = turns.target_of(config, seat, game.choice[state.VICTIM_BALLOT, seat])
            game.votes[seat, target] += 1
            game.votes[seat, target + config.players] += 1
        votes = _votes_for(game, config, state.VICTIM_BALLOT, seat)
        if votes >= most:
            game.victim = seat if votes > most else NONE
            most = votes
    emit(game, log, events.BOUND, EVERYONE, game.victim)
    if game.victim == NONE:
        turns.ask(game, log, state.CARD, game.party)
        return
    game.party &= ~only(game.victim)
    game.bound = True
    game.executions += 1
    turns.note_deed(game, game.victim, state.WAS_BOUND)
    hands.announce_sizes(game, config, log)
    turns.ask(game, log, state.OFFER, game.party)


@rule
def offer(game: State, config: Config, log: Log, action: int) -> None:
    game.choice[state.OFFERING, game.seat] = action
    turns.move_openly(game, config, log, action)
    if action != moves.PASS_ACTION:
        game.shown[game.seat] |= only(config.subject[action]) & cards.ANY_WEAPON
        turns.note_deed(game, game.seat, state.OFFERED)
        hands.announce_sizes(game, config, log)


@rule
def after_offers(game: State, config: Config, log: Log) -> None:
    if turns.choosers(game, config, state.OFFERING):
        talk.begin(game, config, log, state.STRIKE_DEBATE)
    else:
        turns.ask(game, log, state.CARD, game.party)


@rule
def count_strike_votes(game: State, config: Config, log: Log) -> None:
    turns.unseal(game, config, log, state.STRIKE_BALLOT, state.STRIKE_VOTE)
    most = _votes_for(game, config, state.STRIKE_BALLOT, NONE)
    for place in range(config.players):  # only more votes displace `bind`, or an earlier offer
        seat = turns.in_order(game, config, place)
        votes = _votes_for(game, config, state.STRIKE_BALLOT, seat)
        if votes > most:
            game.striker, most = seat, votes
    if game.striker == NONE:
        turns.ask(game, log, state.CARD, game.party)
    else:
        turns.ask(game, log, state.PLEA, game.party & ~only(game.striker))


@rule
def _offered_card(game: State, config: Config) -> int:
    return int(config.subject[game.choice[state.OFFERING, game.striker]])


@rule
def legal_pleas(game: State, config: Config, legal: Array) -> None:
    legal[moves.PASS_ACTION] = 1
    turns.allow_cards(config, legal, moves.PLAY, game.held[game.seat] & only(cards.MERCY))


@rule
def plead(game: State, config: Config, log: Log, action: int) -> None:
    if turns.use_openly(game, config, log, action):
        card = _offered_card(game, config)
        emit(game, log, events.SPARED, EVERYONE, game.seat, game.striker, card)
        hands.hand_over(game, log, game.striker, game.seat, card)
        for seat in range(config.players):
            if card == cards.TRUE_MASTERMIND and seat != game.seat:  # everyone has seen it become the convert
                turns.note_fact(game.learned[seat], state.GUILTY, game.seat)
        hands.announce_sizes(game, config, log)
        turns.note_deed(game, game.seat, state.SHOWED_MERCY)
        game.striker = NONE
        game.waiting = 0


@rule
def strike(game: State, config: Config, log: Log) -> None:
    if game.striker == NONE:
        turns.ask(game, log, state.CARD, game.party)
        return
    card = _offered_card(game, config)
    emit(game, log, events.STRIKE, EVERYONE, game.striker, game.victim, card)
    hands.spend(game, game.striker, card)
    hands.announce_sizes(game, config, log)
    turns.note_deed(game, game.striker, state.STRUCK)
    turns.note_deed(game, game.victim, state.WAS_STRUCK)
    turns.ask(game, log, state.ARMOUR, only(game.victim))


@rule
def legal_armour(game: State, config: Config, legal: Array) -> None:
    turns.allow_use(game, config, legal, cards.ANY_WEAPON)
    attack = config.attack[_offered_card(game, config)]
    for action in actions_of(config, moves.USE):
        legal[action] &= config.defence[config.subject[action]] >= attack


@rule
def take_blow(game: State, config: Config, log: Log, action: int) -> None:
    if not turns.use_secretly(game, config, log, action):
        outcome.die(game, config, log, game.seat, only(game.seat))
