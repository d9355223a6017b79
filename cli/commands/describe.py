from pathlib import Path
from typing import Any

import click

from hiddenroles.cli import arguments


@click.command()
@arguments.game_options
@arguments.language_option
@arguments.json_option
def describe(name: str, options: dict[str, Any], language: str, json_file: Path | None) -> None:
    """Print the rules in force, the features and the moves."""
    from hiddenroles.cli.output import deliver, print_table, save_json
    from hiddenroles.common.results import stamped
    from hiddenroles.envs.catalog import make_game
    from hiddenroles.envs.rendering import manual

    def show() -> None:
        print("\n".join(game.summary(language)))
        for table in (manual.option_table, manual.feature_table, manual.move_table):
            print_table(*table(game))

    game = make_game(name, options)
    deliver(lambda: save_json(json_file, stamped(manual.description(game, language))), show)
