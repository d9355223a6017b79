"""The roles, and the groups of them that the rules speak of. A group is a set of bits."""

SIDES = {
    "villager": "village",
    "werewolf": "wolves",
    "seer": "village",
    "thief": "village",
    "tanner": "tanner",
    "hunter": "village",
    "cia": "village",
    "madman": "wolves",
    "great_wolf": "wolves",
    "witch": "village",
    "vampire": "village",
    "gj_hunter": "village",
    "zombie": "village",
    "tengu": "wolves",
    "nurarihyon": "wolves",
}
ROLES = tuple(SIDES)
ROLE_COUNT = len(ROLES)
(
    VILLAGER, WEREWOLF, SEER, THIEF, TANNER, HUNTER, CIA, MADMAN,
    GREAT_WOLF, WITCH, VAMPIRE, GJ_HUNTER, ZOMBIE, TENGU, NURARIHYON,
) = range(ROLE_COUNT)  # fmt: skip


def group(*roles: int) -> int:
    return sum(1 << role for role in set(roles))


def _side(side: str) -> int:
    return group(*(role for role, name in enumerate(ROLES) if SIDES[name] == side))


VILLAGE_SIDE, WOLF_SIDE = _side("village"), _side("wolves")
WOLVES = group(WEREWOLF, GREAT_WOLF, TENGU, NURARIHYON)
WAKERS = WOLVES | group(CIA)

LOOKS_AT_SEAT = group(SEER, WITCH, TENGU)
LOOKS_AT_SPARES = group(SEER, TENGU)
SEES_SPARES = LOOKS_AT_SPARES | group(GREAT_WOLF)
SWAPS_WITH_SEAT = group(THIEF, NURARIHYON, VAMPIRE)
SWAPS_WITH_SPARE = group(VAMPIRE, ZOMBIE)
HIDES_SPARE = group(GJ_HUNTER)
MUST_ACT = group(GJ_HUNTER, ZOMBIE)  # unless every spare is hidden
MAY_DECLINE = (LOOKS_AT_SEAT | LOOKS_AT_SPARES | SWAPS_WITH_SEAT | SWAPS_WITH_SPARE | HIDES_SPARE) & ~MUST_ACT
