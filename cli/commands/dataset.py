from pathlib import Path
from typing import Any

import click

from hiddenroles.cli import arguments


@click.command(epilog=arguments.AGENT_HELP)
@arguments.game_options
@click.argument("agent", required=False)
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="[default: dataset-GAME]")
@click.option("--games", type=int, help="Deals to play.  [default: 500]")
@click.option(
    "--against",
    multiple=True,
    callback=lambda context, parameter, given: arguments.opponents(given),
    metavar="[SHARE:]AGENT",
    help="Plays all seats but one.  [default: AGENT plays every seat]",
)
@arguments.from_records_option
@click.option("--test-share", default=0.2, show_default=True, help="The share of the deals that go to test.jsonl.")
@arguments.language_option
@click.option(
    "--prompt",
    type=click.Choice(["v0", "v1"], case_sensitive=False),
    default="v1",
    show_default=True,
    help="With --language, the wording of bots' and people's rows. A language model's have its own.",
)
@click.option("--seed", type=int, help="The same seed gives the same games.  [default: 0]")
@click.option("--overwrite", is_flag=True, help="Replace the data set in DIR.")
@arguments.record_option
@arguments.json_option
@arguments.threads_option
def dataset(name: str, options: dict[str, Any], out: Path | None, json_file: Path | None, **order: Any) -> None:
    """Write the statements of AGENT (default: scripted) as data for lie detectors.

    It writes DIR/train.jsonl, DIR/test.jsonl and a data card. Labels cover the structured statement, not free speech.
    """
    from hiddenroles.cli.output import deliver, run_work, save_json
    from hiddenroles.cli.printing.dataset import print_dataset
    from hiddenroles.envs.catalog import make_game
    from hiddenroles.evaluation.datasets.building import Builder, Order

    def show() -> None:
        summary = builder.write()
        deliver(lambda: save_json(json_file, summary), lambda: print_dataset(summary))
        print(f"\nThe data set is in {builder.folder}")

    builder = Builder(make_game(name, options), options, out or Path(f"dataset-{name}"), Order(**order))
    if builder.planned:
        run_work("playing", builder, builder.planned, show)
    else:
        show()
