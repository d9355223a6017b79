"""The rule-based players at One Night Ultimate Werewolf, as the rows of the table in docs/ultimate.md.

python benchmarks/ultimate.py [--games 4000] [TABLE ...]
"""

import argparse
import time
from typing import Any

import numpy as np

from hiddenroles.agents.runner.loop import play_games
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.arrays import Array
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation import evaluate
from hiddenroles.evaluation.assessment.honesty import honesty

JIN = ["werewolf", "werewolf", "villager", "villager", "seer", "robber", "troublemaker", "insomniac"]
DECKS: dict[str, dict[str, Any]] = {
    "default": {"edition": "ultimate"},
    "Jin et al.": {"edition": "ultimate", "deck": JIN, "talk_rounds": 3},
}


def microseconds(game: Game, name: str, games: int) -> float:
    """Of processor time for each decision at its own table. Set HIDDENROLES_THREADS=1."""
    policy, spent = Seated(name, game).agent, []

    def timed(observation: Array, mask: Array) -> Any:
        began, chances = time.process_time(), policy(observation, mask)
        spent.append((time.process_time() - began, len(mask)))
        return chances

    play_games(game, [Seated(timed, game)], 0, np.arange(games))
    seconds, decisions = np.sum(spent, axis=0)
    return float(1e6 * seconds / decisions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", nargs="*", default=["scripted", "scripted-wary"])
    parser.add_argument("--games", type=int, default=4000)
    given = parser.parse_args()
    for deck, options in DECKS.items():
        game = make_game("one-night", options)
        for table in given.tables:
            rival = "scripted" if table == "scripted-wary" else "scripted-wary"
            print(f"{deck}, at a table of {table}")
            for guest in ("random", rival):
                lift = evaluate("one-night", guest, against=table, games=given.games, **options).lift
                print(f"  {f'lift of {guest}':24} {lift:+.3f}")
            talk = honesty(game, table, given.games)
            for field in ("peace_rate", "confession_rate", "sincere_lie_rate", "tell_auc"):
                if figure := getattr(talk, field):
                    print(f"  {field:24} {figure:.3f}")
            print(f"  {'microseconds a decision':24} {microseconds(game, table, given.games):.0f}", flush=True)


if __name__ == "__main__":
    main()
