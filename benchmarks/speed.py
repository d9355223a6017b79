"""Moves per second beside Pgx and PettingZoo, measured in turns in one run. Needs the `bench` extra.

Every contestant plays random legal moves and produces an observation and a mask at every move. The time
includes choosing the move.

    python benchmarks/speed.py [GAME ...]
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numba
import numpy as np
import pettingzoo
import pgx
from pgx.experimental import auto_reset

import hiddenroles.envs

BATCH = 4096
ROUNDS = 7
SECONDS = 1.0

Stepper = Callable[[], int]  # plays for a moment, and returns how many moves it made


@numba.njit
def pick_legal(masks: Any, draws: Any, actions: Any) -> None:
    for row in range(len(masks)):
        mask = masks[row]
        legal = 0
        for action in range(len(mask)):
            legal += mask[action]
        wanted, action = int(draws[row] * legal), np.uint64(0)
        while wanted >= mask[action]:
            wanted -= mask[action]
            action += np.uint64(1)
        actions[row] = action


def our_batch(game: str, threads: int) -> Stepper:
    batch = getattr(hiddenroles.envs, f"{game}_v0").batch(BATCH, threads=threads, players=5)
    generator, actions = np.random.default_rng(0), np.zeros(BATCH, np.int64)

    def step() -> int:
        pick_legal(batch.observe()[1], generator.random(BATCH), actions)
        batch.step(actions)
        return BATCH

    return step


def pgx_batch() -> Stepper:
    env = pgx.make("leduc_holdem")

    @jax.jit
    def advance(state: Any, key: Any) -> Any:
        key, choosing, dealing = jax.random.split(key, 3)
        actions = jax.random.categorical(choosing, jnp.log(state.legal_action_mask))
        return jax.vmap(auto_reset(env.step, env.init))(state, actions, jax.random.split(dealing, BATCH)), key

    key = jax.random.PRNGKey(0)
    state = jax.vmap(env.init)(jax.random.split(key, BATCH))

    def step() -> int:
        nonlocal state, key
        for _ in range(10):
            state, key = advance(state, key)
        jax.block_until_ready(state)
        return 10 * BATCH

    return step


def aec_loop(env: Any) -> Stepper:
    generator = np.random.default_rng(0)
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
                env.step(int(legal[int(generator.random() * len(legal))]))
                moves += 1
        return moves

    return play


def rate(stepper: Stepper) -> float:
    start, moves = time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        moves += stepper()
    return moves / (time.perf_counter() - start)


def compare(name: str, ours: Stepper, peer_name: str, peer: Stepper) -> None:
    ours(), peer()  # compile
    rounds = [(rate(ours), rate(peer)) for _ in range(ROUNDS)]
    ratios = [mine / theirs for mine, theirs in rounds]
    mine, theirs = (statistics.median(column) for column in zip(*rounds, strict=True))
    print(
        f"{name}: {mine:,.0f} moves/s; {peer_name}: {theirs:,.0f}; "
        f"ratio {statistics.median(ratios):.1f} (range {min(ratios):.1f} to {max(ratios):.1f})"
    )


def main() -> None:
    leduc, tictactoe = pgx_batch(), aec_loop(pettingzoo.make("aec", "classic/tictactoe-v3"))
    for name in sys.argv[1:] or ["one-night", "mastermind"]:
        game = name.replace("-", "_")
        for threads in (1, 2):
            compare(f"{name} batch, {threads} thread(s)", our_batch(game, threads), "Pgx leduc_holdem", leduc)
        env = pettingzoo.make("aec", f"hiddenroles/{game}-v0", players=5)
        compare(f"{name} AEC loop", aec_loop(env), "tictactoe_v3", tictactoe)


if __name__ == "__main__":
    main()
