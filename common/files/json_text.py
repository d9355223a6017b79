"""Reading JSON that came from outside, so that whatever is accepted can be compared and written again."""

import json
import math
from typing import Any

from hiddenroles.common.errors import quote

MAX_DEPTH = 32
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"


class OddJsonError(ValueError):
    """The text is not cut off or garbled, but holds something that none of our formats does."""


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise OddJsonError(f"the key {quote(key)} is repeated")
        fields[key] = value
    return fields


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise OddJsonError(f"{quote(text)} is not a finite number")
    return number


def parse_json(text: str | bytes) -> Any:
    """Raises `ValueError`. A line break inside a string is allowed, as language models write them."""
    try:
        data = json.loads(
            text, object_pairs_hook=_without_repeats, parse_float=_finite, parse_constant=_finite, strict=False
        )
    except RecursionError:
        raise OddJsonError(_TOO_DEEP) from None
    level = [data]
    for _ in range(MAX_DEPTH + 1):
        nested = [part.values() if isinstance(part, dict) else part for part in level if isinstance(part, dict | list)]
        if not nested:
            return data
        level = [inner for part in nested for inner in part]
    raise OddJsonError(_TOO_DEEP)
