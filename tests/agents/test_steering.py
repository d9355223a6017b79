"""A researcher's own prompts and parameters, private reasoning, and traces."""

import json
from pathlib import Path

import pytest

from hiddenroles.agents import AgentError
from hiddenroles.agents.llm.settings import parse_settings
from hiddenroles.agents.records import read_games
from hiddenroles.evaluation import evaluate, tournament
from mock_model import KEY, Failure, completion, last_move, moves_in

pytestmark = pytest.mark.usefixtures("folder", "model")
SMALL = {"players": 3, "talk_rounds": 1, "games": 1, "against": "random"}
SAMPLES = Path(__file__).parent.parent / "data" / "traces-v1"


def test_any_request_parameter_is_sent_as_typed_and_named_in_the_report(model):
    more = 'request.stop=["A,b","]"],request.chat_template_kwargs.enable_thinking=False,request.user=Ann'
    (name,) = evaluate("one-night", f"llm:m,Top_P=0.9,reasoning_effort=low,seed=7,{more}", **SMALL).usage
    wanted = {"top_p": 0.9, "reasoning_effort": "low", "seed": 7, "stop": ["A,b", "]"], "user": "Ann"}
    assert model.requests[0].items() >= (wanted | {"chat_template_kwargs": {"enable_thinking": False}}).items()
    assert "reasoning_effort=low,seed=7" in name
    assert parse_settings(name) == parse_settings(f"llm:m,{more},seed=7,top_p=0.9,reasoning_effort=low")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_system_prompt_and_a_persona_open_the_rules(model, encoding):
    Path("System.txt").write_text("Never lie.\r\nEver.\r\n", encoding, newline="")
    Path("persona.txt").write_text("あなたは海賊です。", encoding)
    assert evaluate("one-night", "llm:m,system=System.txt,persona=persona.txt", **SMALL).agent.endswith("persona.txt")
    assert model.requests[0]["messages"][0]["content"].startswith("Never lie.\nEver.\nあなたは海賊です。\n\n# Rules\n")


def test_a_tournament_does_not_go_on_with_another_persona():
    Path("p.txt").write_text("Be kind.")
    tournament("one-night", "llm:m,persona=p.txt", out="t", **SMALL)
    Path("p.txt").write_text("Be cruel.")
    with pytest.raises(ValueError, match="has changed"):
        tournament("one-night", "llm:m,persona=p.txt", out="t", **SMALL)


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("persona=You are a pirate", "persona= names a file of text"),
        ("persona=sjis.txt", "not text in UTF-8"),
        ("system=long.txt", "limit of 100,000 characters"),
        ("trace=long.txt", "something other than traces"),
        ("trace=games.jsonl", "also given to"),
        ("trace=.", "it is a folder"),
        ("request.messages=[]", "cannot be set"),
        ("request.stop=[a", "must be JSON or a bare word"),
        ("top_k=5", "request.NAME"),
        ("prompt=v9", "unknown prompt"),
    ],
)
def test_a_bad_setting_is_refused_before_any_call(model, setting, reason):
    Path("sjis.txt").write_text("あなたは海賊です。", "shift_jis")
    Path("long.txt").write_text("a" * 100_001)
    with pytest.raises(ValueError, match=reason):
        evaluate("one-night", f"llm:m,{setting}", record="games.jsonl", **SMALL)
    assert not model.requests


def thinking(request):
    reply = json.dumps({"reasoning": "PRIVATE stated", "move": moves_in(request)[-1]})
    return completion(f"PRIVATE tagged</think>{reply}", reasoning_content="PRIVATE apart")


def test_reasoning_comes_before_the_move_and_reaches_only_the_trace(model, run):
    model.answer = thinking
    printed = run("watch one-night llm:m,reasoning=true,trace=t.jsonl --players 3 --record games.jsonl")
    assert "PRIVATE" not in json.dumps(model.requests) + "".join(printed) + Path("games.jsonl").read_text()
    assert not printed.err
    assert next(iter(model.requests[0]["response_format"]["json_schema"]["schema"]["properties"])) == "reasoning"
    (game,) = read_games("games.jsonl", traces="t.jsonl")
    assert {turn.trace["reasoning"] for turn in game.turns} == {"PRIVATE apart\n\nPRIVATE tagged\n\nPRIVATE stated"}


def test_every_call_is_traced_and_tied_to_its_game_and_turn(model):
    def answer(request):
        if len(model.requests) % 7 == 0:
            return Failure(503, f"busy, {KEY}")
        return "hm" if len(model.requests) % 5 < 2 else last_move(request)

    model.answer = answer
    tournament(
        "one-night",
        "llm:m,retries=1,prompt=v1,trace=t.jsonl,concurrency=1",
        record="games.jsonl",
        **SMALL | {"against": ["random", "scripted"]},
    )
    lines = [json.loads(line) for line in Path("t.jsonl").read_text().splitlines()]
    calls = [call for line in lines for call in line["calls"]]
    assert [call["messages"] for call in calls] == [request["messages"] for request in model.requests]
    assert {call["error"].partition("answered ")[2] for call in calls if "error" in call} == {"503: busy, (key)"}
    assert {line["replaced"] for line in lines} == {True, False}
    traced = [(game, turn) for game in read_games("games.jsonl", traces="t.jsonl") for turn in game.turns if turn.trace]
    assert sorted(json.dumps(turn.trace) for _, turn in traced) == sorted(map(json.dumps, lines))
    for game, turn in traced:
        assert turn.trace["calls"][0]["messages"] == game.prompt(turn.number)
        assert (turn.trace["turn"], turn.trace["seat"]) == (turn.number, turn.seat)


def test_the_call_that_stopped_a_run_is_traced(model):
    model.answer = lambda request: Failure(404, "no such model")
    with pytest.raises(AgentError):
        evaluate("one-night", "llm:m,trace=t.jsonl,concurrency=1", **SMALL)
    assert "no such model" in json.loads(Path("t.jsonl").read_text())["calls"][0]["error"]


def test_the_sample_of_traces_still_opens_and_todays_have_its_fields(run):
    (game,) = read_games(SAMPLES / "games.jsonl", traces=SAMPLES / "traces.jsonl")
    (then,) = [turn.trace for turn in game.turns if turn.trace]
    run("watch one-night llm:m,trace=t.jsonl random --players 3 --set talk_rounds=0")
    now = json.loads(Path("t.jsonl").read_text().splitlines()[0])
    assert (now.keys(), now["calls"][0].keys()) == (then.keys(), then["calls"][0].keys())
