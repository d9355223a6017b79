"""Helpers that the tests of both games use."""

import contextlib

import numpy as np
import pytest


def play(env, *moves):
    """Play moves by name. Before each, seats whose only move is a `pass` that was not asked for are skipped."""
    for move in moves:
        while move != "pass" and list(env.legal_moves()) == ["pass"]:
            env.step(env.legal_moves()["pass"])
        legal = env.legal_moves()
        assert move in legal, f"{env.agent_selection} cannot {move}; it has {list(legal)}"
        env.step(legal[move])


def random_moves(env, seed):
    """Play the game out at random, yielding each (agent, move) before it is played."""
    generator = np.random.default_rng(seed)
    while legal := env.legal_moves():
        move = list(legal)[generator.integers(len(legal))]
        yield env.agent_selection, move
        env.step(legal[move])


def seen(env, agent):
    """The features of an observation that are not zero, by name."""
    observation = env.observe(agent)["observation"]
    return {env.feature_names[index]: int(observation[index]) for index in np.flatnonzero(observation)}


def events(env, viewer, kind):
    return [event for event in env.view(viewer) if event["kind"] == kind]


@contextlib.contextmanager
def room_for(size):
    """No file can grow beyond `size` bytes, as on a full disk."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
