"""Who sits at a table with a person."""

from collections.abc import Sequence

from hiddenroles.agents.crowd import CROWD
from hiddenroles.agents.lookup import BuiltIn, load
from hiddenroles.agents.records.replaying import GameRecord
from hiddenroles.agents.scripted.styles import STYLES, WARY
from hiddenroles.common.checks import check_choice
from hiddenroles.common.errors import InputError
from hiddenroles.common.text import plain_line
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import listing, pick
from hiddenroles.ui.table.board import Json

PERSON = "person"  # a record calls the seat's player this, or "person: NAME"
ROSTER = tuple(map(BuiltIn, ("trained", WARY, CROWD, *STYLES, "random")))  # the opponents that the page offers
_LONGEST_NAME = 200  # characters shown


def fits(agent: str, game: Game) -> bool:
    try:
        load(agent, game)
    except InputError:
        return False
    return True


def default_opponent(game: Game) -> str:
    return "trained" if fits("trained", game) else BuiltIn(WARY)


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


def seating_text(game: Game, agents: Sequence[str], language: str) -> str:
    return listing((f"{seat} = {plain_line(name)}" for seat, name in zip(game.agents, agents, strict=True)), language)


_REPLACED = (
    "{} move(s) were drawn at random, for want of a legal answer.",
    "正しい返答がなく、{}手を無作為に選んだ。",
)


def replaced_lines(record: GameRecord, language: str) -> list[str]:
    """A line, if any move was drawn for a language model."""
    replaced = sum(move.replaced for move in record.moves)
    return [pick(_REPLACED, language).format(replaced)] if replaced else []
