from pathlib import Path
from typing import Any

import click

from hiddenroles.cli import arguments


@click.command(epilog="With no game options, it solves --players 3 --set talk_rounds=1 --set vocabulary=roles.")
@arguments.game_options
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="A new folder.  [default: runs/solved-N]")
@click.option("--iterations", default=20_000, show_default=True, help="The most to run.")
@click.option("--target", default=0.001, show_default=True, help="Stop at this NashConv.")
@arguments.seed_option
@arguments.json_option
@arguments.threads_option
def solve(name: str, options: dict[str, Any], out: Path | None, json_file: Path | None, **search: Any) -> None:
    """Find an equilibrium of a small One Night game, and save it as an agent."""
    from hiddenroles.cli.output import deliver, run_work, save_json
    from hiddenroles.cli.printing.exact import print_solution
    from hiddenroles.evaluation.exact.solver import Solving, game_to_solve, unused_folder

    def show() -> None:
        solution = solving.finish()
        deliver(lambda: save_json(json_file, solution.to_dict()), lambda: print_solution(solution, game, folder))

    game, folder = game_to_solve(name, options), out or unused_folder()
    solving = Solving(game, out=folder, **search)
    run_work("solving", solving, search["iterations"], show, "iterations")
