"""Who sits at a table with a person."""

from collections.abc import Sequence

from hiddenroles.agents.lookup import load
from hiddenroles.agents.speech import plain_line
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.options import check_choice
from hiddenroles.ui.table.board import Json

PERSON = "person"  # a record calls the seat's player this, or "person: NAME"
_LONGEST_NAME = 200  # characters shown


def fits(agent: str, game: Game) -> bool:
    try:
        load(agent, game)
    except InputError:
        return False
    return True


def default_opponent(game: Game) -> str:
    return "trained" if fits("trained", game) else "scripted"


def fill_seats(game: Game, agents: Sequence[str]) -> list[str]:
    """An agent for each seat but the person's. The last fills what is left."""
    others = game.players - 1
    if len(agents) > others:
        raise InputError(f"{len(agents)} agents were given for the {others} seats beside yours")
    return [*agents, *[agents[-1] if agents else default_opponent(game)] * others][:others]


def seat_named(game: Game, seat: str) -> int:
    """From `2` or `player_2`."""
    return game.agents.index(check_choice("seat", f"player_{seat.lower().removeprefix('player_')}", game.agents))


def seats_of(agents: Sequence[str]) -> list[Json]:
    """Each seat's player and, for a person who gave one, their name."""
    seats = []
    for agent in agents:
        shown = plain_line(agent)[:_LONGEST_NAME]
        kind, _, name = shown.partition(": ")
        seats.append({"agent": PERSON, "name": name} if kind == PERSON else {"agent": shown})
    return seats
