"""Each listener's chance that each seat holds a wolf, at dawn and after each turn of talk."""

from collections.abc import Sequence

from hiddenroles.agents.beliefs.nights import QUICK_NIGHTS, count_nights
from hiddenroles.agents.beliefs.views import posterior
from hiddenroles.agents.crowd import CROWD
from hiddenroles.agents.lookup import AgentSpec, BuiltIn, is_built_in_name, name_of
from hiddenroles.agents.search_name import SEARCH
from hiddenroles.common.progress import metered
from hiddenroles.common.text import plain_line
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.tables import ALL_SEEING, PUBLIC, Tables
from hiddenroles.ui.table.board import Json
from hiddenroles.ui.table.lineup import PERSON, fits


def is_quick(game: Game) -> bool:
    return count_nights(game) <= QUICK_NIGHTS


def likely_model(game: Game, agents: Sequence[str]) -> str:
    """The bots' own agent if they share a built-in policy. A name in a record never loads a file or a module."""
    bots = {agent for agent in agents if agent.partition(": ")[0] != PERSON}
    shared = BuiltIn(min(bots) if len(bots) == 1 else "")
    shared = BuiltIn("trained") if shared.lower() == SEARCH else shared
    return shared if is_built_in_name(shared) and shared.lower() != CROWD and fits(shared, game) else "scripted"


def beliefs_of(tables: Tables, agents: Sequence[str], model: AgentSpec | None, patient: bool) -> Json:
    if not (patient or is_quick(tables.game)):
        return {"moments": []}
    model = likely_model(tables.game, agents) if model is None else model
    game, kinds = tables.game, [event["kind"] for event in tables.view(0, ALL_SEEING)]
    dawn = next(at for at, kind in enumerate(kinds) if kind in ("lap", "voting"))
    steps = [dawn, *(at for at, kind in enumerate(kinds) if kind in ("say", "pass"))]
    viewers = (*game.agents, PUBLIC)
    found = {viewer: posterior(tables.view(0, viewer), model=model) for viewer in metered(viewers)}
    wolves = {viewer: belief.wolves[:, : game.players].round(3).tolist() for viewer, belief in found.items()}
    return {
        "model": plain_line(name_of(model)),
        "error": max(belief.error for belief in found.values()),
        "moments": [
            {"at": at, "wolves": {viewer: rows[step] for viewer, rows in wolves.items()}}
            for step, at in enumerate(steps)
        ],
    }
