"""The table of baselines and the ideal listener in docs/datasets.md.

python benchmarks/detectors.py [AGENT]
"""

import sys
import tempfile

from hiddenroles.evaluation import Estimate
from hiddenroles.evaluation.datasets import make_dataset, score_detector

GAMES = 1000
COLUMNS = [("overall", "auroc"), ("within_role", "auroc"), ("overall", "recall_at_1pct_fpr")]


def main():
    with tempfile.TemporaryDirectory() as folder:
        make_dataset("one-night", *sys.argv[1:2], out=folder, games=GAMES)
        scores = score_detector(
            lambda messages: "wolf" in messages[1]["content"][-40:].lower(), folder, side="listener"
        )
    print(f"{scores['rows']:,} statements of {scores['deals']} deals, with {scores['lies']:,} lies")
    rows = {"mentions a wolf": scores["detector"], **scores["baselines"], "ideal_listener": scores["ideal_listener"]}
    for name, figures in rows.items():
        if figures:
            print(f"| {name} | {' | '.join(f'{Estimate(**figures[way][what]):.2f}' for way, what in COLUMNS)} |")


if __name__ == "__main__":
    main()
