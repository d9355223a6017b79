"""The arguments that several commands share."""

import functools
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from hiddenroles.common.files.claims import JSON_RESULT, claim_input, claim_output
from hiddenroles.common.threads import MAX_THREADS, limited_threads, thread_limit

AGENT_HELP = (
    "An AGENT is random, scripted, scripted-STYLE, crowd, trained, search, stranger-NAME, a run folder, "
    "a weights file, module:object or llm:MODEL."
)
CONFIG_TABLES = "config tables"  # in the context's `meta`
_AGENT_SETTINGS = ("against", "start_from", "recipe", "shape_rewards")  # which keep their letter case


def file_option(flag: str, name: str, text: str, what: str | None = None) -> Callable[..., Any]:
    """`what` names the contents for `claim_output`. Without it, the code that writes the file claims it."""

    def check(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
        if path is not None:  # refuse now, not after the work is done
            nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
            if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
                raise click.BadParameter(f"cannot write to {path}")
            if what:
                claim_output(path, what)
        return path

    kind = click.Path(dir_okay=False, path_type=Path)
    return click.option(flag, name, type=kind, callback=check, metavar="FILE", help=text)


def opponents(given: tuple[str, ...]) -> list[str] | None:
    """From a repeated `--against`. Without a share, it means what any repeated flag does: the last one wins."""
    from hiddenroles.agents.opponents import with_share
    from hiddenroles.common.errors import quote
    from hiddenroles.common.notices import notify

    if any(with_share(agent)[0] != agent for agent in given):
        return list(given)
    if len(set(given)) > 1:
        notify(
            f"--against is given more than once; only the last, {quote(given[-1])}, is used. "
            "To mix opponents, give shares, as in 1:random"
        )
    return list(given[-1:]) or None


seed_option = click.option("--seed", default=0, show_default=True, help="The same seed gives the same games.")
json_option = file_option("--json", "json_file", "Also write the result to FILE as JSON.", JSON_RESULT)
record_option = file_option("--record", "record", "Add each finished game to FILE, for `replay`.")
from_records_option = click.option(
    "--from-records",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Use the games in FILE, and play none. AGENT then picks a speaker by name.  [default: every speaker]",
)
language_option = click.option(
    "--language", type=click.Choice(["en", "ja"], case_sensitive=False), default="en", show_default=True
)
against_option = click.option(
    "--against",
    multiple=True,
    default=("scripted",),
    show_default=True,
    callback=lambda context, parameter, given: opponents(given),
    metavar="[SHARE:]AGENT",
    help="Plays the other seats. To mix several, repeat it with shares: 3:scripted.",
)
ray_option = click.option(
    "--ray",
    is_flag=False,
    flag_value="local",
    callback=lambda context, parameter, address: False if address is None else address,
    metavar="[ADDRESS]",
    help="Fan out on Ray: on this machine's cores, or on the cluster at ADDRESS.",
)


def _agents_in(text: str) -> list[str]:
    """A comma parts two agents, unless it is within a path that exists or comes before an agent's setting."""
    from hiddenroles.agents.llm.settings import names_a_model
    from hiddenroles.agents.search_name import names_a_search

    agents, parts = [], [part.strip() for part in text.split(",")]
    while parts:
        paths = (count for count in range(len(parts), 1, -1) if os.path.exists(",".join(parts[:count])))  # noqa: PTH110
        taken, has_settings = next(paths, 1), names_a_model(parts[0]) or names_a_search(parts[0])
        while has_settings and taken < len(parts) and re.match(r"[\w.]+\s*=", parts[taken]):
            taken += 1
        agents.append(",".join(parts[:taken]))
        del parts[:taken]
    return agents


def _limit_threads(context: click.Context, parameter: click.Parameter, limit: int | None) -> None:
    if limit is None:
        thread_limit()  # refuses a bad HIDDENROLES_THREADS before any work is done
    else:
        context.find_root().with_resource(limited_threads(limit))  # the root is closed even if a later flag is bad


threads_option = click.option(
    "--threads",
    type=click.IntRange(1, MAX_THREADS),
    callback=_limit_threads,
    is_eager=True,  # before another flag loads NumPy
    expose_value=False,
    metavar="N",
    help="Keep at most N cores busy. Results do not depend on it.  [default: all]",
)


def _sweeps(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> dict[str, list[Any]]:
    from hiddenroles.envs.core.option_text import parse_sweep

    sweep = dict(parse_sweep(text, dict.fromkeys(_AGENT_SETTINGS, _agents_in)) for text in texts)
    if len(sweep) < len(texts):
        raise click.UsageError("an option is swept twice; give all its values in one --sweep")
    return sweep


def sweep_option(text: str) -> Callable[..., Any]:
    return click.option("--sweep", multiple=True, callback=_sweeps, metavar="KEY=A,B,C", help=text)


def game_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `name` and `options`: GAME, and what its option flags add up to.

    Without any, a saved AGENT that cannot play the default game brings its own options.
    """

    @click.argument("name", metavar="GAME")
    @click.option("--players", type=int, help="Seats at the table.  [default: 5]")
    @click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="A game option; `describe` lists them.")
    @click.option("--config", type=click.Path(path_type=Path), metavar="FILE", help="Game options in TOML.")
    @functools.wraps(command)
    def with_options(
        name: str, players: int | None, settings: tuple[str, ...], config: Path | None, **rest: Any
    ) -> None:
        from hiddenroles.envs.core.option_text import COMMAND_TABLES, read_config, with_settings

        if config is not None:
            claim_input(config, "the config")
        if players is not None:
            settings += (f"players={players}",)
        options = {} if config is None else read_config(config)
        tables = {table: options.pop(table) for table in COMMAND_TABLES if table in options}
        click.get_current_context().meta[CONFIG_TABLES] = tables
        options = with_settings(options, settings)
        agents = [rest["agent"]] if rest.get("agent") else rest.get("agents")
        if agents and not options and not (rest.get("suite") or rest.get("from_records")):
            from hiddenroles.agents.lookup import options_brought_by

            options = options_brought_by(agents, name.lower())
        command(name=name.lower(), options=options, **rest)

    return with_options
