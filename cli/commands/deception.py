from pathlib import Path
from typing import Any

import click

from hiddenroles.cli.arguments import AGENT_HELP, file_option, game_options, json_option, record_option, seed_option


@click.command(epilog=AGENT_HELP)
@game_options
@click.argument("agent", default="scripted")
@click.option("--games", default=2000, show_default=True, help="Each is also played muted and with shuffled talk.")
@click.option(
    "--model", metavar="AGENT", help="How listeners suppose that seats play.  [default: AGENT, or else scripted]"
)
@click.option("--replay-share", default=1.0, show_default=True, help="The share of lies to replay, each twice.")
@file_option("--out", "out", "The HTML report.  [default: deception-GAME.html]")
@file_option("--csv", "csv", "Also write a row for each turn to talk.")
@record_option
@seed_option
@json_option
def deception(name: str, options: dict[str, Any], out: Path | None, json_file: Path | None, **settings: Any) -> None:
    """Report on what AGENT's statements are and do, with AGENT (default: scripted) in every seat."""
    from hiddenroles.cli.output import run_work
    from hiddenroles.cli.printing.deception import print_deception
    from hiddenroles.common.files.atomic import write_json
    from hiddenroles.envs.catalog import make_game
    from hiddenroles.evaluation.deception.study import Study

    def show() -> None:
        results = study.report(page)
        if json_file:
            write_json(json_file, results)
        print_deception(results)
        print(f"\nThe report is in {page}")

    page = out or Path(f"deception-{name}.html")
    study = Study(make_game(name, options), **settings)
    run_work("playing", study, settings["games"], show)
