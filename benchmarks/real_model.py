"""Whole games of both kinds with a real model at OPENAI_BASE_URL, each replayed from its record.

python benchmarks/real_model.py MODEL
"""

import os
import sys
import tempfile
from pathlib import Path

from hiddenroles.agents.records.replaying import read_records
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation.watching import play_one

TRIALS = [
    ("one-night", ""),
    ("one-night", ",language=ja"),
    ("one-night", ",constrain=false,max_tokens=40"),
    ("mastermind", ""),
]


def main() -> None:
    if len(sys.argv) != 2 or "OPENAI_BASE_URL" not in os.environ:
        sys.exit(__doc__)
    for game, settings in TRIALS:
        with tempfile.TemporaryDirectory() as folder:
            path, agents = Path(folder, "game.jsonl"), [f"llm:{sys.argv[1]}{settings}", "scripted"]
            usage = play_one(make_game(game, {}), agents, 0, "all", path).usage
            (record,) = read_records(path, sys.exit)
        record.replayed()
        print(game, record.result["ending"], usage, flush=True)


if __name__ == "__main__":
    main()
