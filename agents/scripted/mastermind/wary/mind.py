"""What the wary player works out from an observation. Seats are counted from the player, who is seat 0."""

from typing import Annotated

import numpy as np

from hiddenroles.agents.scripted.mastermind.mind import Mind, read_observation
from hiddenroles.agents.scripted.reading import Observation, read, read_choice
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import count, has, lowest, only
from hiddenroles.envs.core.structs import Flag
from hiddenroles.envs.engine.jit.compiled import inlined, rule
from hiddenroles.envs.mastermind import cards, features, roles, state
from hiddenroles.envs.mastermind.config import Config
from hiddenroles.envs.mastermind.state import SEATS


class WaryMind(Mind):
    """Here `blame` is what an explorer would believe, or a deceiver pretends to. Only a convert's `private` differs."""

    bluffs: int  # in its hand
    proposing: Flag  # it has sealed `act execute`
    on_show: int  # set of weapons that the party has shown
    unheard: int  # set of seats that may have had no turn to speak since their last face-down card
    hunted: Flag  # an execution would probably fall on the player
    liars: int  # set of seats that have said what no explorer could
    reported: int  # set of seats that others, liars apart, have reported guilty
    reporters: int  # set of other seats, liars apart, that have reported a check or a body
    accusers: Annotated[Array, np.int64, SEATS]  # [seat] how many of the party accuse it, liars and the player apart
    as_mastermind: Annotated[Array, np.float64, SEATS]  # [seat] how well its conduct and fate fit that role
    as_convert: Annotated[Array, np.float64, SEATS]


@rule
def read_table(mind: WaryMind, config: Config, seen: Observation) -> None:
    read_observation(mind, config, seen)
    mind.bluffs = read(seen, config.at.hand, 0, cards.BLUFF)
    mind.proposing = read_choice(seen, config.at.action, 0) - 1 == state.EXECUTE
    mind.unheard = 0
    if mind.phase != state.DISCUSS and mind.phase != state.OBSTACLE_DEBATE:
        mind.unheard = mind.marks[features.LAID_CARD]
    elif not read(seen, config.at.clock, 0, features.LAP):  # those between the player and the leader speak later
        mind.unheard = only(lowest(mind.marks[features.LEADER] & ~1 | only(config.players))) - 1
    mind.on_show = 0
    for seat in range(config.players):
        mind.on_show |= mind.shown[seat] if has(mind.party, seat) else 0


@inlined
def findings(mind: WaryMind, fact: int) -> int:
    """The seats of which an explorer has learned `fact`, or a deceiver has said so."""
    return int(mind.learned[fact] if mind.role == roles.EXPLORER else mind.claims[0, fact])


@inlined
def checks_told(mind: WaryMind, seat: int) -> int:
    """The seats on which `seat` has reported a check."""
    return int(mind.claims[seat, state.GUILTY] | mind.claims[seat, state.CLEAR])


@inlined
def bodies_told(mind: WaryMind, seat: int) -> int:
    """The seats whose bodies `seat` has reported on, less those that everyone saw die."""
    return int((mind.claims[seat, state.DEAD] | mind.claims[seat, state.ALIVE]) & ~mind.seen_dead)


@rule
def spare_cards(mind: WaryMind, seat: int) -> int:
    """Its face-down cards of step 4, less one for each report. Below 0, it has reported more than it can have seen."""
    return int(mind.deeds[seat, state.LAID_CARD]) - count(checks_told(mind, seat)) - count(bodies_told(mind, seat))
