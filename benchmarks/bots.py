"""The report cards of the shipped bots, as the rows of the tables in docs/bots.md. Each card is also kept as JSON.

    python benchmarks/bots.py [--times 1] [--out runs/cards] [NAME ...]

A name is a weights file's, such as `one-night-classic-5`. `--times` multiplies the usual number of deals.
"""

import argparse
from pathlib import Path

from hiddenroles.agents.policies.shipped import BOTS
from hiddenroles.agents.policies.weights import saved_purpose
from hiddenroles.common.files.atomic import write_json
from hiddenroles.evaluation import Assessment, assess

SEED = 1000  # not a training run's, so that no choice between runs was made on these deals
DEALS = {"one-night": 2000, "mastermind": 300}


def card_of(name: str, times: float) -> Assessment:
    game = next(game for game in DEALS if name.startswith(game))
    options = saved_purpose(BOTS / f"{name}.safetensors")["options"]
    return assess(game, "trained", games=round(DEALS[game] * times), seed=SEED, **options)


def print_card(name: str, card: Assessment) -> None:
    print(f"{name}, {card.games:,} deals at each table")
    for table in card.tables:
        sides = ", ".join(f"{side} {lift:+.3f}" for side, lift in table.one_copy.by_side.items())
        print(f"  {table.name:20} {table.one_copy.lift:+.3f}  ({sides})")
    for field in ("held_out_lift", "worst_lift"):
        print(f"  {field:20} {getattr(card, field):+.3f}")
    for field in ("tell_auc", "whole_game_tell_auc", "confession_rate", "sincere_lie_rate", "peace_rate"):
        if figure := getattr(card, field):
            print(f"  {field:20} {figure:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=sorted(path.stem for path in BOTS.glob("*.safetensors")))
    parser.add_argument("--times", type=float, default=1)
    parser.add_argument("--out", type=Path, default=Path("runs/cards"))
    given = parser.parse_args()
    for name in given.names:
        card = card_of(name, given.times)
        write_json(given.out / f"{name}.json", card.to_dict())
        print_card(name, card)


if __name__ == "__main__":
    main()
