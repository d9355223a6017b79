"""Moving cards between decks, hands and the discard pile, and telling the party what it may know."""

from hiddenroles.envs.core.arithmetic import has, only
from hiddenroles.envs.core.events import Log, emit
from hiddenroles.envs.core.random_streams import draw_below
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.jit.compiled import inlined, rule
from hiddenroles.envs.mastermind import cards, events, roles
from hiddenroles.envs.mastermind.config import Config
from hiddenroles.envs.mastermind.state import State


@rule
def gain(game: State, log: Log, seat: int, card: int, source: int) -> None:
    game.hand[seat, card] += 1
    game.hand_size[seat] += 1
    game.held[seat] |= only(card)
    emit(game, log, events.GAIN, only(seat), seat, card, source)
    if card == cards.TRUE_MASTERMIND and seat != game.mastermind:
        game.role[seat] = roles.CONVERT
        game.converts += 1
        emit(game, log, events.ROLE, only(seat), seat, roles.CONVERT)


@rule
def remove(game: State, seat: int, card: int) -> None:
    game.hand[seat, card] -= 1
    game.hand_size[seat] -= 1
    if not game.hand[seat, card]:
        game.held[seat] &= ~only(card)
        game.shown[seat] &= ~only(card)


@rule
def discard(game: State, seat: int, card: int) -> None:
    remove(game, seat, card)
    game.discards[card] += 1


@rule
def spend(game: State, seat: int, card: int) -> None:
    discard(game, seat, card)
    game.used[card] += 1


@rule
def hand_over(game: State, log: Log, giver: int, taker: int, card: int) -> None:
    """A shown weapon stays shown."""
    game.shown[taker] |= game.shown[giver] & only(card)
    remove(game, giver, card)
    gain(game, log, taker, card, events.FROM_PLAYER)


@rule
def take_top(game: State, deck: int) -> int:
    if not game.deck_size[deck]:
        return NONE
    game.deck_size[deck] -= 1
    card = game.deck[deck, game.deck_size[deck]]
    game.drawn[card] += 1
    return int(card)


@rule
def draw(game: State, log: Log, seat: int, deck: int) -> int:
    """Returns the card, or NONE from an empty deck."""
    card = take_top(game, deck)
    if card != NONE:
        gain(game, log, seat, card, deck)
    return card


@rule
def shuffle_in(game: State, stream: int, deck: int, card: int) -> None:
    """Put a card at a random place in a deck."""
    size = game.deck_size[deck]
    place = draw_below(game, stream, size + 1)
    game.deck[deck, size] = game.deck[deck, place]
    game.deck[deck, place] = card
    game.deck_size[deck] += 1


@inlined
def usable(game: State, seat: int, group: int) -> int:
    """The seat's cards in `group`, and its jokers, which do anything."""
    return int(game.held[seat] & (group | cards.JOKERS if seat == game.mastermind else group))


@inlined
def movable(game: State, seat: int) -> int:
    """A convert's card sticks to its hand."""
    return EVERYONE if seat == game.mastermind else ~only(cards.TRUE_MASTERMIND)


@rule
def announce_sizes(game: State, config: Config, log: Log) -> None:
    """Called only once a step's cards have all resolved, so that a size cannot date a secret move."""
    for seat in range(config.players):
        size, shown = game.hand_size[seat], game.shown[seat]
        if not has(game.party, seat):
            game.public_size[seat] = NONE
        elif game.public_size[seat] != size or game.public_shown[seat] != shown:
            game.public_size[seat], game.public_shown[seat] = size, shown
            emit(game, log, events.HOLDING, EVERYONE, seat, size, shown >> cards.FIRST_WEAPON)
    sizes, changed = game.deck_size, False
    for deck in range(cards.MASTERMIND_DECK):
        changed |= game.public_deck_size[deck] != sizes[deck]
        game.public_deck_size[deck] = sizes[deck]
    if changed:
        search, hint, weapon = sizes[cards.SEARCH_DECK], sizes[cards.HINT_DECK], sizes[cards.WEAPON_DECK]
        emit(game, log, events.DECK_SIZES, EVERYONE, search, hint, weapon)
