"""The agent `search`: a policy that thinks before each move."""

from typing import Any, NamedTuple

import numpy as np

from hiddenroles.agents.beliefs.reading import CheckedView
from hiddenroles.agents.beliefs.worlds import check_has_worlds
from hiddenroles.agents.factories import SeededFactory
from hiddenroles.agents.lookup import Loaded
from hiddenroles.agents.runner.probing import Probe
from hiddenroles.agents.search.company import Companies
from hiddenroles.agents.search.lookahead import Tuning, candidates_of, improved, values_of
from hiddenroles.agents.search_name import SearchSettings
from hiddenroles.agents.speech import is_statement
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.common.progress import Watch, watching
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.mastermind.game import Mastermind
from hiddenroles.envs.one_night.game import OneNight


class Effort(NamedTuple):
    worlds: int
    deeds: Tuning
    talk: Tuning | None  # words that are chosen for their effect give their speaker away, so talk moves less


_EFFORTS: dict[type[Game], Effort] = {
    OneNight: Effort(
        160,
        Tuning(moves=5, least_prior=0.0005, temperature=0.015, spread=0.15),
        Tuning(moves=7, least_prior=0.002, temperature=0.12, spread=0.15),
    ),
    Mastermind: Effort(192, Tuning(moves=4, least_prior=0.005, temperature=0.025, spread=0.1), None),
}


class Search(SeededFactory):
    """Makes the players of `search` for one game and its options."""

    def __init__(self, settings: SearchSettings, policy: Loaded, game: Game) -> None:
        check_has_worlds(game)
        Probe(policy, game)  # refuses what is not a policy
        self.__name__, self.policy, self.game = settings.name, policy, game
        usual = _EFFORTS[type(game)]
        self.effort = usual._replace(worlds=settings.worlds or usual.worlds)
        self.kept: dict[object, Any] = {}

    def __call__(self, seed: int | None = None) -> "SearchPlayer":
        """A player for one seat of one game. With no `seed`, its draws cannot be repeated."""
        return SearchPlayer(self, np.random.SeedSequence().entropy if seed is None else check_seed(seed))


class SearchPlayer:
    """It sees nothing but its view, and its random numbers are its own."""

    def __init__(self, search: Search, seed: Any) -> None:
        self._game, self._effort, self._seed = search.game, search.effort, seed
        self._policy = Probe(search.policy, search.game)
        self._companies = Companies(search.policy, search.game, search.kept)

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
        with watching(Watch()):  # a decision is too small a part of any job to show its progress
            world = self._companies.own.source.draw(view, 1, generator)
            if view.seat == NONE or world.seats[0] != view.seat:
                raise InputError(f"it is not the turn of {view.viewer} at the end of this view")
            prior = self._policy.probabilities(world, world.rows)[0]
            worlds, deeds, talk = self._effort
            tuning = talk if any(map(is_statement, world.legal_moves(0))) else deeds
            if not tuning or len(actions := candidates_of(prior, tuning)) < 2:
                return prior, prior
            values = [
                values_of(company.source.draw(view, count, generator), actions, self._policy, company.players)
                for company, count in self._companies.shares(view, world, worlds, generator)
            ]
        return prior, improved(prior, actions, np.concatenate(values, axis=1), tuning)
