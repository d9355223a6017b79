"""What `search` gains over its policy, what it costs, and what its words give away. These are docs/search.md's figures.

    python benchmarks/search.py GAME [--worlds N ...] [--games 500] [--tables trained held-out] [--seed 1000]
    python benchmarks/search.py GAME --talk [--worlds N] [--games 500]
    python benchmarks/search.py --plot

Counting wins would need ten times the games, so the gain is summed move by move. At each of the searcher's decisions
the true game is played out by the policy and the table, after moves that search made likelier and after those that it
made rarer. By the performance difference lemma (Kakade and Langford, 2002) these gaps add up to the gain in win rate,
with no bias. `hiddenroles evaluate GAME search --against trained` checks that by counting.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from hiddenroles.agents import load
from hiddenroles.agents.beliefs.reading import CheckedView
from hiddenroles.agents.runner.loop import Runner
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.strangers import held_out
from hiddenroles.common.files.atomic import write_json
from hiddenroles.common.intervals import Estimate, Tally
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.branching import copy_rows, without_log
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.evaluation.assessment.honesty import measure
from hiddenroles.evaluation.assessment.talk import joined, play_talk

OUT = Path("runs/search")
PAIRS = {"one-night": 48, "mastermind": 12}  # of true games that are played out at a decision


def name_at(worlds: int | None) -> str:
    return f"search,worlds={worlds}" if worlds else "search"


def gain_at(true: Tables, shift: np.ndarray, agents: list[Seated], generator: np.random.Generator) -> float:
    """What moving the probabilities by `shift` adds to the mover's chance to win. `agents[0]` is its policy."""
    moved, seat, pairs = np.abs(shift).sum() / 2, true.seats[0], PAIRS[true.game.name]
    if moved < 1e-9:
        return 0.0
    played = without_log(copy_rows(true, np.zeros(2 * pairs, int)))
    played.games["key"] = np.tile(generator.integers(2**63, size=pairs), 2)
    sides = (shift.clip(0), (-shift).clip(0))
    played.move(
        played.rows, np.concatenate([generator.choice(len(side), pairs, p=side / side.sum()) for side in sides])
    )
    seating = np.tile(np.arange(true.game.players) != seat, (2 * pairs, 1)).astype(int)
    Runner(played, agents, seating).play(np.flatnonzero(played.seats != NONE))
    likelier, rarer = (played.games["reward"][:, seat] > 0).reshape(2, pairs).mean(axis=1)
    return float(moved * (likelier - rarer))


def gains(game: Game, worlds: int | None, table: str, games: int, seed: int) -> tuple[list[float], list[float]]:
    """Each game's gain, and the processor time of each decision."""
    search, agents = load(name_at(worlds), game), [Seated("trained", game), Seated(table, game)]
    generator, found, times = np.random.default_rng(seed), [], []
    for number in range(-1, games):  # the first compiles and fits, and is not counted
        true, seat = Tables(game, 1, logged=True, skip_forced=True), number % game.players
        true.start(true.rows, seed, np.array([number + 1]))
        player, gain = search(int(generator.integers(2**32))), 0.0
        while (mover := true.seats[0]) != NONE:
            if mover != seat:
                true.move(true.rows, agents[1].choose(true, true.rows))
                continue
            view, started = true.view(0, game.agents[seat]), time.thread_time()
            prior, chances = player.think(CheckedView(view))
            times += [time.thread_time() - started] * (number >= 0)
            gain += gain_at(true, chances - prior, agents, generator)
            true.move(true.rows, generator.choice(len(chances), 1, p=chances))
        found += [gain] * (number >= 0)
    return found, times


def mean_of(values: list[float]) -> Estimate:
    tally = Tally()
    tally.add_totals(np.array(values), np.ones(len(values)))
    return tally.estimate(-1, 1)


