"""Checks on what a page sends."""

from collections.abc import Mapping
from typing import Any

from hiddenroles.common.checks import check_choice, check_whole
from hiddenroles.common.errors import InputError, quote
from hiddenroles.common.text import plain_line

MAX_NAME = 24  # characters


class RefusalError(InputError):
    """A well-formed request that cannot be met now. `status` is HTTP's."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def fields_of(request: object, *names: str) -> Mapping[str, Any]:
    if not isinstance(request, dict):
        raise InputError(f"the request must be a JSON object, not {quote(request)}")
    for name in request:
        check_choice("field", name, names)
    return request


def check_text(name: str, value: object, longest: int) -> str:
    if not isinstance(value, str) or len(value) > longest:
        raise InputError(f"{name} must be text of up to {longest} characters, not {quote(value)}")
    return plain_line(value)


def check_count(name: str, value: object) -> int:
    return check_whole(name, value, 0, 2**31)


def options_in(request: Mapping[str, Any]) -> dict[str, Any]:
    options = request.get("options", {})
    if not isinstance(options, dict):
        raise InputError(f"options must be a JSON object, not {quote(options)}")
    return options
