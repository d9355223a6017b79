"""Set-up."""

from hiddenroles.envs.core.arithmetic import has, only
from hiddenroles.envs.core.events import Log, emit
from hiddenroles.envs.core.random_streams import DEAL, draw_below
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, events, roles
from hiddenroles.envs.mastermind.config import Config
from hiddenroles.envs.mastermind.phases import hands
from hiddenroles.envs.mastermind.state import State

_OPENING_DRAW = 2


@rule
def _build_decks(game: State, config: Config) -> None:
    for family in range(len(config.share)):
        unseen = 0
        for card in range(cards.BLUFF):
            unseen += config.copies[card] if config.family[card] == family else 0
        wanted = int(config.share[family])
        for card in range(cards.BLUFF):
            for _ in range(config.copies[card] if config.family[card] == family else 0):
                if draw_below(game, DEAL, unseen) < wanted:  # selection sampling
                    hands.shuffle_in(game, DEAL, cards.SEARCH_DECK, card)
                    wanted -= 1
                elif family == cards.HINTS:
                    hands.shuffle_in(game, DEAL, cards.HINT_DECK, card)
                elif family == cards.WEAPON_FAMILY:
                    hands.shuffle_in(game, DEAL, cards.WEAPON_DECK, card)
                unseen -= 1
    for card in range(cards.OBSTACLES, cards.CARD_COUNT):
        for _ in range(config.copies[card]):
            hands.shuffle_in(game, DEAL, cards.MASTERMIND_DECK, card)
    for deck in range(len(game.deck_size)):
        for position in range(config.staged_top_size[deck]):
            game.deck[deck, game.deck_size[deck]] = config.staged_top[deck, position]
            game.deck_size[deck] += 1


@rule
def _deal_hand(game: State, config: Config, log: Log, seat: int) -> None:
    if has(config.staged_seats, seat):
        for card in range(cards.HAND_CARDS):
            for _ in range(config.staged_hand[seat, card]):
                hands.gain(game, log, seat, card, events.FROM_DEAL)
    else:
        for _ in range(_OPENING_DRAW):
            card = hands.take_top(game, cards.SEARCH_DECK)
            if card != NONE:
                hands.gain(game, log, seat, card, events.FROM_DEAL)
    for _ in range(config.bluffs):
        hands.gain(game, log, seat, cards.BLUFF, events.FROM_DEAL)
    game.drawn[cards.BLUFF] += config.bluffs


@rule
def set_up(game: State, config: Config, log: Log) -> None:
    chosen = draw_below(game, DEAL, config.players)
    game.mastermind = chosen if config.staged_mastermind == NONE else config.staged_mastermind
    game.role[game.mastermind] = roles.MASTERMIND
    game.party = game.alive = only(config.players) - 1
    game.rival = game.public_deck_size[cards.SEARCH_DECK] = NONE
    _build_decks(game, config)
    for seat in range(config.players):
        emit(game, log, events.ROLE, only(seat), seat, game.role[seat])
        _deal_hand(game, config, log, seat)
        game.dealt[seat] = game.role[seat]
        game.opening[seat] = game.held[seat]
        game.public_size[seat] = game.plan[seat] = NONE
    hands.announce_sizes(game, config, log)
