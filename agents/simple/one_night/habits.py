"""What sets one simple One Night player apart, and its working memory. Seats are counted from the player."""

from typing import Annotated

import numpy as np

from hiddenroles.agents.scripted.one_night.mind import Mind
from hiddenroles.agents.simple import habit
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.structs import MAX_ACTIONS, MAX_SEATS, Flag, Struct


class Habits(Struct):
    # Points of suspicion for a seat's own words.
    confession: float = habit(0.96, 3, 9)
    awake: float = habit(0.9, 2, 7)
    contradicts_me: float = habit(0.8, 1.5, 6)
    overclaimed: float = habit(0.7, 0.5, 3)  # more seats claim its role than the deck allows
    changed_story: float = habit(0.65, 0.5, 4)
    silence: float = habit(0.6, 0.2, 2)
    plain_claim: float = habit(0.5, -0.5, 1.2)
    report: float = habit(0.55, -1.5, 0.4)
    accusing: float = habit(0.25, -0.3, 0.9)
    urging_peace: float = habit(0.25, 0.2, 1.5)
    revenge: float = habit(0.5, 0.3, 3)
    speaking_late: float = habit(0.25, -0.6, 0.6)
    # And for what others say of it.
    seen_wolf: float = habit(0.95, 1, 4)
    seen_innocent: float = habit(0.8, 0.5, 3)
    robbed: float = habit(0.7, 0.5, 3)
    accused: float = habit(0.7, 0.1, 1.3)
    vouched: float = habit(0.5, 0.1, 1)
    bandwagon: float = habit(0.6, 0.1, 1.6)
    discounting: float = habit(0.55, 0.3, 1.5)  # of a suspect's word
    first_word: float = habit(0.25, -0.7, 0.7)  # above 0, it believes earlier seats more
    follows_switches: float = habit(0.8, 1, 5)  # the suspicion below which it believes a seat that tells of one
    # The vote.
    softness: float = habit(0.45, 0.1, 0.7)
    ties: float = habit(0.55, 1, 3)
    peace_on_sight: float = habit(0.8)
    peace_on_word: float = habit(0.55, 0.5, 3.5)  # the suspicion that it overlooks when others speak for peace
    # The night.
    looks_at_spares: float = habit(0.8, 0.05, 1)
    declines: float = habit(0.25, 0.05, 0.6)
    picks_neighbour: float = habit(0.15)
    notices_robbery: float = habit(0.5)
    # Talk.
    role_first: float = habit(0.4)
    role_after: float = habit(0.5)  # it names its role after its report
    villager_claims: float = habit(0.8, 0.6, 1.6)  # a chance, so from 1 up it always does
    holds_back: float = habit(0.15, 0.2, 1)  # the chance that it waits a lap before its story
    accuses: float = habit(0.85, 0.2, 2)
    vouches: float = habit(0.5, 0.1, 1)
    announces: float = habit(0.55, 0.2, 2)
    passes: float = habit(0.55, 0.1, 1.5)
    repeats: float = habit(0.2, 0.2, 1.5)
    needs_grounds: float = habit(0.65, 0.2, 2)  # the suspicion below which it names nobody
    # Weights of a deceiver's stories.
    as_villager: float = habit(0.8, 0.3, 3)
    frames: float = habit(0.5, 0.1, 2)
    clears: float = habit(0.45, 0.1, 1.5)
    fakes_spares: float = habit(0.4, 0.1, 1.5)
    fakes_swap: float = habit(0.45, 0.1, 1.5)
    fakes_switch: float = habit(0.5, 0.1, 1.5)
    fakes_dawn: float = habit(0.4, 0.1, 1.5)  # that it saw its own card, unchanged
    keeps_silent: float = habit(0.25, 0.1, 1.5)
    only_accuses: float = habit(0.25, 0.1, 1.5)
    counter_claims: float = habit(0.35, 1, 6)
    fakes_peace: float = habit(0.25, 0.1, 1)
    # A deceiver's vote.
    with_partner: float = habit(0.6, 1, 6)
    with_crowd: float = habit(0.75, 0.3, 1.5)
    sells_partner: float = habit(0.12)
    breaks_word: float = habit(0.3)


class Player(Struct):
    habits: Habits
    mind: Mind  # the observation
    listed: Annotated[Array, np.uint16, MAX_ACTIONS]  # scratch space for a list of actions
    place: int  # at the table
    wolves: int  # set of seats that it knows to hold a wolf, itself included
    innocents: int  # and to hold none
    sincere: Flag
    manner: Annotated[Array, np.float64, MAX_SEATS]  # [seat] suspicion from its own words
    score: Annotated[Array, np.float64, MAX_SEATS]  # [seat] how much the player wants it executed
    target: Annotated[Array, np.float64, MAX_SEATS]  # [seat] the chance that the player picks it
    top: float  # the best score
