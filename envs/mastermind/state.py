"""The record of one game in progress."""

import numpy as np

from hiddenroles.envs.core.structs import GAME_FIELDS, numbers, record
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

PHASES = (
    "discuss", "act", "instant", "consent",
    "debate", "vote", "offer", "strike_debate", "strike_vote", "mercy", "armour",
    "card", "untie", "door", "return",
    "summon", "barrier", "tentacles", "hero",
    "obstacle_debate", "obstacle", "back", "over",
)  # fmt: skip
(
    DISCUSS, ACT, INSTANT, CONSENT,
    DEBATE, VOTE, OFFER, STRIKE_DEBATE, STRIKE_VOTE, PLEA, ARMOUR,
    CARD, UNTIE, DOOR, RETURN,
    SUMMON, BARRIER, TENTACLES, SPRINT,
    OBSTACLE_DEBATE, OBSTACLE, BACK, OVER,
) = range(len(PHASES))  # fmt: skip
DISCUSSIONS = 1 << DISCUSS | 1 << DEBATE | 1 << STRIKE_DEBATE | 1 << OBSTACLE_DEBATE

ENDINGS = (
    "slain", "caught", "duel_explorer", "wipeout", "monster", "escape", "outnumbered", "duel_mastermind", "usurped",
)  # fmt: skip
SLAIN, CAUGHT, DUEL_EXPLORER, WIPEOUT, MONSTER, ESCAPE, OUTNUMBERED, DUEL_MASTERMIND, USURPED = range(len(ENDINGS))

PLANS = ("barricade", "search", "execute")  # the action cards
BARRICADE, SEARCH, EXECUTE = range(len(PLANS))

# What one seat can have said or learned about another. In each pair, the later replaces the earlier.
FACTS = ("guilty", "clear", "dead", "alive", "door")
GUILTY, CLEAR, DEAD, ALIVE, SHUT_DOOR = range(len(FACTS))
CLAIMS = (*FACTS, "accuse", "vouch")
ACCUSE, VOUCH = range(len(FACTS), len(CLAIMS))
LESSONS = (*FACTS, "hero_hit", "hero_missed", "cured_by", "robbed", "robbed_by")
HERO_HIT, HERO_MISSED, CURED_BY, ROBBED, ROBBED_BY = range(len(FACTS), len(LESSONS))

# What the party has seen each seat do or suffer. It begins with the action cards.
DEEDS = (
    *PLANS, "consented", "broke_plan", "laid_card", "near_door", "offered", "struck", "showed_mercy", "broke_through",
    "was_bound", "was_struck", "was_locked_in", "returned",
)  # fmt: skip
(
    CONSENTED, BROKE_PLAN, LAID_CARD, NEAR_DOOR, OFFERED, STRUCK, SHOWED_MERCY, BROKE_THROUGH,
    WAS_BOUND, WAS_STRUCK, WAS_LOCKED_IN, RETURNED,
) = range(len(PLANS), len(DEEDS))  # fmt: skip

# A seat's choices in this round, each kept as an action.
CHOICES = ("act", "consent", "vote", "offer", "strike", "face_down", "back")
ACTION_CARD, CONSENT_BALLOT, VICTIM_BALLOT, OFFERING, STRIKE_BALLOT, FACE_DOWN, BACKING = range(len(CHOICES))

STATE = record(
    *GAME_FIELDS,
    *numbers(
        # seats, or NONE
        "mastermind", "leader", "victim", "striker", "rival",
        # sets of seats
        "waiting",  # still to be asked in this phase
        "party", "alive",
        "seen_dead",  # by everyone
        "barricaders", "closers", "rescuers", "locked",
        "laid_instant", "laid_card",  # put a card face down in step 2, in step 4
        # the round
        "round_number", "lap",
        "handled",  # shows and gifts in this turn
        "bound",  # whether the victim is
        "unmasked",  # everyone knows who the mastermind is
        "reshuffles",
        "door_cards",  # `close_door` cards waiting for step 5
        # the chase
        "exposed", "chase_round", "rooms", "wounded", "setbacks",
        "summoned",  # mastermind cards played in this round
        "barriers",  # obstacles standing
        "progress",  # one was broken in this lap
        # for playtests
        "executions", "converts",
    ),
    ("held", np.int32, SEATS),  # [seat] set of cards
    ("shown", np.int32, SEATS),  # [seat] set of weapons
    ("hand_size", np.int16, SEATS),
    ("public_size", np.int16, SEATS),  # [seat] as last announced
    ("public_shown", np.int32, SEATS),
    ("deck_size", np.int8, len(DECKS)),
    ("public_deck_size", np.int8, len(DECKS)),
    ("choice", np.int16, (len(CHOICES), SEATS)),  # [choice, seat] an action; 0 (`pass`) for none
    ("claims", np.uint8, (SEATS, len(CLAIMS))),  # [speaker, claim] set of seats
    ("lessons", np.uint8, (SEATS, len(LESSONS))),  # [seat, lesson] set of seats, by its latest information
    ("sights", np.uint8, (SEATS, len(FACTS))),  # [seat, fact] set of seats of which it ever saw that
    ("plan", np.int8, SEATS),  # [seat] the action card that it has announced, or NONE
    ("boasts", np.int8, SEATS),  # [seat] set of `say have` statements in this round
    ("deeds", np.int8, (SEATS, len(DEEDS))),  # [seat, deed] times
    ("votes", np.int8, (SEATS, 2 * SEATS)),  # [voter, target] times; twice round the table, to start at any seat
    ("hand", np.int8, (SEATS, HAND_CARDS)),  # [seat, card] copies
    # Few moves touch the rest, so it is not prefetched.
    ("plans_from", np.int16, SEATS),  # [seat] the first statement that may be an unjudged plan
    ("discards", np.int8, HAND_CARDS),  # [card] copies
    ("used", np.int16, CARD_COUNT),  # [card] times played or used
    ("drawn", np.int16, CARD_COUNT),  # [card] times taken from a deck or the discards
    ("powers", np.int8, CARD_COUNT),  # [card] the mastermind's own cards in hand
    ("deck", np.int8, (len(DECKS), MAX_DECK)),  # [deck, position] the top card is last
    ("pool", np.int16, HAND_CARDS),  # [card] copies; scratch space for shuffling, empty between moves
    ("owed", np.int16, SEATS),  # [seat] likewise: cards still to be dealt back
    ("opening", np.int32, SEATS),  # [seat] set of cards held at the start
)  # fmt: skip
