"""The table of suite scores in docs/evaluation.md.

python benchmarks/suite.py [--suite v1] [AGENT ...]
"""

import argparse

from hiddenroles.envs.catalog import GAMES
from hiddenroles.evaluation import Estimate, tournament
from hiddenroles.evaluation.tournaments.scoreboard import ASPECTS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", default=["trained", "random"])
    parser.add_argument("--suite", default="v1")
    given = parser.parse_args()
    for game in GAMES:
        results = tournament(game, given.agents, suite=given.suite)
        print(f"\n| `{game}` | {' | '.join(ASPECTS)} |\n{'| --- ' * (1 + len(ASPECTS))}|")
        for row in results["standings"]:
            lifts = " | ".join(f"{Estimate(**row[aspect]['lift']):+z.3f}" for aspect in ASPECTS)
            print(f"| `{row['agent']}` | {lifts} |", flush=True)


if __name__ == "__main__":
    main()
