"""The opponents that a page may seat. It picks them by number, so it can never name a file or module to load."""

from collections.abc import Sequence

from hiddenroles.agents.llm.settings import names_a_model
from hiddenroles.agents.lookup import AgentSpec, is_built_in, is_built_in_name, load, name_of
from hiddenroles.common.checks import check_whole
from hiddenroles.common.text import plain_line
from hiddenroles.envs.core.game import Game
from hiddenroles.ui.table.board import Json
from hiddenroles.ui.table.lineup import ROSTER, default_opponent, described, fill_seats, fits


class Roster:
    """The `agents` that the command named for its `game`, and then the built-in ones."""

    def __init__(self, game: Game, agents: Sequence[str]) -> None:
        # A saved bot and the built-in agent whose name it bears are both offered.
        self._own = [f"./{agent}" if is_built_in_name(agent) and not is_built_in(agent) else agent for agent in agents]
        loaded = {agent: load(agent, game) for agent in self._own}
        self.agents = list(dict.fromkeys([*self._own, *ROSTER]))
        self.specs: dict[str, AgentSpec] = {  # a model has one cap for all games
            agent: loaded[agent] if names_a_model(agent) else agent for agent in self.agents
        }

    def offer(self, game: Game) -> list[Json]:
        return [
            {"name": plain_line(name_of(agent)), "fits": fits(agent, game)} | described(agent) for agent in self.agents
        ]

    def picked(self, pick: object) -> str:
        return self.agents[check_whole("an opponent", pick, 0, len(self.agents) - 1)]

    def usual_picks(self, game: Game, people: int = 1) -> list[int]:
        agents = [agent if fits(agent, game) else default_opponent(game) for agent in self._own]
        return [self.agents.index(agent) for agent in fill_seats(game, agents[: game.players - people], people)]
