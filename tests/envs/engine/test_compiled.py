from hiddenroles.envs import one_night_v0
from hiddenroles.envs.catalog import game_of
from hiddenroles.envs.engine.jit.passes import in_engine
from support import random_moves


def test_new_options_compile_nothing():
    for options in ({}, {"players": 9, "edition": "monster", "talk": "honest"}):
        env = one_night_v0.env(**options)
        env.reset(seed=0)
        list(random_moves(env, 0))
    assert len(game_of(env).kernels().move.dispatcher.signatures) == 1


def test_every_rule_of_a_game_is_compiled_as_the_engine_and_no_player_is():
    rules = game_of(one_night_v0.env()).rules
    assert all(in_engine(function.__module__) for function in rules[1:])
    assert not in_engine("hiddenroles.agents.scripted")
