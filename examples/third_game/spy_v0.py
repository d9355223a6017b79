"""Spy. This module's name is what makes the folder `spy` a game."""

from hiddenroles.envs.adapters.constructors import make_batch, make_env, make_parallel_env


def env(**options):
    return make_env("spy", options)


def parallel_env(**options):
    return make_parallel_env("spy", options)


def batch(games, **options):
    return make_batch("spy", games, options)


raw_env = env
