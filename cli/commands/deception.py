from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from hiddenroles.cli import arguments

_NOT_BY_PLAYER = {"agent": "AGENT", "games": "--games", "replay_share": "--replay-share", "record": "--record"}
_NOT_BY_PLAYER |= {"seed": "--seed", "players": "--players", "settings": "--set", "config": "--config"}


def _compare_players(name: str, page: Path, json_file: Path | None, flags: dict[str, Any]) -> None:
    from hiddenroles.cli.output import deliver, save_json
    from hiddenroles.cli.printing.deception import print_recorded
    from hiddenroles.evaluation.deception.recorded import study_records

    if (source := flags["from_records"]) is None:
        raise click.UsageError("--by-player compares recorded games, so name their file with --from-records")
    context = click.get_current_context()
    for parameter, spelt in _NOT_BY_PLAYER.items():
        if context.get_parameter_source(parameter) is not ParameterSource.DEFAULT:
            raise click.UsageError(f"--by-player compares every player and game in the file, so it takes no {spelt}")
    results = study_records(name, source, flags["model"], page, flags["csv"])
    deliver(lambda: save_json(json_file, results), lambda: print_recorded(results))
    print(f"\nThe report is in {page}")


@click.command(epilog=arguments.AGENT_HELP)
@arguments.game_options
@click.argument("agent", default="scripted")
@click.option("--games", default=2000, show_default=True, help="Each is also played muted and with shuffled talk.")
@click.option(
    "--model", metavar="AGENT", help="How listeners suppose that seats play.  [default: AGENT, or else scripted]"
)
@click.option("--replay-share", default=1.0, show_default=True, help="The share of lies to replay, each twice.")
@arguments.file_option("--out", "out", "The HTML report.  [default: deception-GAME.html]")
@arguments.file_option("--csv", "csv", "Also write a row for each turn to talk.")
@arguments.record_option
@arguments.from_records_option
@click.option("--by-player", is_flag=True, help="With --from-records, compare people and bots: lies, times, guesses.")
@arguments.seed_option
@arguments.json_option
@arguments.threads_option
def deception(
    name: str, options: dict[str, Any], by_player: bool, out: Path | None, json_file: Path | None, **flags: Any
) -> None:
    """Report on what AGENT's statements are and do, with AGENT (default: scripted) in every seat."""
    from hiddenroles.cli.output import deliver, run_work, save_json
    from hiddenroles.cli.printing.deception import print_deception
    from hiddenroles.envs.catalog import make_game
    from hiddenroles.evaluation.deception.study import UNNAMED, claim_pages, study_for
    from hiddenroles.evaluation.lift import Plan

    def show() -> None:
        results = study.report(page)
        deliver(lambda: save_json(json_file, results), lambda: print_deception(results))
        print(f"\nThe report is in {page}")

    page = out or Path(f"deception-{name}.html")
    if by_player:
        _compare_players(name, page, json_file, flags)
        return
    claim_pages(page)
    plan = Plan(flags.pop("games"), flags.pop("seed"), flags.pop("record"))
    if click.get_current_context().get_parameter_source("agent") is ParameterSource.DEFAULT:
        flags["agent"] = UNNAMED
    study = study_for(make_game(name, options), options, plan=plan, **flags)
    what, unit = ("studying", "games") if flags["from_records"] else ("playing", "deals")
    run_work(what, study, study.planned, show, unit)
