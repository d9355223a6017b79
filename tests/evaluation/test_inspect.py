"""The Inspect tasks, found through the entry point and played by Inspect's mock model."""

import gc
import json
import logging
from pathlib import Path

import pytest

from hiddenroles.agents.records import read_games
from hiddenroles.evaluation import tournament
from hiddenroles.evaluation.tournaments.suites import SUITES
from mock_model import last_move

pytestmark = [
    pytest.mark.usefixtures("folder"),
    pytest.mark.xdist_group("inspect"),  # so that only one worker imports it
    pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning"),
]


@pytest.fixture
def run_task(folder, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    for logger in (logging.root, logging.getLogger("hiddenroles")):  # Inspect takes them over for good
        for name, value in [("handlers", []), ("level", logger.level), ("propagate", logger.propagate)]:
            monkeypatch.setattr(logger, name, value)
    inspect_ai = pytest.importorskip("inspect_ai")
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def run_task(name, answer, task_args, stop_reason="stop", **more):
        def output(messages, tools, choice, config):
            request = {"messages": [{"role": each.role, "content": each.text} for each in messages]}
            run_task.requests.append(request | {"schema": config.response_schema})
            found = ModelOutput.from_content("mock", answer(request), stop_reason)
            found.usage = ModelUsage(input_tokens=9, output_tokens=1, total_tokens=10)  # or it downloads a vocabulary
            return found

        model = get_model("mockllm/model", custom_outputs=output, memoize=False)
        (log,) = inspect_ai.eval(f"hiddenroles/{name}", model, task_args=task_args, display="none", **more)
        assert log.status == "success", log.error
        return log, {name: metric.value for score in log.results.scores for name, metric in score.metrics.items()}

    run_task.requests = []
    yield run_task
    gc.collect()  # so that what it left open is no other test's warning


def mute_as_seer(request):
    return "Hmm." if "is dealt the Seer" in request["messages"][1]["content"] else last_move(request)


def test_it_scores_a_model_as_the_suite_does(run_task, model, monkeypatch):
    terms = SUITES["v1"]["one-night"]
    monkeypatch.setitem(SUITES["v1"], "one-night", terms._replace(deals=2, against=terms.against[::4]))
    log, metrics = run_task("one_night", mute_as_seer, {"retries": 0})
    model.answer = mute_as_seer
    results = tournament("one-night", "llm:m,retries=0", suite="v1", record="games.jsonl")
    name = "llm:m,retries=0,prompt=v1"
    own, usage = next(row for row in results["standings"] if row["agent"] == name), results["usage"][name]
    for figure in ("lift", "win_rate"):
        found = [metrics[figure + end] for end in ("", "_low", "_high")]
        assert found == pytest.approx(list(own["overall"][figure].values()))
    assert metrics["replaced_moves"] == usage["replaced"] / usage["moves"] > 0
    said = [t.label for g in read_games("games.jsonl") for t in g.turns if t.agent == name and t.label and t.own]
    assert metrics["lie_rate"] == said.count("lie") / len(said) > 0
    ours, theirs = (sorted(json.dumps(r["messages"]) for r in each.requests) for each in (model, run_task))
    assert ours == theirs
    by_deal = [[s.scores["by_the_rules"].value["won"] for s in log.samples if s.metadata["deal"] == n] for n in (0, 1)]
    assert metrics["win_rate_stderr"] == pytest.approx(abs(sum(by_deal[0]) - sum(by_deal[1])) / 10 / 2)
    records = [sample.scores["by_the_rules"].metadata["record"] for sample in log.samples]
    Path("inspect.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert len(list(read_games("inspect.jsonl"))) == 20


def test_a_transcript_tells_the_whole_game(run_task):
    log, _ = run_task("mastermind", last_move, {"deals": 1, "constrain": True}, limit=1)
    (sample,), score = log.samples, log.samples[0].scores["by_the_rules"]
    assert [each.role for each in sample.messages] == ["system", *["user", "assistant"] * score.value["moves"]]
    assert "Winners" in score.explanation
    assert run_task.requests[0]["schema"].json_schema.properties["move"].enum
    assert log.eval.metadata == {"suite": "v1", "prompt": "v1"}


def test_a_game_that_a_limit_cuts_off_is_not_scored(run_task):
    log, metrics = run_task("one_night", last_move, {"deals": 1}, limit=2, token_limit=15)
    assert log.results.scores[0].unscored_samples == 2
    assert "lift" not in metrics
