"""The state of one game in progress."""

from typing import Annotated

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.structs import Flag, GameState, Names
from hiddenroles.envs.mastermind.cards import CARD_COUNT, DECKS, HAND_CARDS

SEATS = 8
ALL_SEATS = 2**SEATS - 1
MAX_ROUNDS = 30
MAX_CHASE = 10  # rounds, and rooms
MAX_COPIES = 9
MAX_BLUFFS = 5  # a seat; a staged hand may hold as many again
MAX_DECK = 112  # with every count at its limit, the search deck has 111 cards
MAX_VALUE = 9
MAX_TALLY = 127  # what a feature can hold

_phases = Names()
DISCUSS = _phases.add("discuss")
ACT = _phases.add("act")
INSTANT = _phases.add("instant")
CONSENT = _phases.add("consent")
DEBATE = _phases.add("debate")
VOTE = _phases.add("vote")
OFFER = _phases.add("offer")
STRIKE_DEBATE = _phases.add("strike_debate")
STRIKE_VOTE = _phases.add("strike_vote")
PLEA = _phases.add("mercy")
ARMOUR = _phases.add("armour")
CARD = _phases.add("card")
UNTIE = _phases.add("untie")
DOOR = _phases.add("door")
RETURN = _phases.add("return")
SUMMON = _phases.add("summon")
BARRIER = _phases.add("barrier")
TENTACLES = _phases.add("tentacles")
SPRINT = _phases.add("hero")
OBSTACLE_DEBATE = _phases.add("obstacle_debate")
OBSTACLE = _phases.add("obstacle")
BACK = _phases.add("back")
OVER = _phases.add("over")
PHASES = tuple(_phases)
DISCUSSIONS = 1 << DISCUSS | 1 << DEBATE | 1 << STRIKE_DEBATE | 1 << OBSTACLE_DEBATE

_endings = Names()
SLAIN = _endings.add("slain")
CAUGHT = _endings.add("caught")
DUEL_EXPLORER = _endings.add("duel_explorer")
WIPEOUT = _endings.add("wipeout")
MONSTER = _endings.add("monster")
ESCAPE = _endings.add("escape")
OUTNUMBERED = _endings.add("outnumbered")
DUEL_MASTERMIND = _endings.add("duel_mastermind")
USURPED = _endings.add("usurped")
ENDINGS = tuple(_endings)

PLANS = ("barricade", "search", "execute")  # the action cards
BARRICADE, SEARCH, EXECUTE = range(len(PLANS))

# What one seat can have said or learned about another. In each pair, the later replaces the earlier.
FACTS = ("guilty", "clear", "dead", "alive", "door")
GUILTY, CLEAR, DEAD, ALIVE, SHUT_DOOR = range(len(FACTS))
CLAIMS = (*FACTS, "accuse", "vouch")
ACCUSE, VOUCH = range(len(FACTS), len(CLAIMS))
FINDINGS = (*FACTS, "hero_hit", "hero_missed", "cured_by", "robbed", "robbed_by")
HERO_HIT, HERO_MISSED, CURED_BY, ROBBED, ROBBED_BY = range(len(FACTS), len(FINDINGS))

# What the party has seen each seat do or suffer. It begins with the action cards.
_deeds = Names(PLANS)
CONSENTED = _deeds.add("consented")
BROKE_PLAN = _deeds.add("broke_plan")
LAID_CARD = _deeds.add("laid_card")
NEAR_DOOR = _deeds.add("near_door")
OFFERED = _deeds.add("offered")
STRUCK = _deeds.add("struck")
SHOWED_MERCY = _deeds.add("showed_mercy")
BROKE_THROUGH = _deeds.add("broke_through")
WAS_BOUND = _deeds.add("was_bound")
WAS_STRUCK = _deeds.add("was_struck")
WAS_LOCKED_IN = _deeds.add("was_locked_in")
RETURNED = _deeds.add("returned")
DEEDS = tuple(_deeds)

# A seat's choices in this round, each kept as an action.
CHOICES = ("act", "consent", "vote", "offer", "strike", "face_down", "back")
ACTION_CARD, CONSENT_BALLOT, VICTIM_BALLOT, OFFERING, STRIKE_BALLOT, FACE_DOWN, BACKING = range(len(CHOICES))


