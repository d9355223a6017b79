"""The functions behind `hiddenroles train` and `hiddenroles exploit`."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.opponents import Opponents
from hiddenroles.common.fan_out import RaySpec
from hiddenroles.common.files.claims import one_job
from hiddenroles.common.signals import saving_on_sigterm
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.evaluation.lift import Report
from hiddenroles.training.recipes import Recipe
from hiddenroles.training.run.job import DEFAULT_GAMES, Job, exploiter
from hiddenroles.training.run.sweep import Sweep
from hiddenroles.training.settings import SETTINGS, Rate, Shaping

Folder: TypeAlias = str | os.PathLike[str] | None

# The others would make it something other than a best response to the agent.
_EXPLOITER = [name for name in SETTINGS if name not in ("recipe", "against", "shape_rewards")]


@saving_on_sigterm()
@one_job()
def train(
    game: str,
    *,
    recipe: str | Recipe | None = None,
    against: Opponents | None = None,
    steps: int | None = None,
    entropy: float | None = None,
    games: int = DEFAULT_GAMES,
    seed: int | None = None,
    device: str = "cpu",
    out: Folder = None,
    resume: bool = False,
    overwrite: bool = False,
    record: str | os.PathLike[str] | None = None,
    start_from: str | os.PathLike[str] | None = None,
    shape_rewards: Shaping | str | None = None,
    policy_kwargs: Mapping[str, Any] | None = None,
    callback: Any = None,
    learning_rate: Rate | None = None,
    n_steps: int | None = None,
    batch_size: int | None = None,
    n_epochs: int | None = None,
    gamma: float | None = None,
    gae_lambda: float | None = None,
    clip_range: Rate | None = None,
    clip_range_vf: Rate | None = None,
    normalize_advantage: bool | None = None,
    ent_coef: float | None = None,
    vf_coef: float | None = None,
    max_grad_norm: float | None = None,
    target_kl: float | None = None,
    **options: Any,
) -> Report:
    """Train a bot with MaskablePPO, save it and evaluate it. This needs the `train` extra.

    Args:
        game: `"one-night"` or `"mastermind"`.
        recipe: How to train. Use `"robust"` for a bot that holds up among strangers. `"fixed"` trains a best response
            to one opponent. `"league"` plays mostly among the styles of `scripted`. `"self-play"` plays every seat from
            scratch. None means `"fixed"`. Your own is a function like those in `hiddenroles.training.recipes`, or its
            `"module:name"`.
        against: The opponent, in training and in the evaluation. It may be anything that `hiddenroles.agents.load`
            takes. None means `"scripted"`. With a list, or a dict of shares such as `{"scripted": 3, "random": 1}`,
            each seat draws one; the first is then the one that is imitated and evaluated against.
        steps: The number of the learner's decisions to train on. None means 2 to 8 million, by game and recipe.
        entropy: A constant weight for PPO's entropy bonus, from 0 to 10. None uses the recipe's schedule.
        games: The number of deals in the final evaluation. Training never sees them.
        seed: From 0 to 2**32 - 1. On one machine, the same seed gives the same weights. None means 0.
        device: The torch device for the networks, such as `"cuda"`. The games always run on the CPU.
        out: The run's folder, for the weights, checkpoint, learning curve and evaluation. It must be new or empty,
            unless `resume` or `overwrite` is set. None makes a new folder in `runs/`.
        resume: Go on from the checkpoint in `out`. Settings left at None are then the run's own, but give functions and
            classes again. More `steps` train even a finished run further.
        overwrite: Replace the run in `out`, once the new one is trained.
        record: A file to which the final evaluation's games are added, for `hiddenroles replay`.
        start_from: Begin with the weights of `"trained"`, a run folder or a weights file. It may be from other options,
            if they give the same features and moves. The recipe then skips to its last quarter, so nothing is cloned.
        shape_rewards: A function from a finished game's `Result`, with its roles and statement labels, to a dict of the
            rewards to train on, by seat. A seat that is left out keeps its own. Evaluation uses the game's rewards.
        policy_kwargs: As in SB3, such as `{"net_arch": [256, 256]}`, or a `features_extractor_class` of your own.
        callback: An SB3 callback, or a list. It is called for each decision. If it returns False, the run is saved and
            evaluated as it stands, and can be resumed.
        learning_rate: A constant, or a function of the share of the run that remains. None uses the recipe's schedule.
        n_steps: About how many decisions are played for each update. None means 8,192 or 16,384, by game.
        batch_size: About how many decisions a minibatch has. None means 512, or 1,024 with `"robust"`.
        n_epochs: The passes over each update's decisions. None means 1.
        gamma: The discount for each of a seat's decisions. None means 1, since a discount pays a loser to stall.
        gae_lambda: The lambda of generalised advantage estimation. None means 0.9.
        clip_range: PPO's clipping of the policy's change, as a constant or a function. None means 0.2.
        clip_range_vf: The same for the critic. None means no clipping.
        normalize_advantage: Whether each minibatch's advantages are normalised. None means True.
        ent_coef: SB3's name for `entropy`.
        vf_coef: The weight of the value loss. None means 0.5.
        max_grad_norm: The norm to which gradients are clipped. None means 0.5.
        target_kl: An update stops early once its approximate KL is 1.5 times this. None means no limit.
        **options: The game's options, such as `players=5`. `help(one_night_v0.env)` and `help(mastermind_v0.env)` list
            them.

    Returns:
        The `Report` of the final evaluation. Its `agent` is the run's folder, which works as an agent anywhere.
    """
    settings = {name: value for name, value in locals().items() if name in SETTINGS}
    game_for(train, game, options)
    rest = {"device": device, "resume": resume, "overwrite": overwrite, "record": record, "callback": callback}
    return Job(game, options, out, settings, games, **rest).claim().run()


@saving_on_sigterm()
@one_job()
def train_many(
    game: str,
    *,
    sweep: Mapping[str, Sequence[Any]],
    recipe: str | Recipe | None = None,
    against: Opponents | None = None,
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
            or a keyword of `train` that decides the weights, such as `seed`, `against` or `learning_rate`. There may be
            up to 256 runs.
        recipe: How to train. Use `"robust"` for a bot that holds up among strangers. `"fixed"` trains a best response
            to one opponent. `"league"` plays mostly among the styles of `scripted`. `"self-play"` plays every seat from
            scratch. None means `"fixed"`. Your own is a function like those in `hiddenroles.training.recipes`, or its
            `"module:name"`.
        against: The opponent, in training and in the evaluation. It may be anything that `hiddenroles.agents.load`
            takes. None means `"scripted"`. With a list, or a dict of shares such as `{"scripted": 3, "random": 1}`,
            each seat draws one; the first is then the one that is imitated and evaluated against.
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
        **options: The game's options, such as `players=5`, and `train`'s other keywords, such as `learning_rate`.

    Returns:
        Each run's `Report`, by the name of its subfolder, such as `"seed=0,talk=free"`.
    """
    settings = {"recipe": recipe, "against": against, "steps": steps, "seed": seed, "entropy": entropy}
    settings |= {name: options.pop(name) for name in SETTINGS if name in options}
    callback = options.pop("callback", None)
    game_for(train_many, game, options, SETTINGS)
    rest = {"games": games, "device": device, "out": out, "resume": resume, "overwrite": overwrite, "record": record}
    return dict(Sweep(game, options, settings, sweep, ray, callback=callback, **rest).run())


