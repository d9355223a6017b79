import sys
from pathlib import Path
from typing import Any

import click

from hiddenroles.cli.arguments import game_options, json_option, seed_option


@click.command(epilog="With no game options, it solves --players 3 --set talk_rounds=1 --set vocabulary=roles.")
@game_options
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="A new folder.  [default: runs/solved-N]")
@click.option("--iterations", default=20_000, show_default=True, help="The most to run.")
@click.option("--target", default=0.001, show_default=True, help="Stop at this NashConv.")
@seed_option
@json_option
def solve(
    name: str, options: dict[str, Any], out: Path | None,
    iterations: int, target: float, seed: int, json_file: Path | None,
) -> None:  # fmt: skip
    """Find an equilibrium of a small One Night game, and save it as an agent."""
    import itertools

    from hiddenroles.cli.output import progress_bars
    from hiddenroles.cli.printing.exact import print_solution
    from hiddenroles.envs.catalog import make_game
    from hiddenroles.envs.files import write_json
    from hiddenroles.evaluation.exact.solver import Solving
    from hiddenroles.evaluation.interrupts import uninterrupted

    def show() -> None:
        with uninterrupted():
            solution = solving.finish()
            if json_file:
                write_json(json_file, solving.results(solution))
        print_solution(solution, game, target, folder)

    small = {"players": 3, "talk_rounds": 1, "vocabulary": "roles"} if name == "one-night" else {}
    game = make_game(name, options or small)
    folder = out or next(path for n in itertools.count(1) if not (path := Path("runs", f"solved-{n}")).exists())
    solving = Solving(game, iterations, target, seed, folder)
    try:
        with progress_bars() as update:
            solving.run(lambda done: update("solving", done, iterations))
    except KeyboardInterrupt:
        print(f"Interrupted after {solving.iterations:,} iterations.", file=sys.stderr)
        if solving.iterations:
            show()
        raise
    show()
