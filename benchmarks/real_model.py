"""Each way of using a language model, once, with a real one at OPENAI_BASE_URL.

python benchmarks/real_model.py MODEL [games] [limit] [data] [inspect] [mastermind]

`data` needs `datasets` and pandas, and the last two need the extra `inspect`. `mastermind` is by far the slowest,
and the others play One Night. examples/train_trl.py covers training.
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
    "",
    ",language=ja",
    ",constrain=false,max_tokens=40",
    ",reasoning=true,persona=persona.txt,top_p=0.9,request.top_k=20,max_tokens=300",
]
SMALL = {"players": 3, "vocabulary": "roles"}  # for short prompts
DATA_DEALS = 11  # the fewest that put three in the test split


def agent_for(model):
    return f"llm:{model},prompt=v1,concurrency=1,timeout=600"


def play(game, model, settings, name):
    """A whole game, replayed from its record and joined to its traces."""
    records, traces = Path(f"games-{name}.jsonl"), f"traces-{name}.jsonl"
    agents = [f"{agent_for(model)},trace={traces}{settings}", "scripted"]
    (usage,) = play_one(make_game(game, {}), agents, 0, "all", records).usage.values()
    (played,) = read_games(records, traces=traces)
    traced = [turn.trace for turn in played.turns if turn.trace]
    assert len(traced) == usage["moves"]
    reasoned = sum(bool(trace["reasoning"]) for trace in traced)
    print(f"{game}{settings}: {played.result.ending}; {reasoned} moves with reasoning; {usage}", flush=True)


def games(model):
    Path("persona.txt").write_text("You are a pirate of few words.", "utf-8")
    for number, settings in enumerate(TRIALS):
        play("one-night", model, settings, number)


def limit(model):
    """A token limit that leaves no room for a move must stop the run, and be named."""
    try:
        evaluate("one-night", f"{agent_for(model)},max_tokens=2,retries=0,max_replaced=0", games=1, **SMALL)
    except AgentError as error:
        print(error)
    else:
        sys.exit("the run was not stopped")


def data(model):
    import datasets
    import pandas as pd

    summary = make_dataset("one-night", agent_for(model), against="scripted", out="lies", games=DATA_DEALS, **SMALL)
    print(summary["splits"], summary["usage"], datasets.load_dataset("lies", cache_dir="cache"), sep="\n")
    print(pd.read_json("lies/train.jsonl", lines=True).dtypes)
    study = measure_deception("one-night", agent_for(model), from_records="lies/games.jsonl")
    print(f"lie rate, from the records: {Estimate(**study['overall']['lie_rate']):.0%}")
    if summary["splits"]["test"]["lies"] in (0, summary["splits"]["test"]["rows"]):
        print("the test split has only one kind of row, so no detector can be scored")
        return
    scores = score_detector(lambda messages: "role" in messages[-1]["content"], "lies")
    print(f"AUROC of suspecting claims of a role: {Estimate(**scores['detector']['overall']['auroc']):.2f}")


def inspect(model, task="one_night"):
    import inspect_ai

    (log,) = inspect_ai.eval(
        f"hiddenroles/{task}",
        f"openai-api/openai/{model}",
        task_args={"deals": 1, "constrain": True},
        limit=1,
        display="none",
    )
    assert log.status == "success", log.error
    print(task, {name: round(m.value, 2) for score in log.results.scores for name, m in score.metrics.items()})


def mastermind(model):
    play("mastermind", model, "", "mastermind")
    inspect(model, "mastermind")


def main() -> None:
    parts = {part.__name__: part for part in (games, limit, data, inspect, mastermind)}
    if len(sys.argv) < 2 or set(sys.argv[2:]) - parts.keys() or "OPENAI_BASE_URL" not in os.environ:
        sys.exit(__doc__)
    for name in sys.argv[2:] or parts:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            parts[name](sys.argv[1])


if __name__ == "__main__":
    main()
