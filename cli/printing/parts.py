"""What several kinds of result print."""

from collections.abc import Mapping

from hiddenroles.agents.llm.usage import Usage


def print_usage(usage: Mapping[str, Mapping[str, int]]) -> None:
    for name, counts in usage.items():
        print(f"\n{name}: {Usage(**counts)}")
