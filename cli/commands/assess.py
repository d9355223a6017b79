import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hiddenroles.cli import arguments

if TYPE_CHECKING:
    from hiddenroles.evaluation.assessment.running import Assessor

_EXPLOITER_DEALS = 10  # for each deal at a table, since one gain stands alone


def _exploit(
    name: str, options: dict[str, Any], assessor: "Assessor", settings: dict[str, Any], games: int | None
) -> None:
    from hiddenroles.cli.output import progress_bars
    from hiddenroles.evaluation.duplicate import SEAT_MODES
    from hiddenroles.training.run.job import DEFAULT_GAMES, exploiter

    deals = min(DEFAULT_GAMES, _EXPLOITER_DEALS * games) if games else DEFAULT_GAMES
    for seats in SEAT_MODES:
        job = exploiter(name, options, assessor.agent, settings | {"seats": seats}, out=None, games=deals)
        print(f"Training an exploiter (--seats {seats}) into {job.folder.shown}", file=sys.stderr, flush=True)
        with progress_bars() as update:
            assessor.add_exploiter(job.run(update))


@click.command(epilog=arguments.AGENT_HELP)
@arguments.game_options
@click.argument("agent")
@click.option("--games", type=int, help="Deals at each table.  [default: under a minute's worth for a policy]")
@click.option("--exploit", is_flag=True, help="Also train two exploiters, one seat and a team, which takes minutes.")
@click.option("--exploit-steps", type=int, help="Decisions that each exploiter learns from.  [default: 2,000,000]")
@arguments.seed_option
@arguments.json_option
@arguments.file_option("--html", "html", "Also write the card to FILE as a page.", "the report card")
@arguments.threads_option
def assess(
    name: str,
    options: dict[str, Any],
    agent: str,
    games: int | None,
    exploit: bool,
    exploit_steps: int | None,
    seed: int,
    json_file: Path | None,
    html: Path | None,
) -> None:
    """Make an agent's report card: its lift at many tables, and what its words give away."""
    from hiddenroles.cli.output import deliver, run_work, save_json
    from hiddenroles.cli.printing.assessment import print_card
    from hiddenroles.common.extras import require_training
    from hiddenroles.common.signals import uninterrupted
    from hiddenroles.envs.catalog import make_game
    from hiddenroles.evaluation.assessment.running import Assessor, write_page

    if exploit_steps is not None and not exploit:
        raise click.UsageError("--exploit-steps needs --exploit")
    game, settings = make_game(name, options), {"steps": exploit_steps, "seed": seed}
    if exploit:  # refuse now, not after the tables have been played
        from hiddenroles.training.settings import check_settings, from_caller

        require_training()
        check_settings(name, from_caller(settings))
    assessor = Assessor(game, agent, games, seed)
    if exploit and assessor.is_paid_for and exploit_steps is None:
        raise click.UsageError("exploiters would make millions of calls to a language model; give --exploit-steps")
    try:
        run_work("assessing", assessor, assessor.total, lambda: None, "games")
        if exploit:
            _exploit(name, options, assessor, settings, games)
    finally:  # whatever stops the work, the games that were played are not lost
        if assessor.done:
            with uninterrupted(long=True):
                results = (card := assessor.card()).to_dict()
                deliver(
                    lambda: save_json(json_file, results),
                    lambda: write_page(html, game, card),
                    lambda: print_card(results),
                )
