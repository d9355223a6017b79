"""Results as JSON data, and the phrases about them that pages and the terminal share."""

from collections.abc import Mapping
from dataclasses import asdict
from importlib.metadata import version
from typing import Any, TypeAlias

from hiddenroles.agents.llm.usage import Usage
from hiddenroles.agents.speech import plain_line
from hiddenroles.common.intervals import Estimate
from hiddenroles.envs.rendering.manual import option_text

FORMAT_VERSION = 1  # of every report; files that we read back have their own

Results: TypeAlias = Mapping[str, Any]  # a report, or a part of one
Interval: TypeAlias = Mapping[str, float]  # an `Estimate` as JSON


def stamped(results: Results) -> dict[str, Any]:
    """With the versions of the format and of the package in front."""
    return {"format_version": FORMAT_VERSION, "hiddenroles": version("hiddenroles"), **results}


def as_json(estimate: Estimate | None) -> dict[str, float] | None:
    return None if estimate is None else asdict(estimate)


def estimate_text(estimate: Interval | None, spec: str = "") -> str:
    return "-" if estimate is None else format(Estimate(**estimate), spec)


def options_text(results: Results) -> str:
    return "; ".join(f"{name} = {option_text(value)}" for name, value in results["options"].items())


def self_play_text(results: Results) -> str:
    agent = plain_line(results["agent"])
    return f"{results['games']:,} games of {results['game']} with {agent} in every seat; seed {results['seed']}"


def usage_lines(usage: Mapping[str, Mapping[str, int]]) -> list[str]:
    return [f"{name}: {Usage(**counts)}" for name, counts in usage.items()]
