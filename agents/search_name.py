"""What the name `search,policy=AGENT,worlds=N` says. It is apart from `search/`, which needs the lookup of names."""

import re
from typing import Any, NamedTuple

from hiddenroles.common.checks import check_choice, check_whole
from hiddenroles.common.errors import InputError
from hiddenroles.common.notices import notify
from hiddenroles.envs.core.option_text import parse_value

SEARCH = "search"
MAX_WORLDS = 10_000
_BEFORE_A_SETTING = re.compile(r",(?=\s*\w+\s*=)")  # any other comma may be part of a path


class SearchSettings(NamedTuple):
    policy: str = "trained"
    worlds: int | None = None  # None leaves it to the game

    @property
    def name(self) -> str:
        changed = [f"{key}={value}" for key, value in self._asdict().items() if value != self._field_defaults[key]]
        return ",".join([SEARCH, *changed])


def names_a_search(agent: str) -> bool:
    return agent.partition(",")[0].rstrip().lower() == SEARCH


def parse_search(agent: str) -> SearchSettings:
    start, *pairs = _BEFORE_A_SETTING.split(agent)
    if start.rstrip().lower() != SEARCH:
        raise InputError("after search come only settings, as in search,policy=runs/first,worlds=32")
    given: dict[str, Any] = {}
    for key, _, value in (pair.partition("=") for pair in pairs):
        name = check_choice("search setting", key.strip().lower(), SearchSettings._fields)
        setting = check_whole(name, parse_value(value.strip()), 1, MAX_WORLDS) if name == "worlds" else value.strip()
        if given.get(name, setting) != setting:
            notify(f"the search setting {name} is given more than once; only the last is used")
        given[name] = setting
    return SearchSettings(**given)
