"""What a role is, and the built-in ones. A role's number is its place in the table, which grows only at its end."""

from typing import Any, NamedTuple

SEAT, SPARE, SPARES = "seat", "spare", "spares"  # another seat's card, one spare, and more than one


class Role(NamedTuple):
    """A role's declaration. A house role has the same fields, and docs/house-roles.md explains each."""

    name: str  # for display, like the next
    name_ja: str
    side: str = "village"
    wolf: bool = False  # its death wins for the village
    wakes_with: str = "nobody"  # "wolves" or "masons", who all see each other
    sees: tuple[str, ...] = ()  # without being asked: "wolves", who do not see it; all SPARES; at dawn, "own_card"
    hour: str | None = None  # in which it makes its move, or sees the spares
    looks_at: tuple[str, ...] = ()  # its one move is a look, a swap or a switch
    swaps_with: tuple[str, ...] = ()
    sees_new_card: bool = True  # after a swap
    switches: bool = False  # two other seats' cards, unseen
    must_act: bool = False

    @property
    def moves_cards(self) -> bool:
        return bool(self.swaps_with or self.switches)

    @property
    def has_move(self) -> bool:
        return bool(self.looks_at or self.moves_cards or self.must_act)


BUILT_IN: dict[str, Role] = {}


def _add(key: str, role: Role) -> int:
    BUILT_IN[key] = role
    return len(BUILT_IN) - 1


def _wolf(name: str, name_ja: str, **fields: Any) -> Role:
    return Role(name, name_ja, "wolves", wolf=True, wakes_with="wolves", **fields)


# Four roles have a rule in code as well. The hunter shoots. The CIA may not claim its role. The GJ hunter's move is to
# hide a spare, for an ending of its own. The zombie has a second hour, in which it plays the role that it drew.
VILLAGER = _add("villager", Role("Villager", "村人"))
WEREWOLF = _add("werewolf", _wolf("Werewolf", "人狼"))
SEER = _add("seer", Role("Seer", "占い師", hour="look", looks_at=(SEAT, SPARES)))
THIEF = _add("thief", Role("Thief", "怪盗", hour="thief", swaps_with=(SEAT,)))
TANNER = _add("tanner", Role("Tanner", "吊人", side="tanner"))
HUNTER = _add("hunter", Role("Hunter", "狩人"))
CIA = _add("cia", Role("CIA", "CIA", wakes_with="wolves"))
MADMAN = _add("madman", Role("Madman", "狂人", side="wolves"))
GREAT_WOLF = _add("great_wolf", _wolf("Great Wolf", "大狼", hour="wolves", sees=(SPARES,)))
WITCH = _add("witch", Role("Witch", "魔女", hour="look", looks_at=(SEAT,)))
VAMPIRE = _add("vampire", Role("Vampire", "吸血鬼", hour="vampire", swaps_with=(SEAT, SPARE)))
GJ_HUNTER = _add("gj_hunter", Role("GJ Hunter", "GJハンター", hour="hide", must_act=True))
ZOMBIE = _add("zombie", Role("Zombie", "ゾンビ", hour="zombie_draw", swaps_with=(SPARE,), must_act=True))
TENGU = _add("tengu", _wolf("Tengu", "てんぐ", hour="tengu", looks_at=(SEAT, SPARES)))
NURARIHYON = _add("nurarihyon", _wolf("Nurarihyon", "ぬらりひょん", hour="nurarihyon", swaps_with=(SEAT,)))
JAPANESE_ROLES = tuple(BUILT_IN)  # the rest are Ultimate's
MINION = _add("minion", Role("Minion", "手下", side="wolves", sees=("wolves",)))
MASON = _add("mason", Role("Mason", "共有者", wakes_with="masons"))
ROBBER = _add("robber", Role("Robber", "強盗", hour="robber", swaps_with=(SEAT,)))
TROUBLEMAKER = _add("troublemaker", Role("Troublemaker", "いたずらっ子", hour="troublemaker", switches=True))
DRUNK = _add("drunk", Role("Drunk", "酔っ払い", hour="drunk", swaps_with=(SPARE,), sees_new_card=False, must_act=True))
INSOMNIAC = _add("insomniac", Role("Insomniac", "不眠症", sees=("own_card",)))

ROLES = tuple(BUILT_IN)
SIDES = {key: role.side for key, role in BUILT_IN.items()}
MAX_HOUSE_ROLES = 10  # they are numbered after the built-in ones
MAX_ROLES = len(ROLES) + MAX_HOUSE_ROLES
