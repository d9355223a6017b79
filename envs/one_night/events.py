"""The kinds of event in a view."""

from collections.abc import Sequence

from hiddenroles.envs.core.events import EventKinds, agent_name, as_agent, as_agents, as_number, one_of
from hiddenroles.envs.one_night.roles import ROLES
from hiddenroles.envs.one_night.state import ENDINGS, MAX_SPARES, PHASES


def _as_place(place: int, players: int) -> str:
    return agent_name(place) if place < players else f"spare_{place - players}"


def _as_spares(spares: int, players: int) -> list[str]:
    return [f"spare_{spare}" for spare in range(MAX_SPARES) if spares >> spare & 1]


_as_role, _as_hour = one_of(ROLES), one_of(PHASES)

KINDS = EventKinds()
DEALT = KINDS.add("dealt", place=_as_place, role=_as_role)
HOUR = KINDS.add("hour", hour=_as_hour)
ACTED = KINDS.add("acted", agent=as_agent)  # a seat has had its turn at a secret move
DECLINE = KINDS.add("decline", agent=as_agent)
HIDE = KINDS.add("hide", agent=as_agent, place=_as_place)
MISSING = KINDS.add("missing", agent=as_agent, places=_as_spares)
LOOK = KINDS.add("look", agent=as_agent, place=_as_place, role=_as_role)
AWAKE = KINDS.add("awake", agents=as_agents)
WATCH = KINDS.add("watch", agent=as_agent, agents=as_agents)  # it sees who woke with the wolves, unseen
MASONS = KINDS.add("masons", agents=as_agents)
SWAP = KINDS.add("swap", agent=as_agent, place=_as_place, role=_as_role)  # the role is None if it is not seen
SWITCH = KINDS.add("switch", agent=as_agent, agents=as_agents)
OWN_CARD = KINDS.add("own_card", agent=as_agent, role=_as_role)
LAP = KINDS.add("lap", lap=as_number)
SAY = KINDS.say
PASS = KINDS.add("pass", agent=as_agent)
VOTING = KINDS.add("voting")
BALLOT = KINDS.add("ballot", agent=as_agent, target=as_agent)  # a seat's own, while still sealed
VOTE = KINDS.add("vote", agent=as_agent, target=as_agent)
NO_EXECUTION = KINDS.add("no_execution")
EXECUTED = KINDS.add("executed", agent=as_agent, role=_as_role)
SHOOT = KINDS.add("shoot", agent=as_agent, target=as_agent)
HOLD_FIRE = KINDS.add("hold_fire", agent=as_agent)
REVEAL = KINDS.add("reveal", place=_as_place, role=_as_role)
END = KINDS.add("end", ending=one_of(ENDINGS), winners=as_agents)


def kinds_for(roles: Sequence[str], phases: Sequence[str]) -> EventKinds:
    """With the names of one game's roles and phases."""
    return KINDS.replacing({_as_role: one_of(roles), _as_hour: one_of(phases)})
