from pathlib import Path
from typing import Any

import click

from hiddenroles.cli import arguments
from hiddenroles.common.files.claims import claim_output


@click.command(epilog=arguments.AGENT_HELP)
@arguments.game_options
@click.argument("agent", default="scripted")
@click.option("--games", default=10_000, show_default=True, help="Games at each table size and swept value.")
@arguments.sweep_option("Compare an option's values on the same deals.")
@arguments.file_option("--out", "out", "The HTML report.  [default: playtest-GAME.html]")
@arguments.seed_option
@arguments.ray_option
@arguments.record_option
@arguments.json_option
@arguments.threads_option
def playtest(name: str, options: dict[str, Any], out: Path | None, json_file: Path | None, **flags: Any) -> None:
    """Report on a game's balance, with AGENT (default: scripted) in every seat."""
    from hiddenroles.cli.output import deliver, run_work, save_json
    from hiddenroles.cli.printing.playtest import print_playtest
    from hiddenroles.evaluation.lift import Plan
    from hiddenroles.evaluation.playtests.running import Playtest

    def show() -> None:
        results = test.report(page)
        deliver(lambda: save_json(json_file, results), lambda: print_playtest(results))
        print(f"\nThe report is in {page}")

    page = out or Path(f"playtest-{name}.html")
    claim_output(page, "the report")
    test = Playtest(name, options, flags.pop("agent"), flags.pop("sweep"), Plan(**flags))
    run_work("playing", test, flags["games"], show)
