"""The agent `search`: a policy that thinks before each move."""

from typing import Any

import numpy as np

from hiddenroles.agents.beliefs.evidence import NoisyModel
from hiddenroles.agents.beliefs.mastermind import HistoryWorlds
from hiddenroles.agents.beliefs.reading import CheckedView
from hiddenroles.agents.beliefs.worlds import check_has_worlds, world_source
from hiddenroles.agents.factories import SeededFactory
from hiddenroles.agents.lookup import Loaded
from hiddenroles.agents.runner.probing import Probe
from hiddenroles.agents.search.lookahead import Tuning, candidates_of, improved, values_of
from hiddenroles.agents.search_name import SearchSettings
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.common.progress import Watch, watching
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.envs.core.structs import NONE

TUNINGS = {
    "one-night": Tuning(worlds=96, moves=8, least_prior=0.003, temperature=0.04, spread=0.1, noise=0.1),
    "mastermind": Tuning(worlds=48, moves=6, least_prior=0.01, temperature=0.04, spread=0.1, noise=0.1),
}
_FIT_GAMES = 2000


class Search(SeededFactory):
    """Makes the players of `search` for one game and its options."""

    def __init__(self, settings: SearchSettings, policy: Loaded, game: Game) -> None:
        check_has_worlds(game)
        Probe(policy, game)  # refuses what is not a policy
        self.__name__, self.policy, self.game = settings.name, policy, game
        self.tuning = TUNINGS[game.name]._replace(worlds=settings.worlds or TUNINGS[game.name].worlds)
        self.kept: dict[object, Any] = {}  # what all its players have worked out about the policy

    def __call__(self, seed: int | None = None) -> "SearchPlayer":
        """A player for one seat of one game. With no `seed`, its draws cannot be repeated."""
        return SearchPlayer(self, np.random.SeedSequence().entropy if seed is None else check_seed(seed))


class SearchPlayer:
    """It sees nothing but its view, and its random numbers are its own."""

    def __init__(self, search: Search, seed: Any) -> None:
        self._game, self._tuning, self._seed = search.game, search.tuning, seed
        self._policy = Probe(search.policy, search.game)
        model = NoisyModel(search.policy, search.game, search.tuning.noise)
        model.kept = search.kept
        self._source = world_source(search.game, model, _FIT_GAMES)

    def choose(self, view: list[Event], moves: list[str]) -> str:
        if len(moves) == 1:
            return moves[0]
        checked = CheckedView(view)
        _, chances = self.think(checked)
        generator = np.random.default_rng([self._seed, len(view), 1])
        return self._game.move_names[checked.seat][generator.choice(len(chances), p=chances)]

    def think(self, view: CheckedView) -> tuple[Array, Array]:
        """[action] the policy's probabilities, and the search's."""
        if view.game.options != self._game.options:
            raise InputError("this search was loaded for another game, or with other options")
        generator = np.random.default_rng([self._seed, len(view.events), 0])
        one_by_one = isinstance(self._source, HistoryWorlds)  # then the rest can wait until they are known to be needed
        with watching(Watch()):  # a decision is too small a part of any job to show its progress
            worlds = self._source.draw(view, 1 if one_by_one else self._tuning.worlds, generator)
            if view.seat == NONE or worlds.seats[0] != view.seat:
                raise InputError(f"it is not the turn of {view.viewer} at the end of this view")
            prior = self._policy.probabilities(worlds, worlds.rows[:1])[0]
            if len(actions := candidates_of(prior, self._tuning)) < 2:
                return prior, prior
            worlds = self._source.draw(view, self._tuning.worlds, generator) if one_by_one else worlds
            return prior, improved(prior, actions, values_of(worlds, actions, self._policy), self._tuning)
