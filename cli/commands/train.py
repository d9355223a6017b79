import sys
from pathlib import Path
from typing import Any

import click

from hiddenroles.cli.arguments import AGENT_HELP, against_option, game_options, json_option, seed_option


@click.command(epilog=AGENT_HELP)
@game_options
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The run's folder.  [default: a new one in runs/]",
)
@click.option("--overwrite", is_flag=True, help="Replace the run in DIR, once the new one is trained.")
@click.option("--steps", type=int, help="Decisions to learn from.  [default: a few minutes' worth]")
@against_option
@click.option("--games", default=10_000, show_default=True, help="Deals in the final evaluation.")
@seed_option
@json_option
def train(
    name: str, options: dict[str, Any], out: Path | None, overwrite: bool, steps: int | None,
    against: str, games: int, seed: int, json_file: Path | None,
) -> None:  # fmt: skip
    """Train a bot with MaskablePPO, save it and evaluate it."""
    from hiddenroles.cli.output import print_report, progress_bars
    from hiddenroles.envs.catalog import make_game
    from hiddenroles.envs.files import write_json
    from hiddenroles.training.job import Job

    job = Job(make_game(name, options), out, steps, seed, against, games, overwrite)
    try:
        print(f"Training into {job.folder.path}", flush=True)
        with progress_bars() as update:
            report = job.run(update)
    except KeyboardInterrupt:
        if job.saved:
            print(f"Interrupted. The weights so far are in {job.folder.path}", file=sys.stderr)
        raise
    print_report(report)
    if json_file:
        write_json(json_file, report.to_dict())
