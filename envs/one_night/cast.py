"""What follows from a game's roles: the groups that the rules speak of, and the order of the night."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from hiddenroles.envs.core.structs import Struct
from hiddenroles.envs.one_night import roles, state
from hiddenroles.envs.one_night.house_roles import house_roles
from hiddenroles.envs.one_night.roles import SEAT, SPARE, SPARES, Role


class Groups(Struct):
    """Each is a set of roles, as bits. It holds built-in and house roles, whether or not the deck has them."""

    village_side: int
    wolf_side: int
    tanners: int
    wolves: int
    wakers: int  # with the wolves
    masons: int
    sees_wolves: int  # unseen, as the minion does
    sees_own_card: int  # at the end of the night
    shown_spares: int  # all of them, without being asked
    sees_spares: int  # several, by being shown them or by a look
    looks_at_seat: int
    looks_at_spare: int  # one
    looks_at_spares: int  # two, or the only one
    lone_wolves: int  # may look at one spare if they wake alone; empty without the option
    swaps_with_seat: int
    swaps_with_spare: int
    swaps_unseen: int  # those of the last two that do not see the new card
    switches: int
    hides_spare: int
    must_act: int  # unless hidden spares leave it no move
    may_decline: int


class Cast:
    """The roles of one game, from checked options. House roles are numbered after the built-in ones."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.ultimate = options["edition"] == "ultimate"
        self.roles = roles.BUILT_IN | house_roles(options)
        self.keys = tuple(self.roles)
        self.deck = sorted(map(self.keys.index, options["deck"] or options["fixed_deal"]))
        self.in_deck = sum(1 << role for role in set(self.deck))
        self.spares = len(self.deck) - options["players"]
        self.groups = self._groups(options.get("lone_wolf", False))
        own_hours = self.keys[len(roles.ROLES) :]
        self.phases = (
            *state.PHASES[: state.HOUSE_HOUR],
            *own_hours,
            *state.PHASES[state.HOUSE_HOUR + len(own_hours) :],
        )
        self.acting = [0] * state.TALKING  # [hour] the dealt roles that move in it, or are shown the spares
        for number, (key, role) in enumerate(self.roles.items()):
            if role.hour:
                self.acting[self.phases.index(key if " " in role.hour else role.hour)] |= 1 << number
        self.acting[state.USE_HOUR] = 1 << roles.ZOMBIE
        self.night = [hour for hour in self._order() if self.holds(self.awake_in(hour))]  # the hours that are held
        self.asked = [hour for hour in self.night if self.holds(self._choosing_in(hour))]  # those with turns

    def holds(self, group: int) -> bool:
        """Whether the deck has a role of the group."""
        return bool(self.in_deck & group)

    def group(self, belongs: Callable[[Role], object]) -> int:
        return sum(1 << number for number, role in enumerate(self.roles.values()) if belongs(role))

    def awake_in(self, hour: int) -> int:
        """The roles that move or see something in that hour."""
        groups = self.groups
        seeing = {
            state.WOLF_HOUR: groups.wakers,
            state.MINION_HOUR: groups.sees_wolves,
            state.MASON_HOUR: groups.masons,
            state.INSOMNIAC_HOUR: groups.sees_own_card,
        }
        return self.acting[hour] | int(seeing.get(hour, 0))

    def _choosing_in(self, hour: int) -> int:
        lone_wolves = self.groups.lone_wolves if hour == state.WOLF_HOUR else 0
        return self.acting[hour] & (self.groups.must_act | self.groups.may_decline) | lone_wolves

    def _order(self) -> list[int]:
        """Every hour, held or not. House roles that name the same place keep their alphabetical order."""
        hours = list(range(state.HOUSE_HOUR))
        if self.ultimate:
            hours.remove(state.LOOK_HOUR)
            hours.insert(hours.index(state.MASON_HOUR) + 1, state.LOOK_HOUR)

        def placed(relation: str, hour: int) -> list[int]:
            wanted = f"{relation} {self.phases[hour]}"
            return [self.phases.index(key) for key, role in self.roles.items() if role.hour == wanted]

        return [each for hour in hours for each in (*placed("before", hour), hour, *placed("after", hour))]

    def _groups(self, lone_wolf: bool) -> Groups:
        groups: Groups = np.zeros(1, Groups.dtype)[0]
        group = self.group
        groups.village_side = group(lambda role: role.side == "village")
        groups.wolf_side = group(lambda role: role.side == "wolves")
        groups.tanners = group(lambda role: role.side == "tanner")
        groups.wolves = group(lambda role: role.wolf)
        groups.wakers = group(lambda role: role.wakes_with == "wolves")
        groups.masons = group(lambda role: role.wakes_with == "masons")
        groups.sees_wolves = group(lambda role: "wolves" in role.sees)
        groups.sees_own_card = group(lambda role: "own_card" in role.sees)
        groups.shown_spares = group(lambda role: SPARES in role.sees)
        groups.looks_at_seat = group(lambda role: SEAT in role.looks_at)
        groups.looks_at_spare = group(lambda role: SPARE in role.looks_at)
        groups.looks_at_spares = group(lambda role: SPARES in role.looks_at)
        groups.sees_spares = groups.shown_spares | groups.looks_at_spares
        # A seat has room for one move, so a wolf with an ability of its own keeps to that.
        groups.lone_wolves = groups.wolves & groups.wakers & group(lambda role: lone_wolf and not role.hour)
        groups.swaps_with_seat = group(lambda role: SEAT in role.swaps_with)
        groups.swaps_with_spare = group(lambda role: SPARE in role.swaps_with)
        groups.swaps_unseen = group(lambda role: not role.sees_new_card)
        groups.switches = group(lambda role: role.switches)
        groups.hides_spare = 1 << roles.GJ_HUNTER
        groups.must_act = group(lambda role: role.must_act)
        groups.may_decline = group(lambda role: role.has_move and not role.must_act)
        return groups
