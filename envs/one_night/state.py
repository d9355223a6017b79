"""The record of one game in progress. A place is a seat, or `players` + the index of a spare."""

import numpy as np

from hiddenroles.envs.core.structs import GAME_FIELDS, MAX_SEATS, numbers, record

MAX_LAPS = 8
MAX_SPARES = 2
MAX_ACTS = 2  # the zombie acts twice in a night: it draws, then uses what it drew

PHASES = (
    "hide", "look", "wolves", "tengu", "zombie_draw", "zombie_use", "thief", "nurarihyon", "vampire",
    "talk", "vote", "shoot", "over",
)  # fmt: skip
(
    HIDE_HOUR, LOOK_HOUR, WOLF_HOUR, TENGU_HOUR, DRAW_HOUR, USE_HOUR, THIEF_HOUR, NURARIHYON_HOUR, VAMPIRE_HOUR,
    TALKING, VOTING, SHOOTING, OVER,
) = range(len(PHASES))  # fmt: skip

ENDINGS = ("tanner", "peace", "all_lose", "village", "good_job", "draw", "wolves")
TANNER_WINS, PEACE, ALL_LOSE, VILLAGE_WINS, GOOD_JOB, DRAW, WOLVES_WIN = range(len(ENDINGS))

STATE = record(
    *GAME_FIELDS,
    *numbers(
        "lap",
        "hidden",  # set of spares
        "awake",  # set of seats that have woken with the wolves
        "executed",  # set of seats
        "asked",  # set of hunters that have had their shot
    ),
    ("own_card", np.int8, MAX_SEATS),  # [seat] what it last saw its own card to be
    ("ballot", np.int8, MAX_SEATS),  # [seat] a seat, or NONE
    ("shot", np.int8, MAX_SEATS),  # [seat] a seat, or NONE
    ("promise", np.int8, MAX_SEATS),  # [seat] its first `say vote`, or NONE
    ("seen_dealt", np.int16, MAX_SEATS),  # [seat] set of places whose dealt card it has seen
    ("wolves_known", np.int16, MAX_SEATS),  # [seat] set of seats that hold a wolf, by its latest information
    ("others_known", np.int16, MAX_SEATS),  # [seat] set of seats that do not
    ("night_move", np.int8, (MAX_SEATS, MAX_ACTS)),  # [seat, act] an action, or NONE
    ("night_card", np.int8, (MAX_SEATS, MAX_ACTS)),  # [seat, act] the one card looked at or received
    ("missing", np.int8, (MAX_SEATS, MAX_ACTS)),  # [seat, act] set of spares it saw to be hidden, or NONE
    ("spares_seen", np.int8, (MAX_SEATS, MAX_SPARES)),  # [seat, spare] a role, or NONE
    ("said", np.int16, (MAX_LAPS, MAX_SEATS)),  # [lap, seat] an action
)
