"""What the commands that train share: their flags, and running a job under a progress bar."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hiddenroles.cli.arguments import file_option

if TYPE_CHECKING:
    from hiddenroles.evaluation.lift import Report
    from hiddenroles.training.run.job import Job

_OPTIONS = (
    click.option(
        "--out", type=click.Path(path_type=Path), metavar="DIR", help="The run's folder.  [default: a new one in runs/]"
    ),
    click.option("--resume", is_flag=True, help="Go on from the checkpoint in DIR."),
    click.option("--overwrite", is_flag=True, help="Replace the run in DIR, once the new one is trained."),
    click.option("--steps", type=int, help="Decisions to learn from.  [default: some minutes' worth]"),
    click.option("--games", default=10_000, show_default=True, help="Deals in the final evaluation."),
    click.option("--seed", type=int, help="The same seed gives the same bot.  [default: 0]"),
    click.option("--device", default="cpu", show_default=True, help="Passed to torch."),
    file_option("--record", "record", "Add the games of the final evaluation to FILE, for `replay`."),
)


def run_options(command: Callable[..., None]) -> Callable[..., Any]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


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
