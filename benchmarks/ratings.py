"""Whether tournaments find the true order, and how often their 95% intervals hold the truth.

python benchmarks/ratings.py [TOURNAMENTS]
"""

import itertools
import sys
from pathlib import Path

import numpy as np

from hiddenroles.agents.runner.matches import play_listed
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.scripted import scripted_policy
from hiddenroles.agents.scripted.styles import Style
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation.tournaments.progress import outcomes_of, visits_of
from hiddenroles.evaluation.tournaments.ratings import RESAMPLES, rate
from hiddenroles.evaluation.tournaments.scoreboard import Scoreboard
from hiddenroles.evaluation.tournaments.seatings import Seatings, deceivers
from hiddenroles.evaluation.tournaments.standings import compare

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from simulated import RATINGS, simulate, win_rates

HOSTS = range(4)
PAIRS = list(itertools.combinations(HOSTS, 2))
NOISE = (0.0, 0.15, 0.3, 0.6)  # the share of each agent's moves that are random
REAL_DEALS = 20


def judge(name, boards, true_ratings, true_rates):
    ordered, ratings, differences = [], [], []
    for board in boards:
        counts = board.counts("overall")
        found = rate(counts, HOSTS, RESAMPLES)
        ordered.append(all(found[a].mean > found[b].mean for a, b in PAIRS if true_ratings[a] > true_ratings[b]))
        ratings += [each.low <= truth <= each.high for each, truth in zip(found, true_ratings, strict=True)]
        for a, b in PAIRS:
            gap = compare(counts, a, b, board.deals, 1)["difference"]
            differences.append(gap["low"] <= true_rates[a] - true_rates[b] <= gap["high"])
    shares = " | ".join(f"{np.mean(hits):.1%}" for hits in (ordered, ratings, differences))
    print(f"| {name} | {board.deals} | {len(ordered)} | {shares} |", flush=True)


def real_tournaments(count):
    """Small ones on different deals, and the large one that they add up to."""
    game = make_game("one-night", {})
    agents = [Seated(scripted_policy(game, Style(noise=noise)), game) for noise in NOISE]
    schedule = Seatings(game.players, len(agents), HOSTS, "one")
    whole, boards = Scoreboard(len(agents), HOSTS), []
    for numbers in np.arange(count * REAL_DEALS).reshape(count, -1):
        deceiving, (deals, slots) = deceivers(game, 0, numbers), np.indices((REAL_DEALS, schedule.slots)).reshape(2, -1)
        (played,) = play_listed(game, agents, 0, numbers[deals], schedule.chosen(slots, deceiving[deals]))
        won = visits_of(schedule, outcomes_of(played).reshape(REAL_DEALS, -1), deceiving).won
        boards.append(Scoreboard(len(agents), HOSTS))
        for board in (whole, boards[-1]):
            board.add(numbers, deceiving, won)
    return boards, whole.counts("overall")


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    print("| agents | deals | tournaments | true order found | ratings covered | differences covered |")
    print("| --- " * 6 + "|")
    for deals in (10, 40, 400):
        boards = (simulate([deals, seed], deals) for seed in range(count))
        judge("simulated", boards, RATINGS[:, 0], win_rates(RATINGS))
    boards, whole = real_tournaments(count // 2)
    ratings = [rating.mean for rating in rate(whole, HOSTS, 1)]
    judge("scripted, with noise", boards, ratings, [whole.of(a).wins.sum() / whole.of(a).seats.sum() for a in HOSTS])
    print("\nRatings by noise:", {noise: round(rating) for noise, rating in zip(NOISE, ratings, strict=True)})
    print("Saving:", {(NOISE[a], NOISE[b]): round(compare(whole, a, b, 1, 1)["saving"], 2) for a, b in PAIRS})


if __name__ == "__main__":
    main()
