"""Possible worlds in either game: whole games in which the viewer has had exactly its view."""

import numpy as np

from hiddenroles.agents.beliefs.evidence import NoisyModel
from hiddenroles.agents.beliefs.mastermind import QUICK_FIT, HistoryWorlds
from hiddenroles.agents.beliefs.one_night import NightWorlds
from hiddenroles.agents.beliefs.reading import CheckedView
from hiddenroles.agents.lookup import BuiltIn
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.envs.mastermind.game import Mastermind
from hiddenroles.envs.one_night.game import OneNight


def check_has_worlds(game: Game) -> None:
    if not isinstance(game, OneNight | Mastermind):
        raise InputError(f"possible worlds can be drawn for One Night and Mastermind, but not for {game.name}")


def world_source(game: Game, model: NoisyModel, fit_games: int = QUICK_FIT) -> NightWorlds | HistoryWorlds:
    """It may be given the views of one game in turn, and reuses what it can."""
    check_has_worlds(game)
    return NightWorlds(model) if isinstance(game, OneNight) else HistoryWorlds(game, model, fit_games)


def any_world(view: CheckedView) -> Tables:
    """One game that gives the view, however unlikely it is."""
    model = NoisyModel(BuiltIn("random"), view.game, 0)
    return world_source(view.game, model, 0).draw(view, 1, np.random.default_rng(0))
