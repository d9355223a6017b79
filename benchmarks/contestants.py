"""The peers and our AEC loop, each playing uniformly random legal moves, with an observation at every move."""

import random
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import pgx
import pyspiel
from pgx.experimental import auto_reset
from random_batch import PLAYERS, Stepper


def plain_fill(batch: Any) -> Stepper:
    """The limit: one thread writes zeros over the batch's observations and masks."""
    buffers = [np.empty_like(buffer) for buffer in batch.observe()]

    def fill() -> int:
        for buffer in buffers:
            buffer.fill(0)
        return len(batch)

    return fill


def pgx_batch(size: int) -> Stepper:
    env = pgx.make("leduc_holdem")

    @jax.jit
    def advance(state: Any, key: Any) -> Any:
        key, choosing, dealing = jax.random.split(key, 3)
        actions = jax.random.categorical(choosing, jnp.log(state.legal_action_mask))
        return jax.vmap(auto_reset(env.step, env.init))(state, actions, jax.random.split(dealing, size)), key

    key = jax.random.PRNGKey(0)
    state = jax.vmap(env.init)(jax.random.split(key, size))

    def step() -> int:
        nonlocal state, key
        for _ in range(10):
            state, key = advance(state, key)
        jax.block_until_ready(state)
        return 10 * size

    return step


def aec_loop(env: Any) -> Stepper:
    draw = random.Random(0).random
    env.reset(seed=0)

    def play() -> int:
        moves = 0
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                legal = observation["action_mask"].nonzero()[0]
                env.step(legal[int(draw() * len(legal))])
                moves += 1
        return moves

    return play


def openspiel_loop() -> Stepper:
    """Chance nodes are played, and are not counted as moves; nor are our deals."""
    game, draw = pyspiel.load_game("social_deduction", {"players": PLAYERS}), random.Random(0).random

    def play() -> int:
        moves, state = 0, game.new_initial_state()
        while not state.is_terminal():
            if not state.is_chance_node():
                state.information_state_string()
                legal = state.legal_actions()
                state.apply_action(legal[int(draw() * len(legal))])
                moves += 1
            else:
                state.apply_action(pyspiel.sample_action(state.chance_outcomes(), draw())[0])
        state.returns()
        return moves

    return play
