"""Calls to an OpenAI-compatible server: the cap, back-off, what to leave out for it, and the count of tokens."""

import random
import re
import threading
from collections.abc import Iterator
from time import monotonic, sleep
from typing import Any
from urllib.parse import urlsplit

import openai

from hiddenroles.agents.llm.connection import credentials, http_client, own_headers, proxy_hint
from hiddenroles.agents.llm.prompts import VERSIONS, Message
from hiddenroles.agents.llm.responses import WITHHELD, Completion, Refusal, read_response
from hiddenroles.agents.llm.settings import ModelSettings
from hiddenroles.agents.llm.traces import Tracer
from hiddenroles.agents.llm.truncation import TruncationWatch
from hiddenroles.agents.llm.usage import ModelError, Usage
from hiddenroles.agents.llm.waits import asked_wait
from hiddenroles.agents.speech import NoticeOnce
from hiddenroles.common.errors import brief
from hiddenroles.common.notices import notify

FIRST_WAIT, LONGEST_WAIT = 1.0, 60.0  # seconds; each wait is twice the last
TRIES = 8
MAX_RESPONSE_BYTES = 16 * 2**20
_TRIES_IF_NEVER_REACHED = 2  # a wrong address should be reported at once
_SHORTEST_SECRET = 8  # a shorter key is a placeholder for a local server, and may well occur in a move
_REFUSED = (400, 422, 501)  # the server may not know a part of the request
_PASSING = (408, 409, 425, 429, 498)  # and every 5xx
_SCHEMA_PAUSE = 50  # calls, at least, before a server that has never taken a schema is offered one again
_NOTABLE_WAIT = 10.0  # seconds
_JITTER = random.SystemRandom()

Call = dict[str, Any]  # a request and what came of it, for a trace


def _without_system_role(messages: list[Message]) -> list[Message]:
    system, first, *rest = messages
    return [{"role": "user", "content": f"{system['content']}\n\n{first['content']}"}, *rest]


