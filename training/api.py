"""The functions behind `hiddenroles train` and `hiddenroles exploit`."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.common.fan_out import RaySpec
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.evaluation.lift import Report
from hiddenroles.training.run.job import DEFAULT_GAMES, Job, exploiter
from hiddenroles.training.run.sweep import Sweep

Folder: TypeAlias = str | os.PathLike[str] | None


def train(
    game: str, *, recipe: str | None = None, against: AgentSpec | None = None, steps: int | None = None,
    entropy: float | None = None, games: int = DEFAULT_GAMES, seed: int | None = None, device: str = "cpu",
    out: Folder = None, resume: bool = False, overwrite: bool = False,
    record: str | os.PathLike[str] | None = None, **options: Any,
) -> Report:  # fmt: skip
    """Train a bot into the folder `out`, and return its evaluation, whose `agent` is that folder.

    A setting left at None is the resumed run's own, or else the default: `fixed`, against `scripted`, seed 0.
    """
    game_for(train, game, options)
    settings = {"recipe": recipe, "against": against, "steps": steps, "seed": seed, "entropy": entropy}
    return Job(game, options, out, settings, games, device, overwrite, resume, record).claim().run()


def train_many(
    game: str, *, sweep: Mapping[str, Sequence[Any]], recipe: str | None = None, against: AgentSpec | None = None,
    steps: int | None = None, entropy: float | None = None, games: int = DEFAULT_GAMES, seed: int | None = None,
    device: str = "cpu", out: Folder = None, resume: bool = False, overwrite: bool = False,
    record: str | os.PathLike[str] | None = None, ray: RaySpec = False, **options: Any,
) -> dict[str, Report]:  # fmt: skip
    """`train` for each combination in `sweep`, of settings or game options. Keyed by the subfolders of `out`."""
    game_for(train_many, game, options)
    settings = {"recipe": recipe, "against": against, "steps": steps, "seed": seed, "entropy": entropy}
    rest = {"games": games, "device": device, "overwrite": overwrite, "record": record}
    return dict(Sweep(game, options, out, settings, sweep, ray, resume, **rest).run())


def exploit(
    game: str, agent: AgentSpec, *, steps: int | None = None, games: int = DEFAULT_GAMES, seed: int | None = None,
    device: str = "cpu", out: Folder = None, resume: bool = False, overwrite: bool = False,
    record: str | os.PathLike[str] | None = None, **options: Any,
) -> Report:  # fmt: skip
    """Train a best response to a table of `agent`. The report's `gain` is a lower bound on its exploitability."""
    game_for(exploit, game, options)
    rest = {"games": games, "device": device, "out": out, "resume": resume, "overwrite": overwrite, "record": record}
    return exploiter(game, options, agent, steps, seed, **rest).run()