def strength(game: Game, worlds: int | None, tables: str, games: int, seed: int) -> None:
    """For `held-out`, the games are shared among its tables, each with deals of its own."""
    names, found, times = list(held_out(game)) if tables == "held-out" else [tables], [], []
    for offset, name in enumerate(names):
        at_table, spent = gains(game, worlds, name, games // len(names), seed + offset)
        found, times = found + at_table, times + spent
        if len(names) > 1:
            print(f"  {name:20} {mean_of(at_table):+.3f}", flush=True)
    gain, budget = mean_of(found), load(name_at(worlds), game).effort.worlds
    mean, slow = 1000 * np.mean(times), 1000 * np.quantile(times, 0.95)
    print(
        f"{budget} worlds, {tables}, {len(found)} games: {gain:+.3f}; {mean:.0f} ms, 95% within {slow:.0f}", flush=True
    )
    result = {"game": game.name, "tables": tables, "worlds": budget, "games": len(found), "ms": mean, **vars(gain)}
    write_json(OUT / f"{game.name}-{tables}-{budget}.json", result)


def talk(game: Game, worlds: int | None, games: int, seed: int) -> None:
    """With the agent in every seat. A tell grows with the classifier's data, so the policy gets the same deals."""
    for name in ("trained", name_at(worlds)):
        found = measure(game, joined(list(play_talk(game, Seated(name, game), seed, np.arange(games)))))
        for field in ("tell_auc", "whole_game_tell_auc", "sincere_lie_rate", "confession_rate"):
            print(f"{name:20} {field:20} {getattr(found, field):.3f}", flush=True)


def plot() -> None:
    results = sorted((json.loads(path.read_text("utf-8")) for path in OUT.glob("*.json")), key=lambda r: r["worlds"])
    figure = Figure(figsize=(8, 3.6), dpi=110, layout="constrained")
    for axes, name in zip(figure.subplots(1, 2, sharey=True), PAIRS, strict=True):
        own = [result for result in results if result["game"] == name]
        for tables, label, colour in (
            ("trained", "a table of trained", "#1d2333"),
            ("held-out", "held-out tables", "#c2493b"),
        ):
            line = [
                [result[key] for key in ("worlds", "mean", "low", "high")]
                for result in own
                if result["tables"] == tables
            ]
            worlds, mean, low, high = np.array(line).T
            worlds *= 1.04 if tables == "held-out" else 1  # so that the bars do not hide each other
            axes.errorbar(worlds, mean, [mean - low, high - mean], fmt="o-", ms=4, capsize=3, color=colour, label=label)
        ticks = {result["worlds"]: result["ms"] for result in own if result["tables"] == "trained"}
        axes.set(xscale="log", title=make_game(name, {}).title, xlabel="worlds, and the mean time for a decision")
        axes.set_xticks(list(ticks), [f"{worlds}\n{ms:.0f} ms" for worlds, ms in ticks.items()])
        axes.minorticks_off()
        axes.axhline(0, color="0.7", linewidth=1)
        axes.margins(x=0.1)
    figure.axes[0].set_ylabel("win rate over trained, with 95% interval")
    figure.axes[1].legend(frameon=False, loc="upper left")
    figure.savefig(OUT / "search.png")
    print(f"The picture is {OUT / 'search.png'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game", nargs="?", choices=PAIRS, default="one-night")
    parser.add_argument("--worlds", type=int, nargs="+", default=[None])
    parser.add_argument("--tables", nargs="+", default=["trained", "held-out"])
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--talk", action="store_true")
    parser.add_argument("--plot", action="store_true", help=f"draw the results that are in {OUT}")
    given = parser.parse_args()
    game = make_game(given.game, {})
    if given.plot:
        plot()
    elif given.talk:
        talk(game, given.worlds[0], given.games, given.seed)
    else:
        for worlds in given.worlds:
            for tables in given.tables:
                strength(game, worlds, tables, given.games, given.seed)


if __name__ == "__main__":
    main()
