"""What ends a report on a terminal: what language models have cost, and any notices."""

from collections.abc import Iterable, Mapping

from hiddenroles.ui.reports.captions import usage_lines


def print_usage(usage: Mapping[str, Mapping[str, int]]) -> None:
    for line in usage_lines(usage):
        print(f"\n{line}")


def print_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        print(f"Notice: {notice}.")