@saving_on_sigterm()
@one_job()
def exploit(
    game: str,
    agent: AgentSpec,
    *,
    seats: str | None = None,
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
    """Train a bot to beat a table of an agent, to see how exploitable that agent is. This needs the `train` extra.

    Args:
        game: `"one-night"` or `"mastermind"`.
        agent: The agent to exploit, which plays every other seat. It may be anything that `hiddenroles.agents.load`
            takes.
        seats: With `"one"` the exploiter plays one seat, whatever its role. With `"team"` it plays all the dealt
            deceivers at once, so that they can back each other up, and only their seats count. None means `"one"`.
        steps: The number of the exploiter's decisions to train on. None means 2 million.
        games: The number of deals in the final evaluation. Training never sees them.
        seed: From 0 to 2**32 - 1. On one machine, the same seed gives the same weights. None means 0.
        device: The torch device for the networks, such as `"cuda"`. The games always run on the CPU.
        out: The run's folder, for the weights, checkpoint, learning curve and evaluation. It must be new or empty,
            unless `resume` or `overwrite` is set. None makes a new folder in `runs/`.
        resume: Go on from the checkpoint in `out`. Settings left at None are then the run's own, but give functions and
            classes again. More `steps` train even a finished run further.
        overwrite: Replace the run in `out`, once the new one is trained.
        record: A file to which the final evaluation's games are added, for `hiddenroles replay`.
        **options: The game's options, such as `players=5`; and `train`'s `start_from`, `policy_kwargs`, `callback` and
            settings of PPO, such as `learning_rate`.

    Returns:
        The exploiter's `Report`. Its `gain` is the mean reward that the exploiter adds over the agent's own in the same
        seat. That is a lower bound on exploitability, so compare gains only at equal `steps`.
    """
    settings = {"steps": steps, "seed": seed, "seats": seats}
    settings |= {name: options.pop(name) for name in _EXPLOITER if name in options}
    callback = options.pop("callback", None)
    game_for(exploit, game, options, _EXPLOITER)
    rest = {"games": games, "device": device, "out": out, "resume": resume, "overwrite": overwrite, "record": record}
    return exploiter(game, options, agent, settings, callback=callback, **rest).run()
