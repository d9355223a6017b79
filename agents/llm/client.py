"""Calls to an OpenAI-compatible server: the cap, back-off, constrained output and the count of tokens."""

import os
import random
import threading
from collections.abc import Iterator
from time import monotonic, sleep
from typing import Any
from urllib.parse import urlsplit

import openai

from hiddenroles.agents.llm.settings import ModelSettings
from hiddenroles.agents.llm.usage import ModelError, Usage
from hiddenroles.common.checks import check_whole
from hiddenroles.common.errors import brief
from hiddenroles.common.files.json_text import parse_json

FIRST_WAIT, LONGEST_WAIT = 1.0, 60.0  # seconds; each wait is twice the last
TRIES = 8
MAX_RESPONSE_BYTES = 16 * 2**20
_MOST_TOKENS = 10**9
_TRIES_IF_NEVER_REACHED = 2  # a wrong address should be reported at once
_SHORTEST_SECRET = 8  # a shorter key is a placeholder for a local server, and may well occur in a move
_REFUSED = (400, 422, 501)  # the server may not know a part of the request
_PASSING = (408, 409, 429)  # and every 5xx
_JITTER = random.SystemRandom()


def _credentials(server: str) -> tuple[str, str | None]:
    key_name, url_name = f"{server.upper()}_API_KEY", f"{server.upper()}_BASE_URL"
    key, url = os.environ.get(key_name, "").strip(), os.environ.get(url_name)
    if not key:
        raise ModelError(f"a language model needs a key: set {key_name} (any word will do for a local server)")
    if not (key.isascii() and key.isprintable()):
        raise ModelError(f"{key_name} holds characters that no key has")
    if url is not None or server != "openai":
        try:
            parts = urlsplit(url or "")
            sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            sound = False
        if not sound:
            raise ModelError(f"{url_name} must be an address such as http://127.0.0.1:8080/v1")
    return key, url and url.strip()


def _asked_wait(error: openai.APIError) -> float:
    try:
        return float(error.response.headers["retry-after"]) if isinstance(error, openai.APIStatusError) else 0.0
    except (KeyError, ValueError):
        return 0.0


