"""The tracer's working memory. Seats are counted from the player, who is seat 0."""

from collections.abc import MutableSequence, Sequence
from typing import Annotated

import numpy as np

from hiddenroles.agents.scripted.one_night.mind import Belief, Story
from hiddenroles.agents.scripted.one_night.wary.mind import WaryMind
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import has
from hiddenroles.envs.core.structs import MAX_PLACES, MAX_SEATS, Flag, Struct
from hiddenroles.envs.engine.jit.compiled import inlined
from hiddenroles.envs.one_night import moves, roles
from hiddenroles.envs.one_night.config import Config
from hiddenroles.envs.one_night.state import MAX_ACTS

SINCERE, HUNTED, ROGUE = range(3)  # the motive that a card gives: the village's, a wolf's, or any other
MOTIVES = 3
MAX_STEPS = MAX_SEATS * MAX_ACTS
NO_STORY = MAX_SEATS  # the place in `nights` of a story that says nothing


class Guess(Struct):
    """One account of a seat: the role that it was dealt, and whether its story is true."""

    role: int
    truthful: Flag
    chance: float  # of its night move and its words
    seat: int  # whose dealt card the story then gives away, or NONE
    card: int


class Step(Struct):
    """One seat's move, in a night that is being traced."""

    order: int
    seat: int
    second: Flag  # a zombie's use of the card that it drew
    told: Flag  # the seat's story leaves no choice of move
    action: int  # the next to try
    stop: int


class Cards(Struct):
    """The table at some point in that night."""

    weight: float
    card: Annotated[Array, np.int8, MAX_PLACES]  # [place]
    seen: Annotated[Array, np.int8, MAX_SEATS]  # [seat] what it last saw its own card to be


class TracerMind(WaryMind):
    # What follows from the roles.
    order: Annotated[Array, np.int64, roles.MAX_ROLES]  # [role] its hour's place in the night
    second_order: int  # and that of a zombie's second move
    move_share: Annotated[Array, np.float64, roles.MAX_ROLES, moves.HIDE + 1]  # [role, kind] of its night moves
    move_chance: Annotated[Array, np.float64, roles.MAX_ROLES, moves.HIDE + 1]  # the same, for each move of the kind
    stays: Annotated[Array, np.float64, roles.MAX_ROLES]  # [role] the chance that it moves no card
    movers: int  # set of roles that can move a card
    first_comers: int  # that find the cards as they were dealt
    changelings: int  # that can see their own card to be another
    # What follows from the observation.
    drew_unseen: Flag
    moved: int  # set of seats whose card another seat says that it moved
    excused: int  # that confessed after that
    words: Annotated[Array, np.float64, MAX_SEATS, 2, MOTIVES]  # [seat, truthful, motive] the chance of its words
    # The search.
    nights: Annotated[MutableSequence[Story], Story, MAX_SEATS + 1]  # [seat] the story to check
    own_night: Flag  # seat 0's is what really happened
    wakings_told: Flag  # one of them says who woke
    guesses: Annotated[Array, Guess, MAX_SEATS, 2 * MAX_PLACES]  # [seat, guess] the likeliest first
    guess_count: Annotated[Array, np.int64, MAX_SEATS]  # [seat]
    tried: Annotated[Array, np.int64, MAX_SEATS]  # [seat] how many of its guesses
    allowed: Annotated[Array, np.int64, MAX_SEATS]  # [seat] set of roles that the earlier seats' guesses leave it
    weight: Annotated[Array, np.float64, MAX_SEATS]  # [seat] of the earlier seats' guesses
    ceiling: Annotated[Array, np.float64, MAX_SEATS]  # [seat] the most that the later seats multiply that by
    fit: Annotated[Array, np.float64, MAX_SEATS, MAX_PLACES]  # [seat, role's column] the sum of its guesses' chances
    left: Annotated[Array, np.int64, roles.MAX_ROLES]  # [role] copies not yet dealt
    kept: Annotated[Array, np.int64, roles.MAX_ROLES]  # [role] copies that the player knows to have been spares
    deal: Annotated[Array, np.int8, MAX_SEATS]  # [seat]
    truthful: int  # set of seats
    steps: Annotated[MutableSequence[Step], Step, MAX_STEPS]
    cards: Annotated[Array, Cards, MAX_STEPS + 1]  # [step] before it
    total: float  # the weight of the nights so far
    grain: float  # the share of that below which a branch is followed only now and then
    least: float  # a weight below which that holds anyway
    followed: int  # branches, since the search last turned coarser
    owed: float  # the weight of the branches that were dropped since one was followed
    by_aim: Annotated[Sequence[Belief], Belief, 3]  # [aim] the nights that leave the player with it


@inlined
def motive_of(config: Config, card: int) -> int:
    return SINCERE if has(config.groups.village_side, card) else HUNTED if has(config.groups.wolves, card) else ROGUE
