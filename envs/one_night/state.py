"""The state of one game in progress. A place is a seat, or `players` + the index of a spare."""

from typing import Annotated

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.structs import MAX_SEATS, GameState, Names

MAX_LAPS = 8
MAX_SPARES = 2
MAX_ACTS = 2  # the zombie acts twice in a night: it draws, then uses what it drew

_phases = Names()
HIDE_HOUR = _phases.add("hide")
LOOK_HOUR = _phases.add("look")
WOLF_HOUR = _phases.add("wolves")
TENGU_HOUR = _phases.add("tengu")
DRAW_HOUR = _phases.add("zombie_draw")
USE_HOUR = _phases.add("zombie_use")
THIEF_HOUR = _phases.add("thief")
NURARIHYON_HOUR = _phases.add("nurarihyon")
VAMPIRE_HOUR = _phases.add("vampire")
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
