from pathlib import Path
from typing import Any

import click

from hiddenroles.cli.arguments import (
    AGENT_HELP,
    file_option,
    game_options,
    json_option,
    ray_option,
    record_option,
    seed_option,
    sweep_option,
)


@click.command(epilog=AGENT_HELP)
@game_options
@click.argument("agent", default="scripted")
@click.option("--games", default=10_000, show_default=True, help="Games at each table size and swept value.")
@sweep_option("Compare an option's values on the same deals.")
@file_option("--out", "out", "The HTML report.  [default: playtest-GAME.html]")
@seed_option
@ray_option
@record_option
@json_option
def playtest(
    name: str, options: dict[str, Any], agent: str, games: int,
    sweep: dict[str, list[Any]], out: Path | None, seed: int, ray: bool | str,
    record: Path | None, json_file: Path | None,
) -> None:  # fmt: skip
    """Report on a game's balance, with AGENT (default: scripted) in every seat."""
    from hiddenroles.cli.output import run_work
    from hiddenroles.cli.printing.playtest import print_playtest
    from hiddenroles.common.files.atomic import write_json
    from hiddenroles.evaluation.playtests.running import Playtest

    def show() -> None:
        results = test.report(page)
        if json_file:
            write_json(json_file, results)
        print_playtest(results)
        print(f"\nThe report is in {page}")

    page = out or Path(f"playtest-{name}.html")
    test = Playtest(name, options, agent, games, seed, sweep, ray, record)
    run_work("playing", test, games, show)
