"""What language models have cost, on a terminal."""

from collections.abc import Mapping

from hiddenroles.ui.reports.captions import usage_lines


def print_usage(usage: Mapping[str, Mapping[str, int]]) -> None:
    for line in usage_lines(usage):
        print(f"\n{line}")
