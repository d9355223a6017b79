from pathlib import Path
from typing import Any

import click

from hiddenroles.cli import arguments


@click.command(epilog=arguments.AGENT_HELP)
@arguments.game_options
@click.argument("agents", nargs=-1, metavar="[AGENT]...")
@arguments.seed_option
@click.option("--viewer", default="all", show_default=True, help="all, public, or a seat such as player_2.")
@arguments.language_option
@arguments.file_option("--picture", "picture", "Also save the final table to FILE as a PNG.", "the picture")
@arguments.record_option
@arguments.json_option
def watch(
    name: str,
    options: dict[str, Any],
    agents: tuple[str, ...],
    seed: int,
    viewer: str,
    language: str,
    picture: Path | None,
    record: Path | None,
    json_file: Path | None,
) -> None:
    """Narrate one game.

    The AGENTs sit from player_0 up, and the last fills the remaining seats (default: scripted).
    """
    from hiddenroles.agents.speech import story
    from hiddenroles.cli.output import deliver, save_json
    from hiddenroles.cli.printing.usage import print_usage, print_warnings
    from hiddenroles.common.files.atomic import write_atomically
    from hiddenroles.envs.catalog import make_game
    from hiddenroles.envs.rendering.renderer import png
    from hiddenroles.evaluation.watching import play_one

    game = make_game(name, options)
    shown = play_one(game, agents or ["scripted"], seed, viewer.lower(), record)
    deliver(
        lambda: write_atomically(picture, png(game, shown.view, language)) if picture else None,
        lambda: save_json(json_file, shown.to_dict()),
        lambda: print_warnings(shown.usage),
        lambda: print("\n".join(story(game, shown.view, language))),
        lambda: print_usage(shown.usage),
    )
