"""Options as people write them: in a TOML file, or as `key=value`. Letter case matters only in paths and names."""

import contextlib
import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from hiddenroles.common.errors import InputError, brief, quote
from hiddenroles.common.files.json_text import parse_json
from hiddenroles.common.notices import notify
from hiddenroles.common.text import encoding_of

MAX_CONFIG_BYTES = 64 * 1024
MAX_SETTING = 4096  # characters
COMMAND_TABLES = ("train", "exploit")  # in a config; they may hold paths, so they are read as they were typed
_MOST_DOTS = 200  # in a line; tomllib's time and memory grow with the square of a dotted key's parts
_NAME_KEY = "name(?:_ja)?"  # the fields of a table that hold text for display
_STRING = "|".join(['"""(?s:.*?)"""', "'''(?s:.*?)'''", r'"(?:[^"\\\n]|\\.)*"', r"'[^'\n]*'"])  # in TOML or JSON
_DISPLAY_NAME = re.compile(rf"""(\b{_NAME_KEY}["']?[^\S\n]*[=:\uff1d\uff1a][^\S\n]*)({_STRING})""", re.IGNORECASE)


def _folded(text: str) -> str:
    # One at a time, because normalising a run of accents takes quadratic time.
    return "".join(unicodedata.normalize("NFKC", character) for character in text).lower()


def _plain(text: str) -> str:
    """Every word that an option takes is lower-case ASCII, so nothing is lost. A display name stays as typed."""
    pieces = _DISPLAY_NAME.split(re.sub(r"\r\n?", "\n", text))  # every third is a name
    return "".join(piece if index % 3 == 2 else _folded(piece) for index, piece in enumerate(pieces))


def _check_length(text: str) -> None:
    if len(text) > MAX_SETTING:
        raise InputError(f"{quote(text)} is longer than the limit of {MAX_SETTING:,} characters")


def _parse_toml(text: str) -> dict[str, Any]:
    """Raises `ValueError`."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") > _MOST_DOTS:
            raise ValueError(f"line {number} has more than the limit of {_MOST_DOTS} dots")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deep") from None


def read_config(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_CONFIG_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the config {path}: {error.strerror}") from None
    if len(content) > MAX_CONFIG_BYTES:
        raise InputError(f"the config {path} is larger than the limit of {MAX_CONFIG_BYTES // 1024} KB")
    # Bytes from a legacy code page are harmless in a comment, and an error anywhere else.
    text = content.decode(encoding_of(content), errors="replace")
    try:
        config = _parse_toml(_plain(text))
        if any(name in config for name in COMMAND_TABLES):
            as_typed = {name.lower(): table for name, table in _parse_toml(re.sub(r"\r\n?", "\n", text)).items()}
            config |= {name: as_typed[name] for name in COMMAND_TABLES if name in as_typed}
    except ValueError as error:
        raise InputError(f"the config {path} is not valid TOML: {brief(error)}") from None
    return config


def parse_value(text: str) -> Any:
    """JSON, TOML, a list such as `a,b,c` or `[a,b,c]`, or a bare word."""
    _check_length(text)
    text = _plain(text).strip()
    try:
        return parse_json(text)
    except ValueError as error:
        fault = error
    if "#" not in text and "\n" not in text:  # TOML would drop whatever follows them
        with contextlib.suppress(ValueError):
            return _parse_toml(f"value = {text}")["value"]
    if text.startswith("{"):
        raise InputError(f"{quote(text)} is neither TOML nor JSON: {brief(fault)}")
    if "," in text:
        return [word.strip() for word in text.strip("[]").split(",")]
    return text


def _value_for(key: str, text: str) -> Any:
    """A display name is text, even if it looks like a number or a list. Quotation marks round it are optional."""
    if not re.search(rf"\.{_NAME_KEY}$", key):
        return parse_value(text)
    if re.fullmatch(_STRING, text := text.strip()):
        with contextlib.suppress(ValueError):
            return _parse_toml(f"value = {text}")["value"]
    return text


def with_value(options: Mapping[str, Any], key: str, value: Any) -> dict[str, Any]:
    """A copy of `options` with one value set. A dotted key reaches into a table."""
    *tables, name = key.split(".")
    target = changed = dict(options)
    for table in tables:
        inner = target.get(table)
        target[table] = dict(inner) if isinstance(inner, Mapping) else {}
        target = target[table]
    target[name] = value
    return changed


def with_settings(options: dict[str, Any], settings: Iterable[str]) -> dict[str, Any]:
    """`options` with each `key=value` applied."""
    earlier: dict[str, Any] = {}
    for setting in settings:
        _check_length(setting)
        key, equals, value = setting.partition("=")
        if not equals or not key.strip():
            raise InputError(f"an option is set as key=value, not {quote(setting)}")
        key = _plain(key).strip()
        parsed = _value_for(key, value)
        if earlier.get(key, parsed) != parsed:
            notify(f"{key} is set twice; the later value, {quote(parsed)}, is used")
        options, earlier[key] = with_value(options, key, parsed), parsed
    return options


def parse_sweep(text: str, readers: Mapping[str, Callable[[str], list[str]]] = {}) -> tuple[str, list[Any]]:
    """`key=a,b,c` as the key and its values. Commas inside brackets belong to a value.

    `readers` split the values of the keys that are not options, such as paths, which must stay as they were typed.
    """
    _check_length(text)
    key, equals, rest = text.partition("=")
    reader = readers.get(_plain(key).strip())
    values, depth = [""], 0
    for character in rest:
        depth += (character in "[{") - (character in "]}")
        if character == "," and depth == 0:
            values.append("")
        else:
            values[-1] += character
    values = reader(rest) if reader else values
    if not equals or not key.strip() or not all(value.strip() for value in values):
        raise InputError(f"a sweep is written key=a,b,c, not {quote(text)}")
    key = _plain(key).strip()
    return key, values if reader else [_value_for(key, value) for value in values]
