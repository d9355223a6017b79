"""The wary player's working memory. Seats are counted from the player, who is seat 0."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from hiddenroles.agents.scripted.one_night.mind import Mind
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.structs import MAX_ACTIONS, MAX_SEATS, Flag, Struct
from hiddenroles.envs.one_night import roles


class Conduct(Struct):
    """How one seat has talked, which its `Story` does not keep."""

    chance: float  # that a liar would have made its claims, when it made them
    evasions: int  # turns on which it owed a story or a report, and gave none
    confessed: Flag  # to having been dealt a wolf
    guessed: Flag  # it named the card of a seat that had yet to claim one
    clashed: Flag  # it made a claim that goes against an earlier speaker's
    target: int  # the seat that it last accused or promised to vote for
    doubt: float  # what a contradiction in its story costs a hypothesis in which it is sincere
    if_owning_up: float  # like `Story.if_lying`, for a dealt wolf that tells the truth


class WaryMind(Mind):
    place: int  # at the table
    covers: int  # set of roles that a liar might claim
    sayable: int  # set of the kinds of move that the game has
    in_deck: Annotated[Array, np.int64, roles.MAX_ROLES]  # [role] its copies, with each kind of wolf apart
    everything: Annotated[Array, np.int8, MAX_ACTIONS]  # a mask that allows every move
    conduct: Annotated[Sequence[Conduct], Conduct, MAX_SEATS]  # [seat]
    speaker: int  # whose lies are being weighed
    named: Annotated[Array, np.int64, MAX_SEATS]  # [seat] its dealt role according to the talk, or NONE
    free: Annotated[Array, np.float64, roles.MAX_ROLES]  # [role] copies that the talk has not accounted for
    unnamed: float  # their sum
    appeal: Annotated[Array, np.float64, roles.MAX_ROLES]  # [role] how well it would serve as a cover
    reports: Annotated[Array, np.float64, roles.MAX_ROLES]  # [role] the weight of all the reports that go with it
    claiming: int  # set of seats that claim a role
    ambiguous: int  # whose claims fit several roles
    confessing: int  # that confess
