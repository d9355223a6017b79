"""What the commands that train share: their flags, and running a job under a progress bar."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from hiddenroles.cli.arguments import CONFIG_TABLES, file_option
from hiddenroles.common.errors import InputError

if TYPE_CHECKING:
    from hiddenroles.evaluation.lift import Report
    from hiddenroles.training.run.job import Job

_OPTIONS = (
    click.option(
        "--out", type=click.Path(path_type=Path), metavar="DIR", help="The run's folder.  [default: a new one in runs/]"
    ),
    click.option(
        "--resume", is_flag=True, help="Go on from the checkpoint in DIR; with more --steps, even a finished run."
    ),
    click.option("--overwrite", is_flag=True, help="Replace the run in DIR, once the new one is trained."),
    click.option("--steps", type=int, help="Decisions to learn from.  [default: some minutes' worth]"),
    click.option("--games", default=10_000, show_default=True, help="Deals in the final evaluation."),
    click.option("--seed", type=int, help="The same seed gives the same bot.  [default: 0]"),
    click.option("--device", default="cpu", show_default=True, help="Passed to torch."),
    file_option("--record", "record", "Add the games of the final evaluation to FILE, for `replay`."),
    click.option("--start-from", metavar="AGENT", help="Begin with the weights of trained, a run folder or a file."),
    click.option("--learning-rate", type=float, help="A constant.  [default: the recipe's schedule]"),
    click.option("--n-steps", type=int, help="Decisions played for each update.  [default: the game's]"),
    click.option("--batch-size", type=int, help="Decisions in a minibatch.  [default: 512; robust: 1024]"),
    click.option("--n-epochs", type=int, help="Passes over each update's decisions.  [default: 1]"),
    click.option("--gamma", type=float, help="The discount.  [default: 1]"),
    click.option("--gae-lambda", type=float, help="For advantage estimates.  [default: 0.9]"),
    click.option("--clip-range", type=float, help="PPO's clipping of the policy.  [default: 0.2]"),
    click.option("--clip-range-vf", type=float, help="The same for the critic.  [default: none]"),
    click.option("--normalize-advantage", type=bool, help="In each minibatch.  [default: true]"),
    click.option("--ent-coef", type=float, help="PPO's entropy bonus, as a constant.  [default: the recipe's]"),
    click.option("--vf-coef", type=float, help="The weight of the value loss.  [default: 0.5]"),
    click.option("--max-grad-norm", type=float, help="Gradients are clipped to this norm.  [default: 0.5]"),
    click.option("--target-kl", type=float, help="End an update early at 1.5 times this KL.  [default: none]"),
    click.option("--net-arch", metavar="A,B", help="The widths of the hidden layers, as in 256,256."),
    click.option("--activation-fn", metavar="NAME", help="relu, tanh, elu, gelu, leakyrelu or silu.  [default: relu]"),
    click.option("--features-extractor", metavar="MODULE:CLASS", help="Your own torch network, before those layers."),
)


def run_options(command: Callable[..., None]) -> Callable[..., Any]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def take_settings(flags: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    """Move the run's settings out of `flags`. The command's table in `--config` gives those that were not typed."""
    from hiddenroles.envs.core.option_text import parse_value
    from hiddenroles.training.run.config import check_table
    from hiddenroles.training.settings import SETTINGS

    context = click.get_current_context()
    command = str(context.command.name)
    if astray := [name for name in options if name in SETTINGS]:
        flag = f"--{astray[0].replace('_', '-')}"
        raise InputError(f"{astray[0]} is no option of the game; give it as {flag}, or under [{command}] in the config")
    table = check_table(command, context.meta[CONFIG_TABLES].get(command, {}), [*flags, "policy_kwargs"])
    typed = {name for name in flags if context.get_parameter_source(name) is not ParameterSource.DEFAULT}
    typed |= {"entropy", "ent_coef"} if typed & {"entropy", "ent_coef"} else set()
    if (widths := flags["net_arch"]) is not None:
        flags["net_arch"] = parse_value(f"[{widths.strip('[]')}]")
    flags |= {name: value for name, value in table.items() if name not in typed}
    network = {name: flags.pop(name) for name in ("net_arch", "activation_fn")}
    network["features_extractor_class"] = flags.pop("features_extractor")
    flags["policy_kwargs"] = flags.get("policy_kwargs", {}) | {
        key: one for key, one in network.items() if one is not None
    }
    return {name: flags.pop(name) for name in SETTINGS if name in flags}


def explain_interruption(folder: Path) -> None:
    print(f"Interrupted. To go on, give the same command with: --out {folder} --resume", file=sys.stderr)


def run_job(job: "Job") -> "Report":
    from hiddenroles.cli.output import progress_bars

    try:
        print(f"Training into {job.folder.shown}", flush=True)
        with progress_bars() as update:
            update("starting", 0, 0)  # torch takes seconds to load
            return job.run(update)
    except KeyboardInterrupt:
        if job.folder.checkpoint.exists():
            explain_interruption(job.folder.shown)
        raise
