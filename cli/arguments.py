"""The arguments that several commands share."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from hiddenroles.common.threads import MAX_THREADS, limited_threads, thread_limit

AGENT_HELP = (
    "An AGENT is random, scripted, scripted-STYLE, trained, a run folder, a weights file, module:object or llm:MODEL."
)


def _writable(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
    """Refuse now, not after the work is done."""
    if path is not None:
        nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
        if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
            raise click.BadParameter(f"cannot write to {path}")
        if not path.exists() or path.is_file():  # a pipe or device can take several
            flag = context.meta.setdefault("outputs", {}).setdefault(path.resolve(), parameter.opts[0])
            if flag != parameter.opts[0]:
                raise click.BadParameter(f"{path} is also given to {flag}")
    return path


def file_option(flag: str, name: str, text: str) -> Callable[..., Any]:
    kind = click.Path(dir_okay=False, path_type=Path)
    return click.option(flag, name, type=kind, callback=_writable, metavar="FILE", help=text)


seed_option = click.option("--seed", default=0, show_default=True, help="The same seed gives the same games.")
json_option = file_option("--json", "json_file", "Also write the result to FILE as JSON.")
record_option = file_option("--record", "record", "Add each finished game to FILE, for `replay`.")
language_option = click.option(
    "--language", type=click.Choice(["en", "ja"], case_sensitive=False), default="en", show_default=True
)
against_option = click.option(
    "--against", default="scripted", show_default=True, metavar="AGENT", help="Plays the other seats."
)
ray_option = click.option(
    "--ray",
    is_flag=False,
    flag_value="local",
    callback=lambda context, parameter, address: False if address is None else address,
    metavar="[ADDRESS]",
    help="Fan out on Ray: on this machine's cores, or on the cluster at ADDRESS.",
)


def _limit_threads(context: click.Context, parameter: click.Parameter, limit: int | None) -> None:
    if limit is None:
        thread_limit()  # refuses a bad HIDDENROLES_THREADS before any work is done
    else:
        context.find_root().with_resource(limited_threads(limit))  # the root is closed even if a later flag is bad


threads_option = click.option(
    "--threads",
    type=click.IntRange(1, MAX_THREADS),
    callback=_limit_threads,
    expose_value=False,
    metavar="N",
    help="Keep at most N cores busy. Results do not depend on it.  [default: all]",
)


def _sweeps(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> dict[str, list[Any]]:
    from hiddenroles.envs.core.option_text import parse_sweep

    sweep = dict(map(parse_sweep, texts))
    if len(sweep) < len(texts):
        raise click.UsageError("an option is swept twice; give all its values in one --sweep")
    for text in texts:
        if text.startswith("against="):  # paths and modules keep their letter case
            sweep["against"] = text.removeprefix("against=").split(",")
    return sweep


def sweep_option(text: str) -> Callable[..., Any]:
    return click.option("--sweep", multiple=True, callback=_sweeps, metavar="KEY=A,B,C", help=text)


def game_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `name` and `options`: GAME, and what its option flags add up to."""

    @click.argument("name", metavar="GAME")
    @click.option("--players", type=int, help="Seats at the table.  [default: 5]")
    @click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="A game option; `describe` lists them.")
    @click.option("--config", type=click.Path(path_type=Path), metavar="FILE", help="Game options in TOML.")
    @functools.wraps(command)
    def with_options(
        name: str, players: int | None, settings: tuple[str, ...], config: Path | None, **rest: Any
    ) -> None:
        from hiddenroles.envs.core.option_text import read_config, with_settings

        options = with_settings({} if config is None else read_config(config), settings)
        if players is not None:
            options["players"] = players
        command(name=name.lower(), options=options, **rest)

    return with_options
