"""Who else is at the table? A search that takes everyone for its own policy loses among players who are not."""

from typing import Any, cast

import numpy as np

from hiddenroles.agents.beliefs.evidence import NoisyModel
from hiddenroles.agents.beliefs.mastermind import HistoryWorlds
from hiddenroles.agents.beliefs.one_night import NightWorlds
from hiddenroles.agents.beliefs.reading import CheckedView
from hiddenroles.agents.beliefs.side_fit import ModelTest
from hiddenroles.agents.beliefs.worlds import world_source
from hiddenroles.agents.lookup import AgentSpec, Loaded
from hiddenroles.agents.mixture import Mixture
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.simple import simple_policy
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import OBSERVATION
from hiddenroles.envs.engine.tables import Tables

_SIMPLE_PLAYERS = range(8, 16)  # by number. They are not those of `crowd`, so that it stays a fair test
_OWN_NOISE, _SIMPLE_NOISE = 0.05, 0.1
_FIT_GAMES = 1500  # for each model, in Mastermind
_about_simple_players: dict[object, Any] = {}


class SimpleAverage:
    """The mean of several simple players' probabilities. It is surprised by little that a rule-based player says."""

    def __init__(self, game: Game) -> None:
        self.members = tuple(simple_policy(game, number) for number in _SIMPLE_PLAYERS)

    def __call__(self, observation: Array, action_mask: Array) -> Array:
        return np.asarray(np.mean([member(observation, action_mask) for member in self.members], axis=0))


class Company:
    """One idea of how the other seats play. `model` explains their moves so far, and `players` make the rest."""

    def __init__(self, model: NoisyModel, players: AgentSpec, game: Game, kept: dict[object, Any]) -> None:
        model.kept = kept
        self.model, self.players, self.source = model, Seated(players, game), world_source(game, model, _FIT_GAMES)


class Companies:
    """The others are copies of the policy, or simple players. The two are equally likely until they have spoken.

    `kept` holds what has been worked out about the policy, and is shared by all the players of one search.
    """

    def __init__(self, policy: Loaded, game: Game, kept: dict[object, Any]) -> None:
        average = SimpleAverage(game)
        simple = Mixture(average.members, (1 / len(_SIMPLE_PLAYERS),) * len(_SIMPLE_PLAYERS))
        self.own = Company(NoisyModel(policy, game, _OWN_NOISE), policy, game, kept)
        self.simple = Company(NoisyModel(average, game, _SIMPLE_NOISE), simple, game, _about_simple_players)

    def shares(
        self, view: CheckedView, world: Tables, count: int, generator: np.random.Generator
    ) -> list[tuple[Company, int]]:
        """How many of `count` worlds each is due, if any. `world` is any game that gives the view."""
        own, simple = self.own.source, self.simple.source
        if isinstance(own, HistoryWorlds):
            fits = own.fit(), cast(HistoryWorlds, simple).fit()
            test = self.own.model.derived((ModelTest, repr(view.game.options)), lambda: ModelTest(*fits))
            chance = test.first_chance(world.features(world.rows[:1], np.array([view.seat]), OBSERVATION))
        else:
            mine, theirs = (cast(NightWorlds, each).log_evidence(view, generator) for each in (own, simple))
            chance = float(np.exp(mine - np.logaddexp(mine, theirs)))
        due = round(chance * count)
        return [(company, share) for company, share in ((self.own, due), (self.simple, count - due)) if share]
