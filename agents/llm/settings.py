"""What follows `llm:`: a model's name, then any settings, as in `llm:qwen3:8b,language=ja,max_calls=500`."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from hiddenroles.common.checks import check_choice, check_flag, check_number, check_whole
from hiddenroles.common.errors import InputError
from hiddenroles.common.notices import notify
from hiddenroles.envs.core.option_text import parse_value
from hiddenroles.envs.core.phrases import LANGUAGES

PREFIX = "llm:"
_LONGEST_MODEL = 500  # characters; a local server's may be a path


class ModelSettings(NamedTuple):
    model: str
    language: str = "en"
    temperature: float | None = None  # None leaves it to the server
    max_tokens: int | None = None
    constrain: bool = True
    retries: int = 2  # times that a bad answer is asked again
    server: str = "openai"  # the start of the two environment variables' names
    concurrency: int = 8
    max_calls: int = 10_000
    timeout: float = 120.0

    @property
    def name(self) -> str:
        """It leaves out limits that do not change play, so that a run can be resumed under others."""
        fields = ("language", "temperature", "max_tokens", "constrain", "retries", "server")
        changed = [key for key in fields if getattr(self, key) != self._field_defaults[key]]
        return ",".join([PREFIX + self.model, *(f"{key}={getattr(self, key)}".lower() for key in changed)])


def _server(name: str, value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[a-z]\w{0,19}", value, re.ASCII):
        raise InputError(f"{name} must be a short word: with server=local, LOCAL_BASE_URL and LOCAL_API_KEY are read")
    return value


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "language": lambda name, value: check_choice(name, value, LANGUAGES),
    "temperature": lambda name, value: check_number(name, value, 0, 2),
    "max_tokens": lambda name, value: check_whole(name, value, 1, 10**6),
    "constrain": check_flag,
    "retries": lambda name, value: check_whole(name, value, 0, 10),
    "server": _server,
    "concurrency": lambda name, value: check_whole(name, value, 1, 256),
    "max_calls": lambda name, value: check_whole(name, value, 1, 10**9),
    "timeout": lambda name, value: check_number(name, value, 0.01, 3600),
}


def names_a_model(agent: str) -> bool:
    return agent.lower().startswith(PREFIX)


def parse_settings(agent: str) -> ModelSettings:
    model, *pairs = (part.strip() for part in agent[len(PREFIX) :].split(","))
    if not 0 < len(model) <= _LONGEST_MODEL or not model.isprintable():
        raise InputError("give a model's name after llm:, as in llm:gpt-4o-mini")
    given: dict[str, Any] = {}
    for key, _, value in (pair.lower().partition("=") for pair in pairs):
        name = check_choice("llm setting", key.strip(), _CHECKS)
        setting = _CHECKS[name](name, parse_value(value.strip()))
        if given.get(name, setting) != setting:
            notify(f"the llm setting {name} is given more than once; only the last is used")
        given[name] = setting
    return ModelSettings(model, **given)
