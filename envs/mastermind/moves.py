"""The moves. They depend only on the number of players, and on whether there is talk."""

from collections.abc import Iterator, Mapping
from typing import Any

from hiddenroles.envs.core.actions import Action, at_seats
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.mastermind import cards, state
from hiddenroles.envs.mastermind.cards import CARDS

# The kinds of move, in the order of the action table.
PASS, SHOW, GIVE, SAY_ACCUSE, SAY_VOUCH, SAY_CHECKED, SAY_BODY, SAY_DOOR, SAY_PLAN, SAY_HAVE = range(10)  # discussion
ACT, PLAY, CONSENT, VOTE, OFFER, STRIKE, BIND, USE, RETURN, LURK, SUMMON, BACK = range(10, 22)
PASS_ACTION = 0

POSSESSIONS = ("weapon", "breaker")
HAVE_WEAPON, HAVE_BREAKER = range(len(POSSESSIONS))
NO, YES = range(2)
BACK_EXPLORER, BACK_MASTERMIND = range(2)

_WEAPONS = range(cards.FIRST_WEAPON, cards.BLUFF)
_JOKERS = (cards.TRUE_MASTERMIND, cards.HERO)


def _choices(kind: int, words: str, choices: tuple[str, ...]) -> list[Action]:
    return [Action(kind, f"{words} {choice}", NONE, index) for index, choice in enumerate(choices)]


def _with_card(kind: int, verb: str, *numbers: int) -> list[Action]:
    return [Action(kind, f"{verb} {CARDS[card]}", NONE, card) for card in numbers]


def _statements(players: int) -> Iterator[Action]:
    """A statement about a seat has the claim that it makes as its subject."""
    yield from at_seats(SAY_ACCUSE, "say accuse", players, state.ACCUSE)
    yield from at_seats(SAY_VOUCH, "say vouch", players, state.VOUCH)
    for kind, verb, claims in (
        (SAY_CHECKED, "checked", (state.GUILTY, state.CLEAR)),
        (SAY_BODY, "body", (state.DEAD, state.ALIVE)),
    ):
        for action in at_seats(kind, f"say {verb}", players):
            yield from (action._replace(name=f"{action.name} {state.CLAIMS[claim]}", subject=claim) for claim in claims)
    yield from at_seats(SAY_DOOR, "say door", players, state.SHUT_DOOR)
    yield from _choices(SAY_PLAN, "say plan", state.PLANS)
    yield from _choices(SAY_HAVE, "say have", POSSESSIONS)


def _plays(players: int) -> Iterator[Action]:
    for deck in (cards.HINT_DECK, cards.WEAPON_DECK):
        yield Action(PLAY, f"play smart_search {cards.DECKS[deck]}", NONE, cards.SMART_SEARCH, deck)
    yield from _with_card(PLAY, "play", cards.QUICK_SEARCH, cards.DESPERATE_SEARCH, cards.RESHUFFLE)
    yield from _with_card(PLAY, "play", cards.CLOSE_DOOR, cards.BLUFF, cards.MERCY)
    for card in (cards.CONFISCATE, cards.SUSPECT, cards.CHECK_BODY, cards.HERO):
        yield from at_seats(PLAY, f"play {CARDS[card]}", players, card)


def action_table(options: Mapping[str, Any]) -> list[Action]:
    players = options["players"]
    return [
        Action(PASS, "pass"),
        *_with_card(SHOW, "show", *_WEAPONS),
        *(action for card in _WEAPONS for action in at_seats(GIVE, f"give {CARDS[card]}", players, card)),
        *(_statements(players) if options["talk_rounds"] else ()),
        *_choices(ACT, "act", state.PLANS),
        *_plays(players),
        *_choices(CONSENT, "consent", ("no", "yes")),
        *at_seats(VOTE, "vote", players),
        *_with_card(OFFER, "offer", *_WEAPONS, *_JOKERS),
        Action(STRIKE, "strike +0", 0),
        *at_seats(STRIKE, "strike", players),
        Action(BIND, "bind"),
        *_with_card(USE, "use", cards.BREAK_OBSTACLE, *_WEAPONS, *_JOKERS),
        Action(RETURN, "return"),
        Action(LURK, "lurk"),
        *_with_card(SUMMON, "play", *range(cards.OBSTACLES, cards.CARD_COUNT)),
        *_choices(BACK, "back", ("explorer", "mastermind")),
    ]
