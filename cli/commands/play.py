import contextlib
import functools
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hiddenroles.cli import arguments

if TYPE_CHECKING:
    from hiddenroles.ui.table.hosting.network import Site
    from hiddenroles.ui.table.lobby import Lobby

_Table = Callable[[], tuple[dict[str, Any], bool]]  # deals the table that --people asks for, or finds it open


def _warn(message: str) -> None:
    from hiddenroles.common.text import plain_line

    print(f"hiddenroles: {plain_line(message)}", file=sys.stderr, flush=True)


def _bind(lobby: "Lobby", host: str, port: int) -> socket.socket:
    """Links hold the port, so last time's is taken again if it is free."""
    from hiddenroles.common.errors import InputError
    from hiddenroles.ui.table.hosting.network import bind

    if port or not lobby.port:
        return bind(host, port)
    try:
        return bind(host, lobby.port)
    except InputError:
        bound = bind(host, 0)
        _warn(f"port {lobby.port} is taken, so earlier links now need the port {bound.getsockname()[1]}")
        return bound


def _announce(lobby: "Lobby", site: "Site", table: _Table | None) -> str:
    """Print the links, and return the host's. With a table, standard output holds only its people's."""
    from hiddenroles.ui.table.server import host_link, needs_no_key, seat_link

    address = site.address(lobby.port)
    if table is None:
        own, alone = host_link(address, lobby), needs_no_key(lobby, site)
        print(f"The table is at {address if alone else own} (Ctrl-C closes it)", flush=True)
        if alone:
            print(f"Once you invite people, only this link starts games: {own}", file=sys.stderr, flush=True)
        return own
    overview, resumed = table()
    own = host_link(address, lobby, overview["table"])
    news = "The unfinished game goes on, with the same links." if resumed else "Give each person one of these links."
    print(news, file=sys.stderr, flush=True)
    print(*(seat_link(address, link["token"]) for link in overview["links"]), sep="\n", flush=True)
    print(f"The host's page, with their QR codes, is at {own} (Ctrl-C closes it)", file=sys.stderr, flush=True)
    return own


def _serve(
    lobby: "Lobby", opening: dict[str, Any], host: str, port: int, table: _Table | None, *, browser: bool
) -> None:
    from hiddenroles.ui.table.hosting.network import Site, serve
    from hiddenroles.ui.table.server import make_app

    with _bind(lobby, host, port) as bound, contextlib.suppress(KeyboardInterrupt):
        site = Site.at(host)
        lobby.listening_on(bound.getsockname()[1])
        if not site.is_local:
            _warn("the connection is not encrypted, so play only on a network that you trust")
        with contextlib.closing(serve(make_app(lobby, opening, site), bound)) as server:
            address = _announce(lobby, site, table)
            if browser:  # a text browser would block, and the server must answer it
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            server.run()


@click.command(epilog=arguments.AGENT_HELP)
@arguments.game_options
@click.argument("agents", nargs=-1, metavar="[AGENT]...")
@click.option("--terminal", is_flag=True, help="Play one game at a prompt, not in the browser.")
@click.option("--people", type=int, metavar="N", help="Seat N people, and print a private link for each.")
@click.option("--hide-bots", is_flag=True, help="Hide which seats are bots until the end, and ask people to guess.")
@click.option("--seat", metavar="SEAT", help="Your seat, such as 2 or player_2.  [default: a random one]")
@click.option("--seed", type=int, help="The same seed gives the same games.  [default: a random one]")
@arguments.language_option
@arguments.record_option
@click.option(
    "--host", metavar="ADDRESS", help="Listen here; 0.0.0.0 lets in your whole network.  [default: 127.0.0.1]"
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The page's port.  [default: a free one]")
@click.option(
    "--state",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Keep open games here, to survive a restart.  [default: runs/tables]",
)
@click.option("--no-browser", is_flag=True, help="Print the page's address, but do not open it.")
def play(
    name: str,
    options: dict[str, Any],
    agents: tuple[str, ...],
    terminal: bool,
    people: int | None,
    hide_bots: bool,
    seat: str | None,
    seed: int | None,
    language: str,
    record: Path | None,
    host: str | None,
    port: int,
    state: Path | None,
    no_browser: bool,
) -> None:
    """Sit at the table yourself, alone or with other people.

    The AGENTs take the other seats in order, and the last fills the rest (default: trained where there is one for
    these options, and otherwise scripted-wary).
    """
    from hiddenroles.agents.records.recording import Recorder
    from hiddenroles.common.checks import check_whole
    from hiddenroles.common.extras import require_web
    from hiddenroles.envs.catalog import make_game
    from hiddenroles.envs.core.random_streams import check_seed
    from hiddenroles.ui.table.hosting.network import LOOPBACK
    from hiddenroles.ui.table.hosting.saving import TableFolder
    from hiddenroles.ui.table.lineup import fill_seats, seat_named
    from hiddenroles.ui.table.lobby import Lobby
    from hiddenroles.ui.table.session import Session
    from hiddenroles.ui.table.terminal import play_at_prompt

    game = make_game(name, options)
    any_seed = seed is None
    seed = secrets.randbits(53) if seed is None else check_seed(seed)  # what JavaScript and jq can read back
    place = None if seat is None else seat_named(game, seat)
    count = 1 if people is None else check_whole("people", people, 1, game.players)
    if terminal:
        if count > 1 or hide_bots:
            raise click.UsageError("a terminal seats one person, so --people and --hide-bots need the page")
        for flag, given in (("--host", host), ("--port", port), ("--state", state)):
            if given:
                _warn(f"{flag} is for the page, so it does nothing with --terminal")
        play_at_prompt(Session(game, fill_seats(game, agents), seed, 0, place), language, Recorder(record))
        return
    require_web()
    fill_seats(game, agents, count)
    lobby = Lobby(game, agents, seed, Recorder(record), _warn, TableFolder.claim(state, _warn))
    opening = {"game": name, "options": options, "seat": place, "people": count, "hide_bots": hide_bots}
    host = LOOPBACK if host is None else host
    table = None if people is None else functools.partial(lobby.deal_or_resume, opening, any_seed=any_seed)
    _serve(lobby, opening | {"language": language}, host, port, table, browser=not no_browser)
