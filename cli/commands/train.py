from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hiddenroles.cli import arguments
from hiddenroles.cli.runs import explain_interruption, run_job, run_options, take_settings

if TYPE_CHECKING:
    from hiddenroles.training.run.sweep import Sweep


def _run_sweep(sweep: "Sweep", json_file: Path | None) -> None:
    from hiddenroles.cli.output import deliver, progress_bars, save_json
    from hiddenroles.cli.printing.lift import print_runs
    from hiddenroles.common.results import stamped

    try:
        print(f"Training {len(sweep.jobs)} runs into {sweep.path}", flush=True)
        with progress_bars() as update:
            reports = dict(sweep.run(update))
    except KeyboardInterrupt:
        explain_interruption(sweep.path)
        raise
    results = stamped({"runs": {run: report.to_dict() for run, report in reports.items()}})
    deliver(lambda: save_json(json_file, results), lambda: print_runs(reports))


@click.command(epilog=arguments.AGENT_HELP)
@arguments.game_options
@click.option(
    "--recipe",
    metavar="robust|fixed|league|self-play",
    help="robust holds up among strangers; fixed trains a best response to one opponent. "
    "Or your own, as module:function.  [default: fixed]",
)
@click.option(
    "--against",
    multiple=True,
    metavar="[SHARE:]AGENT",
    help="The opponent and yardstick. To mix several, repeat it with shares: 3:scripted.  [default: scripted]",
)
@click.option("--entropy", type=float, help="Another name for --ent-coef.")
@click.option("--shape-rewards", metavar="MODULE:FUNCTION", help="Gives the rewards to train on, from a game's Result.")
@run_options
@arguments.sweep_option("A run for each value of a game option, or of a setting such as seed or learning_rate.")
@arguments.ray_option
@arguments.json_option
@arguments.threads_option
def train(name: str, options: dict[str, Any], ray: bool | str, json_file: Path | None, **flags: Any) -> None:
    """Train a bot with MaskablePPO, save it, evaluate it and give it a short report card."""
    from hiddenroles.cli.output import deliver, save_json
    from hiddenroles.cli.printing.assessment import print_short_card
    from hiddenroles.cli.printing.lift import print_report
    from hiddenroles.training.run.job import Job
    from hiddenroles.training.run.sweep import Sweep

    flags["against"] = arguments.opponents(flags["against"])
    settings = take_settings(flags, options)
    if sweep := flags.pop("sweep"):
        _run_sweep(Sweep(name, options, settings, sweep, ray, **flags), json_file)
    elif ray:
        raise click.UsageError("--ray spreads several runs; name them with --sweep, as in --sweep seed=0,1,2")
    else:
        report = run_job(job := Job(name, options, settings=settings, **flags).claim())
        deliver(
            lambda: save_json(json_file, report.to_dict()),
            lambda: print_report(report),
            lambda: print_short_card(job.card.to_dict()) if job.card else None,
        )
