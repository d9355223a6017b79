"""One game, played to be looked at."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.records.recording import Recorder, record_lines
from hiddenroles.agents.runner.loop import Runner
from hiddenroles.agents.runner.matches import notices_of, usage_of
from hiddenroles.agents.runner.pace import metering
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.runner.transcript import TranscribedTables
from hiddenroles.common.errors import InputError
from hiddenroles.common.progress import stage
from hiddenroles.common.results import stamped
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.jit.compiled import short_job
from hiddenroles.envs.engine.tables import check_viewer


class WatchedGame(NamedTuple):
    seed: int
    view: list[Event]
    usage: dict[str, dict[str, int]]  # by language model
    notices: list[str]

    def to_dict(self) -> dict[str, Any]:
        return stamped(self._asdict())


def play_one(
    game: Game, agents: Sequence[AgentSpec], seed: int, viewer: str, record: Path | None = None
) -> WatchedGame:
    """The seed's first game. The last agent fills the remaining seats."""
    check_viewer(game, viewer)
    if len(agents) > game.players:
        raise InputError(f"{len(agents)} agents were given for {game.players} seats")
    seated = [Seated(agent, game) for agent in agents]
    recorder = Recorder(record)
    chosen = np.minimum(np.arange(game.players), len(agents) - 1)[None]
    tables = TranscribedTables(game, 1, logged=True)
    slow = any(agent.reads_views for agent in seated)  # or else measuring would take as long as the game
    with short_job():
        runner = Runner(tables, seated, chosen).start(tables.rows, seed, np.array([0]))
        with stage("playing") if slow else nullcontext(), metering(tables) if slow else nullcontext():
            runner.play()
    recorder.add(record_lines(tables, tables.rows, seed, seated, chosen))
    return WatchedGame(seed, tables.view(0, viewer), usage_of(seated), notices_of(seated))
