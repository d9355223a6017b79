"""Options as people write them: in a TOML file, or as `key=value`. Letter case never matters."""

import codecs
import json
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hiddenroles.envs.errors import InputError, quote

MAX_CONFIG_BYTES = 64 * 1024


def _plain(text: str) -> str:
    """Every name that an option takes is lower-case ASCII, so nothing is lost."""
    return re.sub(r"\r\n?", "\n", unicodedata.normalize("NFKC", text)).lower()


def read_config(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_CONFIG_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the config {path}: {error.strerror}") from None
    if len(content) > MAX_CONFIG_BYTES:
        raise InputError(f"the config {path} is larger than the limit of {MAX_CONFIG_BYTES // 1024} KB")
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # Bytes from a legacy code page are harmless in a comment, and an error anywhere else.
    text = content.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    try:
        return tomllib.loads(_plain(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"the config {path} is not valid TOML: {error}") from None


def parse_value(text: str) -> Any:
    """JSON, TOML, a list such as `a,b,c` or `[a,b,c]`, or a bare word."""
    text = _plain(text).strip()
    for parse in (json.loads, lambda value: tomllib.loads(f"value = {value}")["value"]):
        try:
            return parse(text)
        except (ValueError, RecursionError):
            continue
    if "," in text:
        return [word.strip() for word in text.strip("[]").split(",")]
    return text


def with_settings(options: dict[str, Any], settings: Iterable[str]) -> dict[str, Any]:
    """A copy of `options` with each `key=value` applied. A dotted key reaches into a table."""
    options = dict(options)
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals or not key.strip():
            raise InputError(f"an option is set as key=value, not {quote(setting)}")
        *tables, name = _plain(key).strip().split(".")
        target = options
        for table in tables:
            inner = target.get(table)
            target[table] = dict(inner) if isinstance(inner, dict) else {}
            target = target[table]
        target[name] = parse_value(value)
    return options
