"""What opens and ends a report on a terminal: language models' faults and costs, and any notices."""

from collections.abc import Iterable, Mapping

from hiddenroles.agents.llm.usage import warnings_in
from hiddenroles.ui.reports.captions import usage_lines


def print_warnings(usage: Mapping[str, Mapping[str, int]]) -> None:
    """Before any figure. They are among the notices at the end too, where a long report leaves the reader."""
    for warning in warnings_in(usage):
        print(f"Warning: {warning}.\n")


def print_usage(usage: Mapping[str, Mapping[str, int]]) -> None:
    for line in usage_lines(usage):
        print(f"\n{line}")


def print_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        print(f"Notice: {notice}.")
