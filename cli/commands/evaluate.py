from pathlib import Path
from typing import Any

import click

from hiddenroles.cli import arguments


@click.command(epilog=arguments.AGENT_HELP)
@arguments.game_options
@click.argument("agent")
@arguments.against_option
@click.option("--games", default=2000, show_default=True, help="Deals; each is played in every seat.")
@click.option(
    "--seats", default="one", show_default=True, metavar="one|team", help="team: AGENT plays a whole dealt side."
)
@arguments.seed_option
@arguments.ray_option
@arguments.record_option
@arguments.json_option
@arguments.threads_option
def evaluate(
    name: str, options: dict[str, Any], agent: str, against: list[str], seats: str, json_file: Path | None, **plan: Any
) -> None:
    """Measure an agent's lift over its opponents."""
    from hiddenroles.cli.output import deliver, run_work, save_json
    from hiddenroles.cli.printing.lift import print_report
    from hiddenroles.envs.catalog import make_game
    from hiddenroles.evaluation.lift import Evaluation, Plan

    def show() -> None:
        report = evaluation.report()
        deliver(lambda: save_json(json_file, report.to_dict()), lambda: print_report(report))

    evaluation = Evaluation(make_game(name, options), agent, against, Plan(**plan), seats.lower())
    run_work("evaluating", evaluation, plan["games"], show)
