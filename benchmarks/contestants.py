"""Ours and the peers, each playing uniformly random legal moves, with an observation at every move."""

import random
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numba
import numpy as np
import pgx
import pyspiel
from pgx.experimental import auto_reset

import hiddenroles.envs

PLAYERS = 5

Stepper = Callable[[], int]  # plays for a moment, and returns how many moves it made

_EACH_BYTE = np.uint64(0x0101010101010101)
_TOP_BITS = np.uint64(0x8080808080808080)


def mover(masks: Any) -> Callable[..., Any]:
    """Draws a legal move for each row of the buffer `masks`, on one thread, reading eight moves at a time."""
    size, moves = masks.shape
    whole = (moves - 1) // 8
    words = np.ndarray((size, whole), "<u8", masks, 0, (moves, 8))
    tails, overlap = np.ndarray(size, "<u8", masks, moves - 8, moves), np.uint64(8 * (8 * whole + 8 - moves))
    generator, draws, actions = np.random.default_rng(0), np.empty(size), np.zeros(size, np.int64)

    @numba.njit
    def byte_sum(word: Any) -> Any:
        return np.int64((word * _EACH_BYTE) >> np.uint64(56))

    @numba.njit
    def pick(words: Any, tails: Any, draws: Any, actions: Any) -> None:
        for row in range(size):
            legal = tail = tails[row] >> overlap
            for index in range(whole):
                legal += words[row, index]
            wanted = left = int(draws[row] * byte_sum(legal))
            found = 0
            for index in range(whole):
                left -= byte_sum(words[row, index])
                found += left >= 0
                wanted = left if left >= 0 else wanted
            word = words[row, min(found, whole - 1)]
            counts = (word if found < whole else tail) * _EACH_BYTE  # of the legal moves up to each byte
            before = ((np.uint64(wanted) * _EACH_BYTE | _TOP_BITS) - counts) & _TOP_BITS
            actions[row] = 8 * found + byte_sum(before >> np.uint64(7))

    def choose(check: bool = False) -> Any:
        pick(words, tails, generator.random(out=draws), actions)
        if check:
            passed = masks.cumsum(axis=1, dtype=np.int16) > (draws * masks.sum(axis=1)).astype(int)[:, None]
            assert (actions == passed.argmax(axis=1)).all()
        return actions

    return choose


def make_batch(game: str, size: int, threads: int) -> Any:
    return getattr(hiddenroles.envs, f"{game.replace('-', '_')}_v0").batch(size, threads=threads, players=PLAYERS)


def our_batch(batch: Any) -> Stepper:
    choose = mover(batch.observe()[1])

    def step() -> int:
        batch.step(choose())
        return len(batch)

    for turn in range(300):  # until the games are at all stages
        batch.step(choose(check=turn % 37 == 0))
    return step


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
