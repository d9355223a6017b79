import functools

import pettingzoo
import pytest
from pettingzoo import test as official

from variants import each_game, each_known_game, each_variant, module

# api_test exempts PettingZoo's own masked games from these by name; any env with an action mask gets them.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably should be",
    "ignore:Action mask numpy array is all zeros",
)


@each_variant
def test_api(game, options):
    official.api_test(module(game).env(**options), num_cycles=300)


@each_variant
def test_parallel_api(game, options):
    official.parallel_api_test(module(game).parallel_env(**options), num_cycles=2000)


@each_game
def test_seed(game):
    official.seed_test(module(game).env)
    official.parallel_seed_test(functools.partial(module(game).parallel_env, on_illegal="random"))


@each_game
def test_state(game):
    official.state_test(module(game).env(on_illegal="random"), module(game).parallel_env())


@each_game
def test_render(game):
    official.render_test(module(game).env)


@each_known_game
@pytest.mark.parametrize(("kind", "base"), [("aec", pettingzoo.AECEnv), ("parallel", pettingzoo.ParallelEnv)])
def test_registry(game, kind, base):
    env = pettingzoo.make(kind, f"hiddenroles/{game.replace('-', '_')}-v0", players=6)
    assert isinstance(env, base)
    assert env.possible_agents == [f"player_{seat}" for seat in range(6)]