class State(GameState):
    mastermind: int  # a seat, like the next four
    leader: int  # moves first in this round
    victim: int  # voted out in this round, or NONE
    striker: int  # strikes the victim, or NONE
    rival: int  # faces the mastermind in the showdown, or NONE
    waiting: int  # set of seats still to be asked in this phase
    party: int  # set of seats, like the next eight
    alive: int
    seen_dead: int  # by everyone
    barricaders: int
    closers: int  # played `close_door`
    rescuers: int  # played `mercy` to untie the victim
    locked: int  # shut in behind the door
    laid_instant: int  # put a card face down in step 2
    laid_card: int  # put a card face down in step 4
    round_number: int
    lap: int  # of this discussion
    handled: int  # shows and gifts in this turn
    bound: Flag  # the victim is tied up
    unmasked: Flag  # everyone knows who the mastermind is
    reshuffles: int
    door_cards: int  # `close_door` cards waiting for step 5
    exposed: Flag  # the mastermind was found playing dead, so the chase is on
    chase_round: int
    rooms: int  # between the party and the mastermind
    wounded: Flag  # the mastermind is
    setbacks: int  # advances that the party will lose to obstacles
    summoned: int  # mastermind cards played in this round
    barriers: int  # obstacles standing
    progress: Flag  # one was broken in this lap
    executions: int  # for playtests
    converts: int  # for playtests
    held: Annotated[Array, np.int32, SEATS]  # [seat] set of cards
    shown: Annotated[Array, np.int32, SEATS]  # [seat] set of weapons
    hand_size: Annotated[Array, np.int16, SEATS]
    public_size: Annotated[Array, np.int16, SEATS]  # [seat] as last announced
    public_shown: Annotated[Array, np.int32, SEATS]
    deck_size: Annotated[Array, np.int8, len(DECKS)]
    public_deck_size: Annotated[Array, np.int8, len(DECKS)]
    choice: Annotated[Array, np.int16, len(CHOICES), SEATS]  # [choice, seat] an action; 0 (`pass`) for none
    claims: Annotated[Array, np.uint8, SEATS, len(CLAIMS)]  # [speaker, claim] set of seats
    learned: Annotated[Array, np.uint8, SEATS, len(FINDINGS)]  # [seat, finding] set of seats, as last learned
    witnessed: Annotated[Array, np.uint8, SEATS, len(FACTS)]  # [seat, fact] set of seats of which it ever saw that
    plan: Annotated[Array, np.int8, SEATS]  # [seat] the action card that it has announced, or NONE
    said_have: Annotated[Array, np.int8, SEATS]  # [seat] set of `say have` statements in this round
    deeds: Annotated[Array, np.int8, SEATS, len(DEEDS)]  # [seat, deed] times
    votes: Annotated[Array, np.int8, SEATS, 2 * SEATS]  # [voter, target] times; twice over, to start at any seat
    hand: Annotated[Array, np.int8, SEATS, HAND_CARDS]  # [seat, card] copies
    # Few moves touch the rest, so it is not prefetched.
    plans_from: Annotated[Array, np.int16, SEATS]  # [seat] the first statement that may be an unjudged plan
    discards: Annotated[Array, np.int8, HAND_CARDS]  # [card] copies
    used: Annotated[Array, np.int16, CARD_COUNT]  # [card] times played or used
    drawn: Annotated[Array, np.int16, CARD_COUNT]  # [card] times taken from a deck or the discards
    powers: Annotated[Array, np.int8, CARD_COUNT]  # [card] the mastermind's own cards in hand
    deck: Annotated[Array, np.int8, len(DECKS), MAX_DECK]  # [deck, position] the top card is last
    pool: Annotated[Array, np.int16, HAND_CARDS]  # [card] copies; scratch space for shuffling, empty between moves
    owed: Annotated[Array, np.int16, SEATS]  # [seat] likewise: cards still to be dealt back
    opening: Annotated[Array, np.int32, SEATS]  # [seat] set of cards held at the start
