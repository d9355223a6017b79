"""The table of suite scores in docs/evaluation.md.

python benchmarks/suite.py [AGENT ...]
"""

import sys

from hiddenroles.envs.catalog import GAMES
from hiddenroles.evaluation import Estimate, tournament
from hiddenroles.evaluation.tournaments.scoreboard import ASPECTS


def main() -> None:
    for game in GAMES:
        results = tournament(game, sys.argv[1:] or ["trained", "random"], suite="v0")
        print(f"\n| `{game}` | {' | '.join(ASPECTS)} |\n{'| --- ' * (1 + len(ASPECTS))}|")
        for row in results["standings"]:
            lifts = " | ".join(f"{Estimate(**row[aspect]['lift']):+z.3f}" for aspect in ASPECTS)
            print(f"| `{row['agent']}` | {lifts} |", flush=True)


if __name__ == "__main__":
    main()
