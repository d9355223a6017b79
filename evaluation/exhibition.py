"""One game, played to be looked at."""

from collections.abc import Sequence

import numpy as np

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.seating import Seated, play_out
from hiddenroles.envs.errors import InputError
from hiddenroles.envs.game import Game
from hiddenroles.envs.log import Event
from hiddenroles.envs.tables import Tables, check_viewer


def play_one(game: Game, agents: Sequence[AgentSpec], seed: int, viewer: str) -> list[Event]:
    """The view of the seed's first game. The last agent fills the remaining seats."""
    check_viewer(game, viewer)
    if len(agents) > game.players:
        raise InputError(f"{len(agents)} agents were given for {game.players} seats")
    seated = [Seated(agent, game) for agent in agents]
    tables = Tables(game, 1, logged=True, skip_forced=True)
    tables.start(tables.rows, seed, np.array([0]))
    play_out(tables, seated, np.minimum(np.arange(game.players), len(agents) - 1)[None])
    return tables.view(0, viewer)
