"""The functions behind `hiddenroles train` and `hiddenroles exploit`."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.common.fan_out import RaySpec
from hiddenroles.common.files.claims import one_job
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.evaluation.lift import Report
from hiddenroles.training.run.job import DEFAULT_GAMES, Job, exploiter
from hiddenroles.training.run.sweep import Sweep

Folder: TypeAlias = str | os.PathLike[str] | None


@one_job()
def train(
    game: str,
    *,
    recipe: str | None = None,
    against: AgentSpec | None = None,
    steps: int | None = None,
    entropy: float | None = None,
    games: int = DEFAULT_GAMES,
    seed: int | None = None,
    device: str = "cpu",
    out: Folder = None,
    resume: bool = False,
    overwrite: bool = False,
    record: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Report:
    """Train a bot with MaskablePPO, save it and evaluate it. This needs the `train` extra.

    Args:
        game: `"one-night"` or `"mastermind"`.
        recipe: How to train. `"fixed"` copies the opponent and then learns to beat it. `"self-play"` plays every seat
            from scratch. `"league"` plays among varied partners and is fined for lying when innocent. None means
            `"fixed"`.
        against: The opponent, in training and in the evaluation. It may be anything that `hiddenroles.agents.load`
            takes. None means `"scripted"`.
        steps: The number of the learner's decisions to train on. None means 2 to 8 million, by game and recipe.
        entropy: A constant weight for PPO's entropy bonus, from 0 to 10. None uses the recipe's schedule.
        games: The number of deals in the final evaluation. Training never sees them.
        seed: From 0 to 2**32 - 1. On one machine, the same seed gives the same weights. None means 0.
        device: The torch device for the networks, such as `"cuda"`. The games always run on the CPU.
        out: The run's folder, for the weights, checkpoint, learning curve and evaluation. It must be new or empty,
            unless `resume` or `overwrite` is set. None makes a new folder in `runs/`.
        resume: Go on from the checkpoint in `out`. Settings left at None are then the run's own.
        overwrite: Replace the run in `out`, once the new one is trained.
        record: A file to which the final evaluation's games are added, for `hiddenroles replay`.
        **options: The game's options, such as `players=5`. `help(one_night_v0.env)` and `help(mastermind_v0.env)` list
            them.

    Returns:
        The `Report` of the final evaluation. Its `agent` is the run's folder, which works as an agent anywhere.
    """
    game_for(train, game, options)
    settings = {"recipe": recipe, "against": against, "steps": steps, "seed": seed, "entropy": entropy}
    job = Job(game, options, out, settings, games, device=device, overwrite=overwrite, resume=resume, record=record)
    return job.claim().run()


@one_job()
def train_many(
    game: str,
    *,
    sweep: Mapping[str, Sequence[Any]],
    recipe: str | None = None,
    against: AgentSpec | None = None,
    steps: int | None = None,
    entropy: float | None = None,
    games: int = DEFAULT_GAMES,
    seed: int | None = None,
    device: str = "cpu",
    out: Folder = None,
    resume: bool = False,
    overwrite: bool = False,
    record: str | os.PathLike[str] | None = None,
    ray: RaySpec = False,
    **options: Any,
) -> dict[str, Report]:
    """Train a bot, as `train` does, for each combination of some settings or game options.

    Args:
        game: `"one-night"` or `"mastermind"`.
        sweep: The values to combine, as in `{"seed": [0, 1, 2], "talk": ["free", "honest"]}`. A key is a game option,
            or `recipe`, `against`, `steps`, `entropy` or `seed`. There may be up to 256 runs.
        recipe: How to train. `"fixed"` copies the opponent and then learns to beat it. `"self-play"` plays every seat
            from scratch. `"league"` plays among varied partners and is fined for lying when innocent. None means
            `"fixed"`.
        against: The opponent, in training and in the evaluation. It may be anything that `hiddenroles.agents.load`
            takes. None means `"scripted"`.
        steps: The number of the learner's decisions to train on. None means 2 to 8 million, by game and recipe.
        entropy: A constant weight for PPO's entropy bonus, from 0 to 10. None uses the recipe's schedule.
        games: The number of deals in the final evaluation. Training never sees them.
        seed: From 0 to 2**32 - 1. On one machine, the same seed gives the same weights. None means 0.
        device: The torch device for the networks, such as `"cuda"`. The games always run on the CPU.
        out: A folder that gets a subfolder for each run. None makes a new folder in `runs/`.
        resume: Go on from the checkpoints in `out`, and start the runs that have none.
        overwrite: Replace the runs in `out`, each once its new one is trained.
        record: A file to which the final evaluation's games are added, for `hiddenroles replay`.
        ray: Whether to train several runs at once on Ray. True uses this machine's cores, and an address joins that Ray
            cluster. The results equal those of one process. Ray needs the `ray` extra, and cannot be used with a
            language model.
        **options: The game's options, such as `players=5`. `help(one_night_v0.env)` and `help(mastermind_v0.env)` list
            them.

    Returns:
        Each run's `Report`, by the name of its subfolder, such as `"seed=0,talk=free"`.
    """
    game_for(train_many, game, options)
    settings = {"recipe": recipe, "against": against, "steps": steps, "seed": seed, "entropy": entropy}
    rest = {"games": games, "device": device, "out": out, "resume": resume, "overwrite": overwrite, "record": record}
    return dict(Sweep(game, options, settings, sweep, ray, **rest).run())


@one_job()
def exploit(
    game: str,
    agent: AgentSpec,
    *,
    steps: int | None = None,
    games: int = DEFAULT_GAMES,
    seed: int | None = None,
    device: str = "cpu",
    out: Folder = None,
    resume: bool = False,
    overwrite: bool = False,
    record: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Report:
    """Train one seat to beat a table of an agent, to see how exploitable that agent is. This needs the `train` extra.

    Args:
        game: `"one-night"` or `"mastermind"`.
        agent: The agent to exploit, which plays every other seat. It may be anything that `hiddenroles.agents.load`
            takes.
        steps: The number of the exploiter's decisions to train on. None means 2 million.
        games: The number of deals in the final evaluation. Training never sees them.
        seed: From 0 to 2**32 - 1. On one machine, the same seed gives the same weights. None means 0.
        device: The torch device for the networks, such as `"cuda"`. The games always run on the CPU.
        out: The run's folder, for the weights, checkpoint, learning curve and evaluation. It must be new or empty,
            unless `resume` or `overwrite` is set. None makes a new folder in `runs/`.
        resume: Go on from the checkpoint in `out`. Settings left at None are then the run's own.
        overwrite: Replace the run in `out`, once the new one is trained.
        record: A file to which the final evaluation's games are added, for `hiddenroles replay`.
        **options: The game's options, such as `players=5`. `help(one_night_v0.env)` and `help(mastermind_v0.env)` list
            them.

    Returns:
        The exploiter's `Report`. Its `gain` is the mean reward that the exploiter adds over the agent's own in the same
        seat. That is a lower bound on exploitability, so compare gains only at equal `steps`.
    """
    game_for(exploit, game, options)
    rest = {"games": games, "device": device, "out": out, "resume": resume, "overwrite": overwrite, "record": record}
    return exploiter(game, options, agent, steps, seed, **rest).run()
