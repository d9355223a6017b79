from pathlib import Path
from typing import Any

import click

from hiddenroles.cli import arguments


@click.command(epilog=arguments.AGENT_HELP)
@arguments.game_options
@click.argument("agents", nargs=-1, required=True, metavar="AGENT...")
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="[default: tournament-GAME]")
@click.option("--suite", metavar="v1|v1-small|v0|v0-small", help="A benchmark with fixed options, deals and hosts.")
@click.option("--games", type=int, help="Deals; each is played in every seat of every table.  [default: 2000]")
@click.option(
    "--against", multiple=True, metavar="AGENT", help="Hosts a table; may be repeated.  [default: every AGENT]"
)
@click.option("--seats", metavar="one|team", help="team: an agent plays a whole side.  [default: one]")
@click.option("--seed", type=int, help="The same seed gives the same games.  [default: 0]")
@click.option("--resume", is_flag=True, help="Keep the games in DIR even if an agent has changed.")
@click.option("--overwrite", is_flag=True, help="Replace the tournament in DIR.")
@arguments.ray_option
@arguments.record_option
@arguments.json_option
@arguments.threads_option
def tournament(name: str, out: Path | None, json_file: Path | None, **flags: Any) -> None:
    """Rate agents by seating each at the others' tables, on the same deals.

    It writes DIR/report.html and DIR/results.json. After a stop, the same command goes on where it left off.
    """
    from hiddenroles.cli.output import deliver, run_work, save_json
    from hiddenroles.cli.printing.tournament import print_tournament
    from hiddenroles.evaluation.tournaments.folder import REPORT
    from hiddenroles.evaluation.tournaments.running import Terms, Tournament

    def show() -> None:
        results = contest.report()
        deliver(lambda: save_json(json_file, results), lambda: print_tournament(results))
        print(f"\nThe report is in {folder / REPORT}")

    folder = out or Path(f"tournament-{name}")
    flags |= {flag: flags[flag].lower() for flag in ("suite", "seats") if flags[flag]}
    asked = Terms(**{term: flags.pop(term) for term in Terms._fields})
    contest = Tournament(name, asked=asked, out=folder, **flags)
    if contest.finished_games:
        print(f"Going on from the {contest.finished_games:,} games in {folder}.", flush=True)
    try:
        run_work("playing", contest, contest.planned, show)
    except BaseException:
        if contest.done < contest.planned and contest.finished_games:
            print(f"{contest.finished_games:,} finished games are kept in {folder}; give the command again to go on.")
        raise
