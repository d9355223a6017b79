"""One game, played to be looked at."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.minutes import MinutedTables
from hiddenroles.agents.seating import Seated, play_out
from hiddenroles.envs.errors import InputError
from hiddenroles.envs.game import Game
from hiddenroles.envs.log import Event
from hiddenroles.envs.tables import check_viewer
from hiddenroles.evaluation.matches import usage_of
from hiddenroles.evaluation.records.recording import Recorder, record_lines


def play_one(
    game: Game, agents: Sequence[AgentSpec], seed: int, viewer: str, record: Path | None = None,
    tell_usage: Callable[[dict[str, dict[str, int]]], None] = lambda usage: None,
) -> list[Event]:  # fmt: skip
    """The view of the seed's first game. The last agent fills the remaining seats."""
    check_viewer(game, viewer)
    if len(agents) > game.players:
        raise InputError(f"{len(agents)} agents were given for {game.players} seats")
    seated = [Seated(agent, game) for agent in agents]
    recorder = Recorder(record)
    chosen = np.minimum(np.arange(game.players), len(agents) - 1)[None]
    tables = MinutedTables(game, 1, logged=True)
    tables.start(tables.rows, seed, np.array([0]))
    play_out(tables, seated, chosen)
    recorder.add(record_lines(tables, tables.rows, seed, seated, chosen))
    tell_usage(usage_of(seated))
    return tables.view(0, viewer)
