import contextlib
import secrets
import sys
import threading
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hiddenroles.cli import arguments

if TYPE_CHECKING:
    from hiddenroles.ui.table.lobby import Lobby


def _warn(message: str) -> None:
    from hiddenroles.common.text import plain_line

    print(f"hiddenroles: {plain_line(message)}", file=sys.stderr, flush=True)


def _serve(lobby: "Lobby", opening: dict[str, Any], port: int, browser: bool) -> None:
    from hiddenroles.ui.table.server import LOOPBACK, listen, make_app

    server = listen(make_app(lobby, opening), port)
    address = f"http://{LOOPBACK}:{server.port}/"
    with server, contextlib.suppress(KeyboardInterrupt):
        print(f"The table is at {address} (Ctrl-C closes it)", flush=True)
        if browser:  # a text browser would block, and the server must answer it
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()


@click.command(epilog=arguments.AGENT_HELP)
@arguments.game_options
@click.argument("agents", nargs=-1, metavar="[AGENT]...")
@click.option("--terminal", is_flag=True, help="Play one game at a prompt, not in the browser.")
@click.option("--seat", metavar="SEAT", help="Your seat, such as 2 or player_2.  [default: a random one]")
@click.option("--seed", type=int, help="The same seed gives the same games.  [default: a random one]")
@arguments.language_option
@arguments.record_option
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The page's port.  [default: a free one]")
@click.option("--no-browser", is_flag=True, help="Print the page's address, but do not open it.")
def play(
    name: str,
    options: dict[str, Any],
    agents: tuple[str, ...],
    terminal: bool,
    seat: str | None,
    seed: int | None,
    language: str,
    record: Path | None,
    port: int,
    no_browser: bool,
) -> None:
    """Sit at the table yourself.

    The AGENTs take the other seats in order, and the last fills the rest (default: trained where there is one for
    these options, and otherwise scripted-wary).
    """
    from hiddenroles.agents.records.recording import Recorder
    from hiddenroles.common.extras import require_web
    from hiddenroles.envs.catalog import make_game
    from hiddenroles.envs.core.random_streams import check_seed
    from hiddenroles.ui.table.lineup import fill_seats, seat_named
    from hiddenroles.ui.table.lobby import Lobby
    from hiddenroles.ui.table.session import Session
    from hiddenroles.ui.table.terminal import play_at_prompt

    game = make_game(name, options)
    seed = secrets.randbits(53) if seed is None else check_seed(seed)  # what JavaScript and jq can read back
    place = None if seat is None else seat_named(game, seat)
    if terminal:
        if port:
            _warn("--port is for the page, so it does nothing with --terminal")
        play_at_prompt(Session(game, fill_seats(game, agents), seed, 0, place), language, Recorder(record))
        return
    require_web()
    opening = {"game": name, "options": options, "seat": place, "language": language}
    _serve(Lobby(game, agents, seed, Recorder(record), _warn), opening, port, not no_browser)
