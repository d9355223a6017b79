"""The roles, and the groups of them that the rules speak of. A group is a set of bits."""

SIDES: dict[str, str] = {}  # each role in order, and its side


def _role(name: str, side: str) -> int:
    SIDES[name] = side
    return len(SIDES) - 1


VILLAGER = _role("villager", "village")
WEREWOLF = _role("werewolf", "wolves")
SEER = _role("seer", "village")
THIEF = _role("thief", "village")
TANNER = _role("tanner", "tanner")
HUNTER = _role("hunter", "village")
CIA = _role("cia", "village")
MADMAN = _role("madman", "wolves")
GREAT_WOLF = _role("great_wolf", "wolves")
WITCH = _role("witch", "village")
VAMPIRE = _role("vampire", "village")
GJ_HUNTER = _role("gj_hunter", "village")
ZOMBIE = _role("zombie", "village")
TENGU = _role("tengu", "wolves")
NURARIHYON = _role("nurarihyon", "wolves")
ROLES = tuple(SIDES)
ROLE_COUNT = len(ROLES)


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
