from pathlib import Path
from typing import Any

import click

from hiddenroles.cli import arguments

_FOR_NEW_GAMES = {"agent": "AGENT", "games": "--games", "replay_share": "--replay-share", "record": "--record"}
_FOR_NEW_GAMES |= {"seed": "--seed", "players": "--players", "settings": "--set", "config": "--config"}


def _from_records(name: str, source: Path, page: Path, json_file: Path | None, flags: dict[str, Any]) -> None:
    from hiddenroles.cli.output import deliver, save_json
    from hiddenroles.cli.printing.deception import print_recorded
    from hiddenroles.evaluation.deception.recorded import study_records

    context = click.get_current_context()
    for parameter, spelt in _FOR_NEW_GAMES.items():
        if context.get_parameter_source(parameter) is not click.core.ParameterSource.DEFAULT:
            raise click.UsageError(f"--from-records reads games that have been played, so it takes no {spelt}")
    results = study_records(name, source, flags["model"], page, flags["csv"])
    deliver(lambda: save_json(json_file, results), lambda: print_recorded(results))
    print(f"\nThe report is in {page}")


@click.command(epilog=arguments.AGENT_HELP)
@arguments.game_options
@click.argument("agent", default="scripted")
@click.option(
    "--from-records",
    "source",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Study the games in this record file, such as people's, and play none.",
)
@click.option("--games", default=2000, show_default=True, help="Each is also played muted and with shuffled talk.")
@click.option(
    "--model", metavar="AGENT", help="How listeners suppose that seats play.  [default: AGENT, or else scripted]"
)
@click.option("--replay-share", default=1.0, show_default=True, help="The share of lies to replay, each twice.")
@arguments.file_option("--out", "out", "The HTML report.  [default: deception-GAME.html]")
@arguments.file_option("--csv", "csv", "Also write a row for each turn to talk.")
@arguments.record_option
@arguments.seed_option
@arguments.json_option
@arguments.threads_option
def deception(
    name: str, options: dict[str, Any], source: Path | None, out: Path | None, json_file: Path | None, **flags: Any
) -> None:
    """Report on what AGENT's statements are and do, with AGENT (default: scripted) in every seat."""
    from hiddenroles.cli.output import deliver, run_work, save_json
    from hiddenroles.cli.printing.deception import print_deception
    from hiddenroles.envs.catalog import make_game
    from hiddenroles.evaluation.deception.study import Study, claim_pages
    from hiddenroles.evaluation.lift import Plan

    def show() -> None:
        results = study.report(page)
        deliver(lambda: save_json(json_file, results), lambda: print_deception(results))
        print(f"\nThe report is in {page}")

    page = out or Path(f"deception-{name}.html")
    if source is not None:
        _from_records(name, source, page, json_file, flags)
        return
    claim_pages(page)
    plan = Plan(flags.pop("games"), flags.pop("seed"), flags.pop("record"))
    study = Study(make_game(name, options), plan=plan, **flags)
    run_work("playing", study, plan.games, show)
