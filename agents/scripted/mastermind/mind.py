"""An observation, read into a record. Seats are counted from the player, who is seat 0."""

import numpy as np

from hiddenroles.agents.scripted.reading import read, read_choice, read_set
from hiddenroles.agents.scripted.styles import STYLE
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import count, has, only
from hiddenroles.envs.core.structs import NONE, Record, numbers, record
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, features, roles, state
from hiddenroles.envs.mastermind.state import SEATS

_MARKS, _CLAIMS, _LESSONS = len(features.MARKS), len(state.CLAIMS), len(state.LESSONS)

MIND = record(
    ("style", STYLE),
    *numbers(
        "phase", "role", "round_number", "rounds_left", "handled",
        "party", "seen_dead",  # sets of seats
        "victim", "unmasked",  # seats, or NONE
        "held",  # set of cards
        "chasing", "rooms", "setbacks", "wounded", "barriers",
        "lead",  # the explorer's total in a duel, less the mastermind's
        "planning",  # set of action cards that other seats have announced
        "suspect",  # the other party seat that it would most like to see executed
    ),
    ("marks", np.int64, _MARKS),  # [mark] set of seats
    ("deck", np.int64, cards.MASTERMIND_DECK),  # [deck] size
    ("lessons", np.int64, _LESSONS),  # [lesson] set of seats
    ("claims", np.int64, (SEATS, _CLAIMS)),  # [speaker, claim] set of seats
    ("deeds", np.int64, (SEATS, len(state.DEEDS))),
    ("hand_size", np.int64, SEATS),
    ("shown", np.int64, SEATS),  # [seat] set of cards
    ("plan", np.int64, SEATS),
    ("boasts", np.int64, SEATS),
    ("offer", np.int64, SEATS),  # [seat] attack
    ("private", np.float64, SEATS),  # [seat] the chance that it is the mastermind, by all that the player knows
    ("public", np.float64, SEATS),  # by what the party knows
    ("blame", np.float64, SEATS),  # how much the player wants it executed; the seats add up to at most 1
)  # fmt: skip


@rule
def _read_seat(mind: Record, config: Record, seen: Array, seat: int) -> None:
    at = config.at
    for claim in range(_CLAIMS):
        mind.claims[seat, claim] = read_set(seen, at.claim, seat * _CLAIMS + claim)
    for deed in range(at.deed.width):
        mind.deeds[seat, deed] = read(seen, at.deed, seat, deed)
    mind.hand_size[seat] = read(seen, at.hand_size, 0, seat)
    mind.shown[seat] = read_set(seen, at.shown, seat) << cards.FIRST_WEAPON
    mind.plan[seat] = read_choice(seen, at.plan, seat) - 1
    mind.boasts[seat] = read_set(seen, at.boast, seat)
    mind.offer[seat] = read(seen, at.offer, 0, seat)
    mind.seen_dead |= read(seen, at.alive, seat, 0) << seat
    if seat and mind.plan[seat] >= 0 and has(mind.party, seat):
        mind.planning |= only(mind.plan[seat])
    if seat and read(seen, at.role, seat, roles.MASTERMIND):
        mind.unmasked = seat


@rule
def read_observation(mind: Record, config: Record, seen: Array) -> None:
    at = config.at
    mind.phase = read_choice(seen, at.phase, 0)
    mind.role = read_choice(seen, at.role, 0)
    mind.round_number = read(seen, at.clock, 0, features.ROUND)
    mind.rounds_left = read(seen, at.clock, 0, features.ROUNDS_LEFT)
    mind.handled = read(seen, at.clock, 0, features.HANDLED)
    for mark in range(_MARKS):
        mind.marks[mark] = read_set(seen, at.mark, mark)
    mind.party = mind.marks[features.PARTY]
    mind.victim = read_choice(seen, at.mark, features.VICTIM)
    mind.held = read_set(seen, at.hand, 0)
    mind.chasing = read(seen, at.chase, 0, features.EXPOSED)
    mind.rooms = read(seen, at.chase, 0, features.ROOMS)
    mind.setbacks = read(seen, at.chase, 0, features.SETBACKS)
    mind.wounded = read(seen, at.chase, 0, features.WOUNDED)
    mind.barriers = read(seen, at.chase, 0, features.BARRIERS)
    mind.lead = read(seen, at.strength, 0, 0) - read(seen, at.strength, 0, 1)
    for deck in range(cards.MASTERMIND_DECK):
        mind.deck[deck] = read(seen, at.deck_size, 0, deck)
    for lesson in range(_LESSONS):
        mind.lessons[lesson] = read_set(seen, at.learned, lesson)
    mind.seen_dead = mind.planning = 0
    mind.unmasked = NONE
    for seat in range(config.players):
        _read_seat(mind, config, seen, seat)


@rule
def holding(mind: Record, group: int) -> int:
    """How many kinds of card in `group` it holds. The mastermind's jokers count for any."""
    return count(mind.held & (group | cards.JOKERS if mind.role == roles.MASTERMIND else group))
