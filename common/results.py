"""Results as JSON data."""

from collections.abc import Mapping
from dataclasses import asdict
from importlib.metadata import version
from typing import Any, TypeAlias

from hiddenroles.common.intervals import Estimate

FORMAT_VERSION = 1  # of every report; files that we read back have their own

Results: TypeAlias = Mapping[str, Any]  # a report, or a part of one
Interval: TypeAlias = Mapping[str, float]  # an `Estimate` as JSON


def stamped(results: Results) -> dict[str, Any]:
    """With the versions of the format and of the package in front."""
    return {"format_version": FORMAT_VERSION, "hiddenroles": version("hiddenroles"), **results}


def as_json(estimate: Estimate | None) -> dict[str, float] | None:
    return None if estimate is None else asdict(estimate)
