"""Reading `against`: one agent, or several with their shares of the seats."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from hiddenroles.agents.lookup import AgentSpec, name_of
from hiddenroles.agents.mixture import Mixture
from hiddenroles.common.checks import check_number
from hiddenroles.common.errors import InputError, quote

Opponents: TypeAlias = AgentSpec | Sequence[AgentSpec] | Mapping[Any, float]

MAX_OPPONENTS = 64
_SHARE = re.compile(r"(\d+\.?\d*|\.\d+):(.+)", re.DOTALL)


def with_share(agent: Any) -> tuple[AgentSpec, float]:
    """`"3:scripted"` and `("scripted", 3)` have the share 3. Any other agent has 1, as has a file of such a name."""
    if isinstance(agent, tuple) and len(agent) == 2:
        return agent
    found = _SHARE.fullmatch(agent) if isinstance(agent, str) else None
    return (found[2], float(found[1])) if found and not os.path.exists(agent) else (agent, 1.0)  # noqa: PTH110


def check_opponents(against: Any) -> tuple[tuple[AgentSpec, float], ...]:
    """Each agent, with shares that add up to 1. Nothing is loaded."""
    if isinstance(against, Mapping):
        shares = list(against.items())
    else:
        shares = [with_share(agent) for agent in (against if isinstance(against, list | tuple) else [against])]
    if not 1 <= len(shares) <= MAX_OPPONENTS:
        raise InputError(f"against must be 1 to {MAX_OPPONENTS} agents, not {len(shares)}")
    checked = [check_number(f"the share of {quote(name_of(agent))}", share, 1e-6, 1e6) for agent, share in shares]
    return tuple((agent, share / sum(checked)) for (agent, _), share in zip(shares, checked, strict=True))


def as_one_agent(against: Opponents) -> AgentSpec:
    """Several become a `Mixture`. A name that is given twice is one member, so a model keeps one cap on its calls."""
    merged: dict[object, tuple[AgentSpec, float]] = {}
    for agent, share in check_opponents(against):
        key = (type(agent), agent) if isinstance(agent, str) else id(agent)
        merged[key] = agent, share + merged.get(key, (agent, 0.0))[1]
    members, shares = zip(*merged.values(), strict=True)
    return Mixture(members, shares) if len(members) > 1 else members[0]
