"""The state of one game in progress. A place is a seat, or `players` + the index of a spare."""

from typing import Annotated

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.structs import MAX_SEATS, GameState, Names
from hiddenroles.envs.one_night.roles import MAX_HOUSE_ROLES

MAX_LAPS = 8
MAX_SPARES = 3
MAX_ACTS = 2  # the zombie acts twice in a night: it draws, then uses what it drew

_phases = Names()  # the hours are in the order of the Japanese boxes; a game's own order is its `Cast.night`
HIDE_HOUR = _phases.add("hide")
LOOK_HOUR = _phases.add("look")
WOLF_HOUR = _phases.add("wolves")
MINION_HOUR = _phases.add("minion")
MASON_HOUR = _phases.add("mason")
TENGU_HOUR = _phases.add("tengu")
DRAW_HOUR = _phases.add("zombie_draw")
USE_HOUR = _phases.add("zombie_use")
THIEF_HOUR = _phases.add("thief")
ROBBER_HOUR = _phases.add("robber")
NURARIHYON_HOUR = _phases.add("nurarihyon")
VAMPIRE_HOUR = _phases.add("vampire")
TROUBLEMAKER_HOUR = _phases.add("troublemaker")
DRUNK_HOUR = _phases.add("drunk")
INSOMNIAC_HOUR = _phases.add("insomniac")
HOUSE_HOUR = len(_phases)  # the first of one for each house role, whose key replaces the name
_phases += [f"house {number}" for number in range(MAX_HOUSE_ROLES)]
TALKING = _phases.add("talk")
VOTING = _phases.add("vote")
SHOOTING = _phases.add("shoot")
OVER = _phases.add("over")
PHASES = tuple(_phases)

ENDINGS = ("tanner", "peace", "all_lose", "village", "good_job", "draw", "wolves")
TANNER_WINS, PEACE, ALL_LOSE, VILLAGE_WINS, GOOD_JOB, DRAW, WOLVES_WIN = range(len(ENDINGS))


class State(GameState):
    lap: int  # of talk, from 0
    hidden: int  # set of spares
    awake: int  # set of seats that have woken with the wolves
    watchers: int  # set of seats that have seen those, unseen
    masons: int  # set of seats that have woken as masons
    executed: int  # set of seats
    asked: int  # set of hunters that have had their shot
    own_card: Annotated[Array, np.int8, MAX_SEATS]  # [seat] what it last saw its own card to be
    ballot: Annotated[Array, np.int8, MAX_SEATS]  # [seat] a seat, or NONE
    shot: Annotated[Array, np.int8, MAX_SEATS]  # [seat] a seat, or NONE
    promise: Annotated[Array, np.int8, MAX_SEATS]  # [seat] its first `say vote`, or NONE
    seen_dealt: Annotated[Array, np.int16, MAX_SEATS]  # [seat] set of places whose dealt card it has seen
    wolves_known: Annotated[Array, np.int16, MAX_SEATS]  # [seat] set of seats that it last knew to hold a wolf
    others_known: Annotated[Array, np.int16, MAX_SEATS]  # [seat] set of seats that it last knew not to
    night_move: Annotated[Array, np.int8, MAX_SEATS, MAX_ACTS]  # [seat, act] an action, or NONE
    night_card: Annotated[Array, np.int8, MAX_SEATS, MAX_ACTS]  # [seat, act] the one card looked at or received
    missing: Annotated[Array, np.int8, MAX_SEATS, MAX_ACTS]  # [seat, act] set of spares it saw to be hidden, or NONE
    spares_seen: Annotated[Array, np.int8, MAX_SEATS, MAX_SPARES]  # [seat, spare] a role, or NONE
    said: Annotated[Array, np.int16, MAX_LAPS, MAX_SEATS]  # [lap, seat] an action
