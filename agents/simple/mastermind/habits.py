"""What sets one simple Mastermind player apart, and its working memory. Seats are counted from the player."""

from typing import Annotated

import numpy as np

from hiddenroles.agents.scripted.mastermind.mind import Mind
from hiddenroles.agents.simple import habit
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.structs import MAX_ACTIONS, Flag, Struct
from hiddenroles.envs.mastermind.state import SEATS


class Habits(Struct):
    # Points of suspicion for a seat's own words and deeds.
    impossible_claim: float = habit(0.65, 2, 9)  # such as more checks than it has laid cards
    contradicts_me: float = habit(0.85, 2, 8)
    crying_guilty: float = habit(0.35, 0.3, 2.5)
    accusing: float = habit(0.25, 0.1, 0.7)
    revenge: float = habit(0.45, 0.3, 2)
    near_door: float = habit(0.7, 0.4, 2.5)
    broken_plan: float = habit(0.6, 0.4, 2.5)
    proposing: float = habit(0.3, 0.1, 0.7)
    laying_cards: float = habit(0.25, 0.05, 0.4)
    silence: float = habit(0.25, 0.2, 1)
    helping: float = habit(0.4, 0.1, 0.7)  # a point in its favour, for a shown weapon or a broken door
    # And for what others say of it.
    checked_guilty: float = habit(0.95, 1.5, 6)
    checked_clear: float = habit(0.8, 0.5, 4)
    accused: float = habit(0.7, 0.1, 1.3)
    vouched: float = habit(0.5, 0.1, 0.8)
    bandwagon: float = habit(0.5, 0.1, 0.8)  # for each earlier vote
    discounting: float = habit(0.55, 0.2, 1.5)  # of a suspect's word
    # Executions. The first four are the suspicion that it needs.
    proposes_at: float = habit(1, 1, 4)
    consents_at: float = habit(0.85, 0.2, 3)
    strikes_at: float = habit(0.6, 0.2, 3)
    pleads_below: float = habit(0.5, 0.1, 1.5)
    hurry: float = habit(0.85, 2, 9)  # the rounds left at which it starts to need less
    softness: float = habit(0.4, 0.1, 0.6)
    ties: float = habit(0.6, 1, 3)
    # Weights of moves, against about 1 for passing or searching.
    barricades: float = habit(0.7, 0.03, 0.6)
    seeks_hints: float = habit(0.85, 0.2, 1)  # a share; the rest goes to weapons
    checks: float = habit(1, 3, 40)
    checks_bodies: float = habit(0.92, 2, 40)
    clears_obstacles: float = habit(0.85, 0.5, 10)
    bluffs: float = habit(0.4, 0.02, 0.4)
    meddles: float = habit(0.5, 0.05, 1.5)  # by confiscating and reshuffling
    traps_suspect: float = habit(0.3, 0.5, 5)
    shows: float = habit(0.6, 0.1, 3)
    gives: float = habit(0.3, 0.1, 1)
    reports_innocence: float = habit(0.85, 2, 40)
    accuses: float = habit(0.8, 0.3, 5)
    vouches: float = habit(0.5, 0.1, 1.5)
    announces: float = habit(0.6, 0.2, 4)
    boasts: float = habit(0.5, 0.2, 3)
    needs_grounds: float = habit(0.8, 0.3, 2.5)  # the suspicion below which it accuses nobody
    # As the mastermind or the convert.
    invents_guilt: float = habit(0.5, 0.05, 2)
    invents_innocence: float = habit(0.4, 0.05, 1)
    invents_from: float = habit(0.6, 2, 6)  # a round
    careless: float = habit(0.2)  # it reports a check without having laid a card
    counter_claims: float = habit(0.6, 2, 40)
    covers: float = habit(0.5, 0.1, 1)  # with bluffs
    shuts_doors: float = habit(0.75, 0.5, 30)
    pushes: float = habit(0.5, 0.3, 3)  # the suspicion that it adds to the case for an execution
    breaks_word: float = habit(0.25, 0.1, 0.6)
    lurks: float = habit(0.8, 0.2, 10)
    withholds: float = habit(0.6, 0.5, 1)  # the share of its help that it keeps back


class Player(Struct):
    habits: Habits
    mind: Mind  # the observation
    listed: Annotated[Array, np.uint16, MAX_ACTIONS]  # scratch space for a list of actions
    sincere: Flag
    guilty: int  # set of other seats that it knows to be on the mastermind's side
    manner: Annotated[Array, np.float64, SEATS]  # [seat] suspicion from its own words and deeds
    score: Annotated[Array, np.float64, SEATS]  # [seat] how much the player wants it executed
    target: Annotated[Array, np.float64, SEATS]  # [seat] the chance that the player picks it, among the party
    top: float  # the best score in the party
