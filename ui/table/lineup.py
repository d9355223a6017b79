"""Who sits at a table with people."""

from collections.abc import Mapping, Sequence

from hiddenroles.agents.crowd import CROWD
from hiddenroles.agents.llm.settings import names_a_model
from hiddenroles.agents.lookup import BuiltIn, is_built_in, load, search_in
from hiddenroles.agents.records.replaying import GameRecord
from hiddenroles.agents.scripted.styles import STYLES, WARY
from hiddenroles.agents.search_name import SEARCH
from hiddenroles.common.checks import check_choice
from hiddenroles.common.errors import InputError
from hiddenroles.common.text import plain_line
from hiddenroles.envs.core.events import agent_name
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import listing, pick
from hiddenroles.ui.table.board import Json
from hiddenroles.ui.table.texts import texts_of

PERSON = "person"  # a record calls the seat's player this, or "person: NAME"
ROSTER = tuple(map(BuiltIn, (SEARCH, "trained", WARY, CROWD, *STYLES, "random")))  # what the page offers
_LONGEST_NAME = 200  # characters shown
_TEXTS = texts_of(__file__)


def is_person(agent: str) -> bool:
    return agent.partition(": ")[0] == PERSON


def fits(agent: str, game: Game) -> bool:
    try:
        load(agent, game)
    except InputError:
        return False
    return True


def default_opponent(game: Game) -> str:
    return "trained" if fits("trained", game) else BuiltIn(WARY)


def described(agent: str) -> Json:
    """What an opponent is, and for a built-in one its `title`."""
    if is_built_in(agent):
        return dict(_TEXTS["built_in"].get(agent.lower(), _TEXTS["held_out"]))
    if search_in(agent):
        return dict(_TEXTS["own_search"])
    return dict(_TEXTS["model" if names_a_model(agent) else "own"])


def fill_seats(game: Game, agents: Sequence[str], people: int = 1) -> list[str]:
    """An agent for each seat but the people's. The last fills what is left."""
    others = game.players - people
    if len(agents) > others:
        whose = "yours" if people == 1 else f"those of the {people} people"
        raise InputError(f"{len(agents)} agents were given for the {others} seats beside {whose}")
    return [*agents, *[agents[-1] if agents else default_opponent(game)] * others][:others]


def seat_named(game: Game, seat: str) -> int:
    """From `2` or `player_2`."""
    return game.agents.index(check_choice("seat", f"player_{seat.lower().removeprefix('player_')}", game.agents))


def seats_of(agents: Sequence[str], stand_ins: Mapping[str, str], *, nicknamed: bool) -> list[Json]:
    """Each seat's player; for a person, any name that they gave and any bot that took over.

    People who were `nicknamed` during the game stay so, since that is what everyone called them.
    """
    seats: list[Json] = []
    for seat, agent in enumerate(agents):
        shown = plain_line(agent)[:_LONGEST_NAME]
        kind, _, name = shown.partition(": ")
        own = {"agent": PERSON, "real_name" if nicknamed else "name": name}
        seats.append(own if kind == PERSON else {"agent": shown})
        if title := _TEXTS["built_in"].get(shown, {}).get("title"):
            seats[-1]["title"] = title
        if stand_in := stand_ins.get(agent_name(seat)):
            seats[-1]["stand_in"] = plain_line(stand_in)[:_LONGEST_NAME]
    return seats


def seating_text(game: Game, agents: Sequence[str], language: str) -> str:
    return listing((f"{seat} = {plain_line(name)}" for seat, name in zip(game.agents, agents, strict=True)), language)


_REPLACED = (
    "{} move(s) were drawn at random, for want of a legal answer.",
    "正しい返答がなく、{}手を無作為に選んだ。",
)
_HANDED_OVER = ("{0} was handed to {1}, which made {2} of its moves.", "{0}は途中から{1}が引き継ぎ、{2}手を指した。")


def replaced_lines(record: GameRecord, language: str) -> list[str]:
    """A line if any move was drawn for a language model, and one for each seat that a bot took over."""
    replaced = sum(move.replaced for move in record.moves)
    lines = [pick(_REPLACED, language).format(replaced)] if replaced else []
    for seat, agent in record.people.stand_ins.items():
        made = sum(record.moves[index].agent == seat for index in record.people.stand_in_moves)
        lines.append(pick(_HANDED_OVER, language).format(seat, plain_line(agent), made))
    return lines
