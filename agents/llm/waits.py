"""How long a server has asked us to wait."""

import contextlib
import math
import re
import time
from collections.abc import Iterator
from datetime import UTC
from email.utils import parsedate_to_datetime

from hiddenroles.agents.llm.responses import Refusal

_UNITS = {"ms": 0.001, "h": 3600, "m": 60, "s": 1}
_AMOUNT = r"(\d{1,9}(?:\.\d{1,12})?) ?(ms|h|m|s)"
_IN_BODY = re.compile(rf'(?:"retryDelay": ?"|(?:try again|retry) (?:in|after) )((?:{_AMOUNT})+)', re.IGNORECASE)
_RESET_IN_BODY = re.compile(r'"x-ratelimit-reset": ?"?(\d{1,15})', re.IGNORECASE)  # a router quotes the header
_EPOCH_SECONDS, _EPOCH_MILLISECONDS = 1e9, 1e12  # a larger number is a moment, not a length of time
_LONGEST_SEARCHED = 20_000  # characters


def _moment(text: str) -> float:
    """Of an HTTP date. Raises `ValueError`."""
    moment = parsedate_to_datetime(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _seconds(text: str, now: float) -> float:
    """From seconds, a Unix time, an HTTP date, or a length such as `6m0s`. It is 0 for anything else."""
    with contextlib.suppress(ValueError):
        if not math.isfinite(number := float(text)):
            return 0.0
        if number > _EPOCH_SECONDS:
            return number / (1000 if number > _EPOCH_MILLISECONDS else 1) - now
        return number
    with contextlib.suppress(ValueError, OverflowError):
        return _moment(text) - now
    return sum(float(amount) * _UNITS[unit] for amount, unit in re.findall(_AMOUNT, text.lower()))


def _asked(refusal: Refusal, now: float) -> Iterator[float]:
    """The most trustworthy first."""
    headers, body = refusal.headers, refusal.body[:_LONGEST_SEARCHED]
    yield _seconds(headers.get("retry-after-ms", ""), now) / 1000
    yield _seconds(headers.get("retry-after", ""), now)
    yield max((_seconds(found[1], now) for found in _IN_BODY.finditer(body)), default=0.0)
    if refusal.status == 429:  # every response has these, for limits that have not been reached too
        spent = [kind for kind in ("requests", "tokens") if headers.get(f"x-ratelimit-remaining-{kind}", "0") == "0"]
        yield max((_seconds(headers.get(f"x-ratelimit-reset-{kind}", ""), now) for kind in spent), default=0.0)
        yield from (_seconds(headers.get(name, ""), now) for name in ("ratelimit-reset", "x-ratelimit-reset"))
        yield from (_seconds(moment, now) for moment in _RESET_IN_BODY.findall(body))


def asked_wait(refusal: Refusal) -> float:
    """In seconds, or 0. A moment is measured by the server's own clock, since ours may differ."""
    now = time.time()
    with contextlib.suppress(ValueError, OverflowError):
        now = _moment(refusal.headers.get("date", ""))
    return next((seconds for seconds in _asked(refusal, now) if seconds > 0), 0.0)