class ModelClient:
    """One model's connection, shared by all its seats and threads."""

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.usage = Usage()
        self._key, url = _credentials(settings.server)
        http = openai.DefaultHttpxClient(event_hooks={"response": [self._limit]})
        # We retry ourselves, so that every request counts against the cap.
        self._client = openai.OpenAI(
            api_key=self._key, base_url=url, timeout=settings.timeout, max_retries=0, http_client=http
        )
        self._place = f"the server at {urlsplit(str(self._client.base_url)).netloc.rpartition('@')[2]}"
        self._lock = threading.Lock()
        self._reached = False
        self._constrains = settings.constrain
        self._token_limit = "max_tokens"  # OpenAI's newer models insist on another name, which other servers ignore

    def __del__(self) -> None:
        if hasattr(self, "_client"):  # it closes only a connection pool of its own making
            self._client.close()

    def _limit(self, response: Any) -> None:
        """Bound a response's size and time. The client would read any size, and its time-out restarts with each piece.

        The public `with_streaming_response` reads an error's body whole, so this replaces the response's `iter_bytes`,
        which every read goes through. pyproject.toml caps the client's version, and a test checks that it still does.
        """
        pieces, deadline = response.iter_bytes(), monotonic() + self.settings.timeout

        def limited() -> Iterator[bytes]:
            size = 0
            for piece in pieces:
                if (size := size + len(piece)) > MAX_RESPONSE_BYTES:
                    self.count(failed_calls=1)
                    raise ModelError(f"{self._place} sent more than the limit of {MAX_RESPONSE_BYTES // 2**20} MB")
                if monotonic() > deadline:
                    raise openai.APITimeoutError(response.request)
                yield piece

        response.iter_bytes = limited

    def count(self, **amounts: int) -> None:
        with self._lock:
            for name, amount in amounts.items():
                setattr(self.usage, name, getattr(self.usage, name) + amount)

    def complete(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> str:
        """The model's next message. Errors are raised without their causes, whose text may hold the key."""
        failures, constrained = 0, self._constrains
        while True:
            request = self._request(messages, schema if constrained else None)
            self._reserve_call()
            try:
                response = self._client.chat.completions.with_raw_response.create(**request)
            except openai.APIError as error:
                failure = error
            else:
                self._reached = True
                if not constrained:  # so it was the schema that the server refused
                    self._constrains = False
                return self._content(response.text, constrained)
            self.count(failed_calls=1)
            refused = isinstance(failure, openai.APIStatusError) and failure.status_code in _REFUSED
            if refused and "max_tokens" in request and "max_completion_tokens" in failure.message:
                self._token_limit = "max_completion_tokens"
            elif refused and constrained:
                constrained = False
            else:
                failures += 1
                sleep(self._wait_after(failure, failures))

    def _request(self, messages: list[dict[str, str]], schema: dict[str, Any] | None) -> dict[str, Any]:
        settings = self.settings
        optional: dict[str, Any] = {"temperature": settings.temperature, self._token_limit: settings.max_tokens}
        if schema:
            described = {"name": "reply", "strict": True, "schema": schema}
            optional["response_format"] = {"type": "json_schema", "json_schema": described}
        given = {name: value for name, value in optional.items() if value is not None}
        return {"model": settings.model, "messages": messages, **given}

    def _reserve_call(self) -> None:
        with self._lock:
            if self.usage.calls >= (cap := self.settings.max_calls):
                raise ModelError(f"it reached its cap of {cap:,} calls; to raise it, add ,max_calls=N to its name")
            self.usage.calls += 1

    def _wait_after(self, error: openai.APIError, failures: int) -> float:
        """Raises if waiting will not help."""
        tries = TRIES
        if isinstance(error, openai.APIStatusError):
            self._reached = True
            fault = f"answered {error.status_code}: {brief(self._redacted(error.message))}"
            if error.status_code in (401, 403):  # its words may quote a part of the key
                fault = f"refused the key in {self.settings.server.upper()}_API_KEY ({error.status_code})"
            if (error.status_code < 500 and error.status_code not in _PASSING) or error.code == "insufficient_quota":
                tries = 1
        elif isinstance(error, openai.APITimeoutError):
            fault = f"did not answer within timeout={self.settings.timeout:g} seconds"
            tries = TRIES if self._reached else _TRIES_IF_NEVER_REACHED + 1
        else:
            fault = f"cannot be reached; is it running, and is {self.settings.server.upper()}_BASE_URL right?"
            tries = TRIES if self._reached else _TRIES_IF_NEVER_REACHED
        if failures >= tries:
            raise ModelError(f"{self._place} {fault}" + (f" (tried {failures} times)" if failures > 1 else ""))
        backed_off = FIRST_WAIT * 2.0 ** (failures - 1) * _JITTER.uniform(0.75, 1)
        return min(LONGEST_WAIT, max(backed_off, _asked_wait(error)))

    def _content(self, body: str, constrained: bool) -> str:
        try:
            completion = parse_json(body)
            content, usage = completion["choices"][0]["message"].get("content"), completion.get("usage") or {}
            tokens = {
                name: check_whole(name, int(usage.get(name) or 0), 0, _MOST_TOKENS)
                for name in ("prompt_tokens", "completion_tokens")
            }
        except (ValueError, LookupError, TypeError, AttributeError):
            self.count(failed_calls=1)
            shown = brief(self._redacted(body))
            raise ModelError(f"{self._place} did not send a chat completion, but: {shown}") from None
        self.count(constrained_calls=constrained, **tokens)
        return self._redacted(content) if isinstance(content, str) else ""

    def _redacted(self, text: str) -> str:
        return text.replace(self._key, "(key)") if len(self._key) >= _SHORTEST_SECRET else text
