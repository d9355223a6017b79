"""An observation, read into a struct. Seats are counted from the player, who is seat 0."""

from typing import Annotated

import numpy as np

from hiddenroles.agents.scripted.reading import Observation, read, read_choice, read_set
from hiddenroles.agents.scripted.styles import STYLE, Style
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import count, has, only
from hiddenroles.envs.core.layout import position
from hiddenroles.envs.core.structs import MAX_ACTIONS, NONE, Flag, Struct
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.engine.jit.intrinsics import copy_bytes
from hiddenroles.envs.mastermind import cards, features, roles, state
from hiddenroles.envs.mastermind.config import Config
from hiddenroles.envs.mastermind.state import SEATS

_MARKS, _CLAIMS, _FINDINGS, _DEEDS = len(features.MARKS), len(state.CLAIMS), len(state.FINDINGS), len(state.DEEDS)


class Mind(Struct):
    """The player's working memory for one decision. A field with no comment is as in the game's `State`."""

    style: Annotated[Style, STYLE]
    listed: Annotated[Array, np.uint16, MAX_ACTIONS]  # scratch space for a list of actions
    phase: int
    role: int  # its own
    round_number: int
    rounds_left: int
    handled: int
    party: int
    seen_dead: int
    victim: int
    unmasked: int  # the seat that is known to be the mastermind, or NONE
    held: int  # set of cards in its hand
    chasing: Flag  # the chase is on
    rooms: int
    setbacks: int
    wounded: Flag
    barriers: int
    duel_lead: int  # the explorer's total in a duel, less the mastermind's
    planning: int  # set of action cards that other seats have announced
    suspect: int  # the other party seat that it would most like to see executed
    urge: float  # to execute: above 0, the case against the suspect is strong enough
    marks: Annotated[Array, np.int64, _MARKS]  # [mark] set of seats
    deck: Annotated[Array, np.int64, cards.MASTERMIND_DECK]  # [deck] size
    learned: Annotated[Array, np.int64, _FINDINGS]  # [finding] set of seats
    claims: Annotated[Array, np.int64, SEATS, _CLAIMS]  # [speaker, claim] set of seats
    named: Annotated[Array, np.int64, SEATS]  # [speaker] set of seats in any of its claims
    deeds: Annotated[Array, np.int8, SEATS, _DEEDS]
    hand_size: Annotated[Array, np.int64, SEATS]
    shown: Annotated[Array, np.int64, SEATS]  # [seat] set of cards
    plan: Annotated[Array, np.int64, SEATS]
    said_have: Annotated[Array, np.int64, SEATS]
    offer: Annotated[Array, np.int64, SEATS]  # [seat] attack
    private: Annotated[Array, np.float64, SEATS]  # [seat] the chance that it is the mastermind, to the player
    public: Annotated[Array, np.float64, SEATS]  # by what the party knows
    blame: Annotated[Array, np.float64, SEATS]  # how much the player wants it executed; the seats add up to at most 1


@rule
def _read_seat(mind: Mind, config: Config, seen: Observation, seat: int) -> None:
    at, named = config.at, 0
    for claim in range(_CLAIMS):
        mind.claims[seat, claim] = seats = read_set(seen, at.claim, seat * _CLAIMS + claim)
        named |= seats
    mind.named[seat] = named
    copy_bytes(mind.deeds[seat], 0, seen.values, position(at.deed, seat, 0), _DEEDS)
    mind.hand_size[seat] = read(seen, at.hand_size, 0, seat)
    mind.shown[seat] = read_set(seen, at.shown, seat) << cards.FIRST_WEAPON
    mind.plan[seat] = read_choice(seen, at.plan, seat) - 1
    mind.said_have[seat] = read_set(seen, at.boast, seat)
    mind.offer[seat] = read(seen, at.offer, 0, seat)
    mind.seen_dead |= read(seen, at.alive, seat, 0) << seat
    if seat and mind.plan[seat] >= 0 and has(mind.party, seat):
        mind.planning |= only(mind.plan[seat])
    if seat and read(seen, at.role, seat, roles.MASTERMIND):
        mind.unmasked = seat


@rule
def read_observation(mind: Mind, config: Config, seen: Observation) -> None:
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
    mind.duel_lead = read(seen, at.strength, 0, 0) - read(seen, at.strength, 0, 1)
    for deck in range(cards.MASTERMIND_DECK):
        mind.deck[deck] = read(seen, at.deck_size, 0, deck)
    for fact in range(_FINDINGS):
        mind.learned[fact] = read_set(seen, at.learned, fact)
    mind.seen_dead = mind.planning = 0
    mind.unmasked = NONE
    for seat in range(config.players):
        _read_seat(mind, config, seen, seat)


@rule
def holding(mind: Mind, group: int) -> int:
    """How many kinds of card in `group` it holds. The mastermind's jokers count for any."""
    return count(mind.held & (group | cards.JOKERS if mind.role == roles.MASTERMIND else group))
