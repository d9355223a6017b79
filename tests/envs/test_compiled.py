from hiddenroles.envs import one_night_v0
from hiddenroles.envs.catalog import game_of
from support import random_moves


def test_new_options_compile_nothing():
    for options in ({}, {"players": 9, "edition": "monster", "talk": "honest"}):
        env = one_night_v0.env(**options)
        env.reset(seed=0)
        list(random_moves(env, 0))
    assert len(game_of(env).kernels().move.signatures) == 1
