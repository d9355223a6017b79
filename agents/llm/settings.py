"""What follows `llm:`: a model's name, then any settings, as in `llm:qwen3:8b,language=ja,max_calls=500`."""

import contextlib
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from hiddenroles.agents.llm.prompts import MAX_OWN_TEXT, VERSIONS, Style
from hiddenroles.common.checks import check_choice, check_flag, check_number, check_path, check_whole
from hiddenroles.common.errors import InputError, quote
from hiddenroles.common.files.claims import claim_input
from hiddenroles.common.files.json_text import parse_json
from hiddenroles.common.notices import notify
from hiddenroles.common.text import encoding_of
from hiddenroles.envs.core.option_text import MAX_SETTING, parse_value, with_value
from hiddenroles.envs.core.phrases import LANGUAGES

PREFIX = "llm:"
_LONGEST_MODEL = 500  # characters; a local server's may be a path
_REQUEST = "request."
_SHORTHANDS = ("top_p", "seed", "reasoning_effort")  # request parameters that need no prefix
_OUR_PARAMETERS = ("model", "messages", "stream")
_FILES = ("system", "persona", "trace")
_MOST_BYTES = 4 * MAX_OWN_TEXT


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
    prompt: str | None = None  # its version; None leaves it to a suite, and is otherwise the first
    reasoning: bool = False
    system_role: bool = True
    system: str | None = None  # a file
    persona: str | None = None  # a file
    request: tuple[tuple[str, str], ...] = ()  # further parameters: a dotted name, and its value as JSON
    trace: str | None = None  # a file
    max_replaced: float = 1.0  # a share of its moves
    max_wait: float = 3600.0

    @property
    def name(self) -> str:
        """It leaves out limits that do not change play, so that a run can be resumed under others."""
        fields = ("language", "temperature", "max_tokens", "constrain", "retries", "server", "reasoning", "system_role")
        parts = [f"{key}={getattr(self, key)}".lower() for key in fields if self._is_changed(key)]
        parts += [f"prompt={self.prompt}"] if self.prompt not in (None, VERSIONS[0]) else []
        parts += [f"{key}={getattr(self, key)}" for key in ("system", "persona") if self._is_changed(key)]
        parts += [f"{'' if key in _SHORTHANDS else _REQUEST}{key}={_shown(value)}" for key, value in self.request]
        return ",".join([PREFIX + self.model, *parts])

    def _is_changed(self, key: str) -> bool:
        return bool(getattr(self, key) != self._field_defaults[key])

    def parameters(self) -> dict[str, Any]:
        """What `request` adds to the body of each request."""
        body: dict[str, Any] = {}
        for key, value in self.request:
            body = with_value(body, key, json.loads(value))
        return body

    def bare_style(self) -> Style:
        """Without the user's own texts. A name in a record must not make us read a file."""
        return Style(self.prompt or VERSIONS[0], self.reasoning)

    def style(self) -> Style:
        return self.bare_style()._replace(system=_read("system", self.system), persona=_read("persona", self.persona))


def _shown(value: str) -> str:
    return value[1:-1] if re.fullmatch(r'"[a-z]+"', value) and _parameter(value[1:-1]) == value else value


def _read(setting: str, name: str | None) -> str:
    if name is None:
        return ""
    what = f"the {setting} file {name}"
    claim_input(Path(name), what)
    try:
        with Path(name).open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {what}: {error.strerror}; {setting}= names a file of text") from None
    text = "\n".join(content.decode(encoding_of(content), errors="replace").splitlines()).strip()
    if len(content) > _MOST_BYTES or len(text) > MAX_OWN_TEXT:
        raise InputError(f"{what} is longer than the limit of {MAX_OWN_TEXT:,} characters")
    if "\ufffd" in text or "\0" in text:
        raise InputError(f"{what} is not text in UTF-8; save it as that")
    if not text:
        raise InputError(f"{what} is empty")
    return text


def _server(name: str, value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[a-z]\w{0,19}", value, re.ASCII):
        raise InputError(f"{name} must be a short word: with server=local, LOCAL_BASE_URL and LOCAL_API_KEY are read")
    return value


def _file(name: str, value: str) -> str:
    if not value or not value.isprintable() or _parts(f"{value},x") != [value, "x"]:
        raise InputError(f"{name} must name a file, with no comma or lone bracket, not {quote(value)}")
    return str(check_path(name, value))


def _parameter(text: str) -> str:
    """As JSON. Letter case is kept, since only the server knows whether it matters."""
    with contextlib.suppress(ValueError):
        return json.dumps(parse_json(text.lower() if text in ("True", "False") else text), separators=(",", ":"))
    if not text or text[0] in "[{\"'" or len(_parts(text + ",x")) != 2:
        raise InputError(f"a request parameter's value must be JSON or a bare word, not {quote(text)}")
    return json.dumps(text)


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
    "prompt": lambda name, value: check_choice(name, value, VERSIONS),
    "reasoning": check_flag,
    "system_role": check_flag,
    **dict.fromkeys(_FILES, _file),
    "max_replaced": lambda name, value: check_number(name, value, 0, 1),
    "max_wait": lambda name, value: check_number(name, value, 0, 7 * 86_400),
}


def _parts(text: str) -> list[str]:
    """Split at the commas that are outside JSON's brackets and strings."""
    parts, depth = [""], 0
    for piece in re.findall(r'"(?:[^"\\]|\\.)*"|.', text, re.DOTALL):
        depth += (piece in ("[", "{")) - (piece in ("]", "}"))
        if piece == "," and depth <= 0:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def _setting(key: str, value: str) -> tuple[str, Any]:
    name = key.lower()
    if name in _SHORTHANDS:
        return _REQUEST + name, _parameter(value)
    if name.startswith(_REQUEST):
        path = key[len(_REQUEST) :]
        if not re.fullmatch(r"\w+(\.\w+){0,7}", path, re.ASCII) or path.partition(".")[0] in _OUR_PARAMETERS:
            raise InputError(f"{quote(path)} cannot be set as a request parameter")
        return _REQUEST + path, _parameter(value)
    check_choice("llm setting", name, [*_CHECKS, *_SHORTHANDS, f"{_REQUEST}NAME"])
    return name, _CHECKS[name](name, value if name in _FILES else parse_value(value.lower()))


def names_a_model(agent: str) -> bool:
    return agent.lower().startswith(PREFIX)


def parse_settings(agent: str) -> ModelSettings:
    """It reads no file."""
    model, comma, rest = agent[len(PREFIX) :].partition(",")
    if not 0 < len(model := model.strip()) <= _LONGEST_MODEL or not model.isprintable():
        raise InputError("give a model's name after llm:, as in llm:gpt-4o-mini")
    if len(rest) > MAX_SETTING:
        raise InputError(f"the llm settings are longer than the limit of {MAX_SETTING:,} characters")
    given: dict[str, Any] = {}
    for key, _, value in (pair.partition("=") for pair in (_parts(rest) if comma else ())):
        name, setting = _setting(key.strip(), value.strip())
        if given.get(name, setting) != setting:
            notify(f"the llm setting {name} is given more than once; only the last is used")
        given[name] = setting
    request = tuple((key[len(_REQUEST) :], given.pop(key)) for key in sorted(given) if key.startswith(_REQUEST))
    return ModelSettings(model, request=request, **given)