class ModelClient:
    """One model's connection, shared by all its seats and threads."""

    def __init__(self, settings: ModelSettings) -> None:
        self.settings, self.style = settings, settings.style()
        self.usage = Usage(prompt_version=VERSIONS.index(self.style.version))
        self._key, url = credentials(settings.server)
        self.tracer = Tracer(settings.trace)
        # We retry ourselves, so that every request counts against the cap.
        self._client = openai.OpenAI(
            api_key=self._key,
            base_url=url,
            timeout=settings.timeout,
            max_retries=0,
            http_client=http_client(self._limit),
        )
        self._headers, self._parameters = own_headers(settings.server, self._key), settings.parameters()
        self._place = f"the server at {urlsplit(str(self._client.base_url)).netloc.rpartition('@')[2]}"
        self._once = NoticeOnce(f"for {settings.name}, {self._place}")
        self._lock = threading.Lock()
        self._truncation = TruncationWatch()
        self._reached = self._took_a_schema = self._warned = False
        self._announced_until = 0.0  # the end of the last wait that the user was told of
        self._constrains = settings.constrain and "response_format" not in self._parameters
        self._schema_paused_until = 0  # calls
        self._has_system_role = settings.system_role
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
                    raise ModelError(f"{self._place} sent more than the limit of {MAX_RESPONSE_BYTES // 2**20} MB")
                if monotonic() > deadline:
                    raise openai.APITimeoutError(response.request)
                yield piece

        response.iter_bytes = limited

    def count(self, **amounts: int) -> None:
        with self._lock:
            for name, amount in amounts.items():
                setattr(self.usage, name, getattr(self.usage, name) + amount)

    def check_replacements(self) -> None:
        """Warn once if most moves so far were replaced, and raise if more were than the user allows."""
        usage, most = self.usage, self.settings.max_replaced
        with self._lock:
            if usage.replaced_over(most):
                raise ModelError(f"it passed max_replaced={most:g}, since {usage.replacements()}")
            if usage.replaced_over(0.5) and not self._warned:
                self._warned = True
                notify(
                    f"{self.settings.name} is mostly playing at random. So far {usage.replacements()}. "
                    "To see its replies, add ,trace=FILE to its name; to stop such a run, add ,max_replaced=0.5"
                )

    def complete(self, messages: list[Message], schema: dict[str, Any], calls: list[Call]) -> Completion:
        """The model's next message. Each request is added to `calls`.

        Errors are raised without their causes, whose text may hold the key.
        """
        failures, system_role = 0, self._has_system_role
        constrained = self._constrains and self.usage.calls >= self._schema_paused_until
        no_schema: Refusal | None = None
        while True:
            request = self._request(messages if system_role else _without_system_role(messages), constrained and schema)
            answer = self._call(request, calls)
            if isinstance(answer, Completion):
                self._learn(constrained, no_schema, system_role)
                return answer
            refusal = answer if isinstance(answer, Refusal) else Refusal(0, "", {})
            refused, garbled = refusal.status in _REFUSED, refusal.is_about("garbled output")
            withheld = garbled or refusal.is_about("withheld")
            if refused and "max_tokens" in request and refusal.is_about("token limit's name") and not withheld:
                self._token_limit = "max_completion_tokens"
            elif system_role and refusal.is_about("system role") and not (withheld or refusal.status in _PASSING):
                system_role = False
            elif constrained and (refused or withheld):
                constrained, no_schema = False, None if withheld else refusal
            elif garbled or (withheld and refusal.status < 500):  # this one prompt has no answer; the next may have
                return Completion("", ending=WITHHELD)
            else:
                failures += 1
                sleep(self._wait_after(answer, failures))

    def _learn(self, constrained: bool, no_schema: Refusal | None, system_role: bool) -> None:
        """From a request that was answered, what later ones should leave out."""
        with self._lock:
            self._took_a_schema |= constrained
            if no_schema and not self._took_a_schema:  # it may have failed for another reason, so this is not for good
                if not self._schema_paused_until:
                    self._once.give(f"refused the reply's schema, so it is left out for now: {self._reason(no_schema)}")
                self._schema_paused_until = 2 * self.usage.calls + _SCHEMA_PAUSE
            if self._has_system_role and not system_role:
                self._has_system_role = False
                self._once.give("has no system role, so the rules open the user's message")

    def _request(self, messages: list[Message], schema: dict[str, Any] | bool) -> dict[str, Any]:
        settings = self.settings
        optional: dict[str, Any] = {"temperature": settings.temperature, self._token_limit: settings.max_tokens}
        if schema:
            described = {"name": "reply", "strict": True, "schema": schema}
            optional["response_format"] = {"type": "json_schema", "json_schema": described}
        given = {name: value for name, value in optional.items() if value is not None}
        return {"model": settings.model, "messages": list(messages), **given}

    def _call(self, request: dict[str, Any], calls: list[Call]) -> Completion | Refusal | Exception:
        with self._lock:
            if self.usage.calls >= (cap := self.settings.max_calls):
                raise ModelError(f"it reached its cap of {cap:,} calls; to raise it, add ,max_calls=N to its name")
            self.usage.calls += 1
        calls.append(call := {"messages": request["messages"], "schema": "response_format" in request})
        try:
            answer = self._send(request)
        except ModelError as error:
            self.count(failed_calls=1)
            call["error"] = str(error)
            raise
        if isinstance(answer, Completion):
            self._count_tokens(request, answer)
            return answer._replace(text=self._redacted(answer.text), reasoning=self._redacted(answer.reasoning))
        self.count(failed_calls=1)
        call["error"] = f"{self._place} {self._fault(answer)}"
        return answer

    def _send(self, request: dict[str, Any]) -> Completion | Refusal | Exception:
        create = self._client.chat.completions.with_raw_response.create
        try:
            response = create(**request, extra_headers=self._headers, extra_body=self._parameters)
        except openai.APIStatusError as error:
            self._reached = True
            return Refusal(error.status_code, error.response.text, error.response.headers)
        except ModelError:
            raise
        except Exception as error:  # a SOCKS proxy's errors pass through the library as they are
            cause = error.__cause__  # early releases of openai 2 wrap what `_limit` raises
            if isinstance(cause, ModelError):
                raise cause from None
            return cause if isinstance(cause, openai.APITimeoutError) else error
        self._reached = True
        try:
            return read_response(response.text, response.headers)
        except ValueError:
            shown = brief(self._redacted(response.text))
            raise ModelError(f"{self._place} did not send a chat completion, but: {shown}") from None

    def _count_tokens(self, request: dict[str, Any], answer: Completion) -> None:
        prompt, tokens = "".join(message["content"] for message in request["messages"]), answer.prompt_tokens
        with self._lock:
            if was_cut := self._truncation.was_cut(prompt, tokens):
                self._once.give(f"seems to cut prompts to {tokens:,} tokens; give it a longer context")
        self.count(constrained_calls="response_format" in request, cut_prompts=was_cut)
        self.count(prompt_tokens=tokens, completion_tokens=answer.completion_tokens)

    def _fault(self, failure: Refusal | Exception) -> str:
        server = self.settings.server.upper()
        if isinstance(failure, openai.APITimeoutError):
            return f"did not answer within timeout={self.settings.timeout:g} seconds"
        if isinstance(failure, Exception):
            hint = proxy_hint(str(self._client.base_url))
            return f"cannot be reached; is it running, and is {server}_BASE_URL right?{hint}"
        if failure.status == 401 or (failure.status == 403 and re.search("key|token", failure.reason, re.IGNORECASE)):
            return f"refused the key in {server}_API_KEY ({failure.status})"  # its words may quote a part of the key
        too_long = failure.status != 429 and failure.is_about("context")
        return f"answered {failure.status}: {self._reason(failure)}" + " (the model needs a longer context)" * too_long

    def _reason(self, refusal: Refusal) -> str:
        return brief(self._redacted(refusal.reason))

    def _wait_after(self, failure: Refusal | Exception, failures: int) -> float:
        """Raises if waiting will not help."""
        tries, asked, fault = TRIES, 0.0, f"{self._place} {self._fault(failure)}"
        if isinstance(failure, Refusal):
            asked = asked_wait(failure)
            passes = failure.status >= 500 or failure.status in _PASSING or "retry-after" in failure.headers
            if not passes or failure.is_about("no credit"):
                tries = 1
        elif not self._reached:
            tries = _TRIES_IF_NEVER_REACHED + isinstance(failure, openai.APITimeoutError)
        if failures >= tries:
            raise ModelError(fault + (f" (tried {failures} times)" if failures > 1 else ""))
        if asked > (most := self.settings.max_wait):
            raise ModelError(f"{fault} (it asks for a wait of {asked:,.0f} seconds, which is over max_wait={most:g})")
        wait = max(asked, min(LONGEST_WAIT, FIRST_WAIT * 2.0 ** (failures - 1) * _JITTER.uniform(0.75, 1)))
        with self._lock:  # several games wait at once, and one line will do
            if monotonic() + wait >= max(monotonic(), self._announced_until) + _NOTABLE_WAIT - 0.01:
                self._announced_until = monotonic() + wait
                notify(f"waiting {wait:,.0f} seconds{', as asked,' if wait == asked else ''} because {fault}")
        return wait

    def _redacted(self, text: str) -> str:
        return text.replace(self._key, "(key)") if len(self._key) >= _SHORTEST_SECRET else text
