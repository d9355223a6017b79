"""The price of honesty: the village's win rate after self-play under silent, honest and free talk.

python benchmarks/honesty.py [--players 5] [--laps 1] [--steps 2000000] [--seeds 3] [--out runs/honesty] [--resume]
"""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from hiddenroles.agents.runner.loop import play_games
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.intervals import Estimate, Tally
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation.sides import victories
from hiddenroles.training import train

GAMES = 40_000


def village_wins(agent: str, options: dict[str, object]) -> Estimate:
    game, wins = make_game("one-night", options), Tally()
    games = play_games(game, [Seated(agent, game)], 0, np.arange(GAMES)).games
    wins.add(victories(game, games)["village"])
    return wins.rate()


def draw(trained: dict[str, list[Estimate]], references: dict[str, list[Estimate]], title: str, path: Path) -> None:
    figure = Figure(figsize=(7, 4.2), dpi=110, layout="constrained")
    axes = figure.subplots()
    bars = axes.bar(list(trained), [np.mean([run.mean for run in runs]) for runs in trained.values()], color="#b9d5ee")
    bars.set_label("self-play PPO, mean of the seeds")
    axes.bar_label(bars, fmt="{:.1%}", label_type="center")
    for place, runs in enumerate(trained.values()):
        spots = place + 0.1 * (np.arange(len(runs)) - (len(runs) - 1) / 2)
        errors = [[run.mean - run.low for run in runs], [run.high - run.mean for run in runs]]
        label = None if place else "each seed, with its 95% interval"
        axes.errorbar(spots, [run.mean for run in runs], errors, fmt="o", ms=4, color="#1d2333", label=label)
    places = np.arange(len(trained))
    for (agent, rates), colour in zip(references.items(), ("#c2493b", "0.45"), strict=True):
        axes.hlines([rate.mean for rate in rates], places - 0.4, places + 0.4, colour, "--", label=agent)
    axes.set(title=title, xlabel="talk", ylabel="games won by the village", ylim=(0, 1.05))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name, default in {"players": 5, "laps": 1, "steps": 2_000_000, "seeds": 3, "out": Path("runs/honesty")}.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    parser.add_argument("--resume", action="store_true", help="go on from the runs in --out")
    given = parser.parse_args()
    table = {"players": given.players, "talk_rounds": given.laps}
    rules = {"silent": table | {"talk_rounds": 0}, "honest": table | {"talk": "honest"}, "free": table}
    trained: dict[str, list[Estimate]] = {talk: [] for talk in rules}
    for seed in range(given.seeds):
        for talk, options in rules.items():
            out = given.out / f"{talk}-{seed}"
            resume = given.resume and out.exists()
            settings = {"recipe": "self-play", "steps": given.steps, "seed": seed, "games": 1000}
            train("one-night", out=out, resume=resume, **settings, **options)
            trained[talk].append(village_wins(str(out), options))
            print(f"{talk}, seed {seed}: {trained[talk][-1]:.1%}", flush=True)
    references = {agent: [village_wins(agent, each) for each in rules.values()] for agent in ("scripted", "random")}
    for agent, rates in references.items():
        print(f"{agent}:", ", ".join(f"{talk} {rate:.1%}" for talk, rate in zip(rules, rates, strict=True)))
    draw(trained, references, f"One Night, {given.players} players: the price of honesty", given.out / "honesty.png")
    print(f"The picture is {given.out / 'honesty.png'}")


if __name__ == "__main__":
    main()
