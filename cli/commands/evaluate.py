from pathlib import Path
from typing import Any

import click

from hiddenroles.cli.arguments import (
    AGENT_HELP,
    against_option,
    game_options,
    json_option,
    ray_option,
    record_option,
    seed_option,
)


@click.command(epilog=AGENT_HELP)
@game_options
@click.argument("agent")
@against_option
@click.option("--games", default=2000, show_default=True, help="Deals; each is played in every seat.")
@click.option(
    "--seats",
    default="one",
    show_default=True,
    metavar="one|team",
    help="team: AGENT plays a whole dealt side.",
)
@seed_option
@ray_option
@record_option
@json_option
def evaluate(
    name: str, options: dict[str, Any], agent: str, against: str,
    games: int, seats: str, seed: int, ray: bool | str, record: Path | None, json_file: Path | None,
) -> None:  # fmt: skip
    """Measure an agent's lift over its opponents."""
    from hiddenroles.agents.records.recording import Recorder
    from hiddenroles.cli.output import run_work
    from hiddenroles.cli.printing.lift import print_report
    from hiddenroles.common.files.atomic import write_json
    from hiddenroles.envs.catalog import make_game
    from hiddenroles.evaluation.lift import Evaluation

    def show() -> None:
        report = evaluation.report()
        print_report(report)
        if json_file:
            write_json(json_file, report.to_dict())

    evaluation = Evaluation(make_game(name, options), agent, against, games, seed, seats.lower(), ray, Recorder(record))
    run_work("evaluating", evaluation, games, show)
