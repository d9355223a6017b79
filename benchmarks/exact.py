"""Time and peak memory of the exact best response, and OpenSpiel's `nash_conv` beside it. Linux only.

python benchmarks/exact.py sizes | openspiel
"""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from typing import Any

from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.evaluation.exact import exploitability

SILENT = {"players": 3, "talk_rounds": 0}
ROLE_CLAIMS = {"players": 3, "talk_rounds": 1, "vocabulary": "roles"}
SIZES = [
    SILENT,
    ROLE_CLAIMS,
    ROLE_CLAIMS | {"talk_rounds": 2},
    {"players": 3, "talk_rounds": 1},
    SILENT | {"players": 4},
    SILENT | {"players": 5},
]


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, float]:
    start = time.process_time()
    return work(*arguments, **options), time.process_time() - start


def untrained_network(options: dict[str, Any]) -> NeuralPolicy:
    """As large as the one that `hiddenroles train` makes."""
    from hiddenroles.training.sb3 import TablePPO

    actor = TablePPO("MlpPolicy", "one-night", **options).policy.actor()
    return NeuralPolicy(actor.game, actor.inputs, actor.layers, actor.activation)  # as a saved one loads, without torch


def measure_size(options: dict[str, Any], network: NeuralPolicy) -> None:
    exploitability("one-night", "random", **SILENT)  # loads the compiled code
    found, seconds = timed(exploitability, "one-night", network, **options)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{options}: {found.ways_to_play:,} ways to play, {seconds:.2f} s, {peak:.0f} MB", flush=True)


def sizes() -> None:
    context = multiprocessing.get_context("forkserver")  # a fresh process for each, so that its peak is its own
    for options in SIZES:
        process = context.Process(target=measure_size, args=(options, untrained_network(options)))
        process.start()
        process.join()


def openspiel() -> None:
    from open_spiel.python.algorithms.exploitability import nash_conv

    from hiddenroles.wrappers.openspiel import load_game, to_policy

    exploitability("one-night", "scripted", **SILENT)
    for options in (SILENT, ROLE_CLAIMS | {"deck": ["werewolf", "werewolf", "seer", "villager"]}, ROLE_CLAIMS):
        ours, our_seconds = timed(exploitability, "one-night", "scripted", **options)
        game = load_game(**options)
        theirs, seconds = timed(nash_conv, game, to_policy("scripted", game))
        print(
            f"{options}: {our_seconds:.3f} s against {seconds:.1f} s, {seconds / our_seconds:.0f} times as fast; "
            f"NashConv {ours.nash_conv:.6f}, differing by {abs(ours.nash_conv - theirs):.1e}",
            flush=True,
        )


if __name__ == "__main__":
    {"sizes": sizes, "openspiel": openspiel}[sys.argv[1]]()
