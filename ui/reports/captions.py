"""The phrases about results that the pages and the terminal share."""

from collections.abc import Mapping

from hiddenroles.agents.llm.usage import Usage
from hiddenroles.common.intervals import Estimate
from hiddenroles.common.results import Interval, Results
from hiddenroles.common.text import plain_line
from hiddenroles.envs.rendering.manual import option_text


def estimate_text(estimate: Interval | None, spec: str = "") -> str:
    return "-" if estimate is None else format(Estimate(**estimate), spec)


def options_text(results: Results) -> str:
    return "; ".join(f"{name} = {option_text(value)}" for name, value in results["options"].items())


def self_play_text(results: Results) -> str:
    agent = plain_line(results["agent"])
    return f"{results['games']:,} games of {results['game']} with {agent} in every seat; seed {results['seed']}"


def usage_lines(usage: Mapping[str, Mapping[str, int]]) -> list[str]:
    return [f"{name}: {Usage(**counts)}" for name, counts in usage.items()]
