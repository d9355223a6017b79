"""Reading what a server sends back. Servers that call themselves OpenAI-compatible differ in nearly every part."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from hiddenroles.common.checks import check_whole
from hiddenroles.common.files.json_text import parse_json

LENGTH, WITHHELD = "length", "withheld"

_MOST_TOKENS = 10**9
_LONGEST_SEARCHED = 20_000  # characters of an error's body
_ENDINGS = dict.fromkeys(("length", "max_tokens", "model_length"), LENGTH) | {"content_filter": WITHHELD}
_THOUGHT_PARTS = ("thinking", "reasoning", "reasoning_text")
_STATUS_WORDS = {  # for an error that comes with status 200 and no number of its own
    429: r"rate.?limit|too many requests|resource.exhausted",
    503: r"overloaded|unavailable|server.error|timed?.?out|try again|capacity|loading",
}
_ECHOED_ROLE = re.compile(r"""role\\?['"]: ?\\?['"]system""")  # an error may quote our whole request
_SIGNS = {  # in an error's body
    "withheld": r"failed_generation|json_validate_failed|tool_use_failed|output_parse_failed|generation (has )?failed"
    r"|failed to (generate|validate json)|generated (invalid|json)|content.filter|content.policy|invalid_prompt"
    r"|was flagged",
    "garbled output": r"failed to parse input at pos|model produced output that|error parsing tool call",  # with a 500
    "system role": r"\bsystem[ _']{1,2}(role|message|prompt|instruction)|developer instruction|roles must alternate"
    r"|roles?\b.{0,60}\bsystem\b",
    "context": r"context.(length|size|window)|too long|too large|too many tokens",
    "token limit's name": r"max_completion_tokens",
    "no credit": r"insufficient_quota",
}


class Completion(NamedTuple):
    text: str
    reasoning: str = ""  # if the server keeps it apart from the text
    ending: str = ""  # LENGTH, WITHHELD, or nothing if the model stopped by itself
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Refusal(NamedTuple):
    """A server's error."""

    status: int
    body: str
    headers: Mapping[str, str]

    @property
    def reason(self) -> str:
        with contextlib.suppress(ValueError):
            return "; ".join(dict.fromkeys(_reasons(parse_json(self.body)))) or self.body
        return self.body.strip() or "no reason was given"

    def is_about(self, topic: str) -> bool:
        return bool(re.search(_SIGNS[topic], _ECHOED_ROLE.sub("", self.body[:_LONGEST_SEARCHED]), re.IGNORECASE))


def _reasons(data: Any) -> Iterator[str]:
    """A router puts its provider's own error, often as JSON in a string, in `metadata.raw`."""
    if isinstance(data, list):
        for item in data:
            yield from _reasons(item)
    elif isinstance(data, dict):
        for key in ("error", "errors", "choices", "message", "msg", "detail", "metadata", "raw"):
            yield from _reasons(data.get(key))
    elif isinstance(data, str) and data.strip():
        inner = None
        with contextlib.suppress(ValueError):
            inner = parse_json(data)
        yield from (isinstance(inner, dict | list) and list(_reasons(inner))) or [data.strip()]


def _status_of(error: Any, otherwise: int) -> int:
    for key in ("code", "status", "status_code") if isinstance(error, dict) else ():
        if re.fullmatch(r"[45]\d\d", str(error.get(key)), re.ASCII):
            return int(error[key])
    words = str(error)[:_LONGEST_SEARCHED]
    return next((status for status, sign in _STATUS_WORDS.items() if re.search(sign, words, re.IGNORECASE)), otherwise)


def _joined(parts: Any, thoughts: bool = False) -> str:
    """The text, or the thoughts, of a string or a list of typed parts."""
    if not isinstance(parts, list):
        return parts if isinstance(parts, str) and not thoughts else ""
    found = []
    for part in parts:
        fields = part if isinstance(part, dict) else {"text": part}
        if (fields.get("type") in _THOUGHT_PARTS or fields.get("thought") is True) == thoughts:
            found += [_joined(fields.get(key)) for key in ("text", "summary", *_THOUGHT_PARTS)]
    return "".join(found)


def read_response(body: str, headers: Mapping[str, str]) -> Completion | Refusal:
    """For status 200, which a server that has begun to answer can no longer take back. Raises `ValueError`."""
    if not body.strip():  # only the blanks that kept the connection open
        return Refusal(502, "", headers)
    try:
        data = parse_json(body)
        data = data[0] if isinstance(data, list) else data
        if error := data.get("error") or (data.get("object") == "error" and data):
            return Refusal(_status_of(error, 400), body, headers)
        choice, usage = data["choices"][0], data.get("usage") or {}
        ending = str(choice.get("finish_reason")).lower()
        if choice.get("error") or ending in ("error", "abort", "insufficient_system_resource"):
            return Refusal(_status_of(choice.get("error"), 502), body, headers)
        message = choice.get("message") or {} if ending in _ENDINGS else choice["message"]
        content, refused = message.get("content"), _joined(message.get("refusal"))
        thoughts = _joined(message.get("reasoning_content") or message.get("reasoning")) or _joined(content, True)
        tokens = (
            check_whole(name, int(usage.get(name) or 0), 0, _MOST_TOKENS)
            for name in ("prompt_tokens", "completion_tokens")
        )
        return Completion(
            _joined(content) or refused, thoughts, WITHHELD if refused else _ENDINGS.get(ending, ""), *tokens
        )
    except (LookupError, TypeError, AttributeError):
        raise ValueError from None
