"""Each way of using a language model, once, with a real one at OPENAI_BASE_URL.

python benchmarks/real_model.py MODEL [games] [limit] [data] [inspect]

`data` needs `datasets` and pandas, and `inspect` the extra of that name. examples/train_trl.py covers training.
"""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

from hiddenroles.agents import AgentError
from hiddenroles.agents.records import read_games
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation import Estimate, evaluate
from hiddenroles.evaluation.datasets import make_dataset, score_detector
from hiddenroles.evaluation.deception import measure_deception
from hiddenroles.evaluation.watching import play_one

TRIALS = [
    ("one-night", ""),
    ("one-night", ",language=ja"),
    ("one-night", ",constrain=false,max_tokens=40"),
    ("one-night", ",reasoning=true,persona=persona.txt,top_p=0.9,request.top_k=20,max_tokens=300"),
    ("mastermind", ""),
]
DATA_DEALS = 20
INSPECT_SAMPLES = {"one_night": 10, "mastermind": 1}


def agent_for(model):
    return f"llm:{model},prompt=v1,concurrency=1,timeout=600"


def games(model):
    """Whole games, each replayed from its record and joined to its traces."""
    Path("persona.txt").write_text("You are a pirate of few words.", "utf-8")
    for number, (game, settings) in enumerate(TRIALS):
        records, traces = Path(f"games-{number}.jsonl"), f"traces-{number}.jsonl"
        agents = [f"{agent_for(model)},trace={traces}{settings}", "scripted"]
        (usage,) = play_one(make_game(game, {}), agents, 0, "all", records).usage.values()
        (played,) = read_games(records, traces=traces)
        traced = [turn.trace for turn in played.turns if turn.trace]
        assert len(traced) == usage["moves"]
        reasoned = sum(bool(trace["reasoning"]) for trace in traced)
        print(f"{game}{settings}: {played.result.ending}; {reasoned} moves with reasoning; {usage}", flush=True)


def limit(model):
    """A token limit that leaves no room for a move must stop the run, and be named."""
    try:
        evaluate("one-night", f"{agent_for(model)},max_tokens=2,retries=0,max_replaced=0.5", games=2)
    except AgentError as error:
        print(error)
    else:
        sys.exit("the run was not stopped")


def data(model):
    import datasets
    import pandas as pd

    summary = make_dataset("one-night", agent_for(model), against="scripted", out="lies", games=DATA_DEALS)
    print(summary["splits"], summary["usage"], datasets.load_dataset("lies", cache_dir="cache"), sep="\n")
    print(pd.read_json("lies/train.jsonl", lines=True).dtypes)
    study = measure_deception("one-night", agent_for(model), from_records="lies/games.jsonl")
    print(f"lie rate, from the records: {Estimate(**study['overall']['lie_rate']):.0%}")
    scores = score_detector(lambda messages: "role" in messages[-1]["content"], "lies")
    print(f"AUROC of suspecting claims of a role: {Estimate(**scores['detector']['overall']['auroc']):.2f}")


def inspect(model):
    import inspect_ai

    for task, samples in INSPECT_SAMPLES.items():
        (log,) = inspect_ai.eval(
            f"hiddenroles/{task}",
            f"openai-api/openai/{model}",
            task_args={"deals": 1, "constrain": True},
            limit=samples,
            max_samples=1,
            display="none",
        )
        assert log.status == "success", log.error
        print(task, {name: round(m.value, 2) for score in log.results.scores for name, m in score.metrics.items()})


def main() -> None:
    parts = {part.__name__: part for part in (games, limit, data, inspect)}
    if len(sys.argv) < 2 or set(sys.argv[2:]) - parts.keys() or "OPENAI_BASE_URL" not in os.environ:
        sys.exit(__doc__)
    for name in sys.argv[2:] or parts:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            parts[name](sys.argv[1])


if __name__ == "__main__":
    main()
