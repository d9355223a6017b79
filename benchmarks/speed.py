"""Moves a second beside Pgx, OpenSpiel, PettingZoo and a plain fill, in turns in one run. Needs the `bench` extra.

python benchmarks/speed.py [--plot docs/speed.png]
"""

import argparse
import time
import tracemalloc
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pettingzoo
from contestants import aec_loop, openspiel_loop, pgx_batch, plain_fill
from matplotlib.figure import Figure
from numpy.typing import NDArray
from random_batch import PLAYERS, Stepper, make_batch, our_batch

GAMES = {"One Night": "one-night", "Mastermind": "mastermind"}
COLOURS = {"One Night": "#1f5fa8", "Mastermind": "#c2571a"}
BATCH = 4096
SIZES = (1_000, BATCH, 20_000, 100_000)
ROUNDS = 15
SECONDS = 0.3

Rates = dict[str, NDArray[np.float64]]  # moves a second, in each round


def rate(stepper: Stepper) -> float:
    stepper()  # refill the caches
    start, moves = time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        moves += stepper()
    return moves / (time.perf_counter() - start)


def in_turns(contestants: Mapping[str, Stepper]) -> Rates:
    rounds = np.array([[rate(stepper) for stepper in contestants.values()] for _ in range(ROUNDS)])
    return dict(zip(contestants, rounds.T, strict=True))


def spread(values: NDArray[np.float64]) -> str:
    return "{1:.2f} ({0:.2f} to {2:.2f})".format(*np.percentile(values, (25, 50, 75)))


def report(rates: Rates, *peers: str) -> None:
    for name, values in rates.items():
        ratios = "".join(f"; {spread(values / rates[peer])} x {peer}" for peer in peers if peer != name)
        print(f"{name}: {np.median(values):,.0f} moves/s{ratios}", flush=True)


def batches() -> Rates:
    contestants = {"Pgx leduc_holdem": pgx_batch(BATCH)}
    for title, game in GAMES.items():
        contestants[f"{title}, 1 thread"] = our_batch(make_batch(game, BATCH, 1))
        contestants[f"{title}, 2 threads"] = our_batch(make_batch(game, BATCH, 2))
        contestants[f"{title}, plain fill"] = plain_fill(make_batch(game, BATCH, 1))
    rates = in_turns(contestants)
    report(rates, "Pgx leduc_holdem")
    for title in GAMES:
        fills = rates[f"{title}, plain fill"] / rates[f"{title}, 1 thread"]
        print(f"{title}: a move on one thread takes as long as {spread(fills)} fills")
    return rates


def loops() -> Rates:
    contestants = {
        "PettingZoo tictactoe_v3": aec_loop(pettingzoo.make("aec", "classic/tictactoe-v3")),
        "OpenSpiel social_deduction": openspiel_loop(),
    }
    for title, game in GAMES.items():
        env = pettingzoo.make("aec", f"hiddenroles/{game.replace('-', '_')}-v0", players=PLAYERS)
        contestants[f"{title} AEC"] = aec_loop(env)
    rates = in_turns(contestants)
    report(rates, "OpenSpiel social_deduction", "PettingZoo tictactoe_v3")
    return rates


def bytes_per_game(game: str) -> float:
    """NumPy's peak allocation while a large batch is made and stepped."""
    tracemalloc.start()
    batch = make_batch(game, SIZES[-1], 1)
    batch.step(batch.observe()[1].view(bool).argmax(axis=1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / SIZES[-1]


def scaling(title: str) -> Rates:
    rates = in_turns({f"{size:,}": our_batch(make_batch(GAMES[title], size, 2)) for size in SIZES})
    times = ", ".join(f"{1e9 / np.median(values):.0f} ns at {size}" for size, values in rates.items())
    smallest, *_, largest = rates.values()
    print(f"{title}, 2 threads: {times}; largest over smallest {spread(smallest / largest)}")
    print(f"{title}: {bytes_per_game(GAMES[title]):,.0f} bytes a game", flush=True)
    return rates


def quartiles(rounds: list[NDArray[np.float64]]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Medians, and the error bars that reach the quartiles."""
    low, middle, high = np.percentile(rounds, (25, 50, 75), axis=1)
    return middle, np.array([middle - low, high - middle])


def plot(batch: Rates, loop: Rates, sizes: Mapping[str, Rates], path: Path) -> None:
    figure = Figure((13, 3.4), layout="constrained")
    left, centre, right = figure.subplots(1, 3)
    played = {name: values for name, values in batch.items() if "fill" not in name}
    for axes, rates, unit, label in (
        (left, played, 1e6, f"A batch of {BATCH:,}: million moves a second"),
        (centre, loop, 1e3, "One game: thousand moves a second"),
    ):
        middle, errors = quartiles([values / unit for values in rates.values()])
        colours = [next((COLOURS[title] for title in GAMES if name.startswith(title)), "#8a8a8a") for name in rates]
        axes.barh(list(rates), middle, xerr=errors, color=colours)
        axes.invert_yaxis()
        axes.set_title(label, fontsize=10)
    for title, rates in sizes.items():
        middle, errors = quartiles([1e9 / values for values in rates.values()])
        right.errorbar(SIZES, middle, errors, fmt="o-", color=COLOURS[title], label=title)
    right.set(xscale="log", xlabel="games in the batch", ylim=(0, None))
    right.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
    right.set_title("Two threads: nanoseconds a move", fontsize=10)
    right.legend(frameon=False)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path)
    path = parser.parse_args().plot
    measured = batches(), loops(), {title: scaling(title) for title in GAMES}
    if path:
        plot(*measured, path)


if __name__ == "__main__":
    main()
