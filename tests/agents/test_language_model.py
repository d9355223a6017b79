"""`llm:MODEL` against a mock server on the loopback interface."""

import itertools
import json
import threading
from pathlib import Path

import pytest

from hiddenroles.agents import AgentError, load
from hiddenroles.agents.llm import client
from hiddenroles.agents.records.replaying import read_records
from hiddenroles.cli import main
from hiddenroles.envs import one_night_v0
from hiddenroles.evaluation import evaluate, playtest
from hiddenroles.training import train, train_many
from mock_model import KEY, Failure, MockModel, last_move, moves_in
from variants import each_game

pytestmark = pytest.mark.usefixtures("folder", "model")
FILE = Path("games.jsonl")


def decide(agent="llm:mock"):
    """One decision: the first statement of a three-player game."""
    env = one_night_v0.env(players=3)
    env.reset(options={"deal": ["villager", "werewolf", "werewolf", "seer", "thief"]})
    while len(env.legal_moves()) == 1:
        env.step(0)
    player = load(agent, env)()
    return player.choose(env.view("player_0"), list(env.legal_moves())), player.client.usage


def in_turn(*answers):
    """These answers, and then legal ones."""
    given = iter(answers)
    return lambda request: next(given, None) or last_move(request)


def records():
    return list(read_records(FILE, pytest.fail))


@each_game
@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_whole_game_costs_one_call_for_each_real_decision(model, game, language, capsys):
    assert main(["watch", game, f"llm:mock,language={language}", "--record", str(FILE)]) == 0
    (record,) = records()
    record.replayed()
    assert len(model.requests) == len(record.moves)
    assert all(len(moves_in(request)) > 1 for request in model.requests)
    assert ("# ルール" in model.requests[0]["messages"][0]["content"]) == (language == "ja")
    assert '"Trust me."' in model.requests[-1]["messages"][1]["content"]
    assert f"{100 * len(record.moves):,} prompt and {7 * len(record.moves):,} completion" in capsys.readouterr().out


def test_settings_reach_the_server(model):
    decide("llm:Org/Model:8b,temperature=0.5,max_tokens=50")
    (request,) = model.requests
    assert (request["model"], request["temperature"], request["max_tokens"]) == ("Org/Model:8b", 0.5, 50)
    allowed = request["response_format"]["json_schema"]["schema"]["properties"]["move"]["enum"]
    assert sorted(allowed) == sorted(moves_in(request))
    assert model.keys == {f"Bearer {KEY}"}


def test_two_models_can_have_servers_of_their_own(model, monkeypatch):
    other = MockModel()
    monkeypatch.setenv("LOCAL_BASE_URL", other.url)
    monkeypatch.setenv("LOCAL_API_KEY", "none")
    evaluate("one-night", "llm:a", against="llm:b,server=local", games=1, players=3)
    other.stop()
    assert ({r["model"] for r in model.requests}, {r["model"] for r in other.requests}) == ({"a"}, {"b"})
    assert other.keys == {"Bearer none"}


@pytest.mark.parametrize(
    ("agent", "reason"),
    [
        ("llm:", "give a model's name"),
        ("llm:m,temprature=1", "did you mean 'temperature'"),
        ("llm:m,concurrency=0", "concurrency"),
        ("llm:m,timeout=nan", "timeout must be a number"),
        ("llm:m,language=fr", "unknown language"),
    ],
)
def test_bad_settings_are_refused_before_any_call(model, agent, reason):
    with pytest.raises(ValueError, match=reason):
        decide(agent)
    assert not model.requests


def test_a_server_that_refuses_schemas_is_asked_without_them_from_then_on(model):
    model.answer = lambda request: Failure(400) if "response_format" in request else last_move(request)
    usage = evaluate("one-night", "llm:mock,concurrency=1", games=1).usage["llm:mock"]
    assert (usage["failed_calls"], usage["constrained_calls"], usage["replaced"]) == (1, 0, 0)


def test_the_other_name_for_the_token_limit_is_used_when_asked_for(model):
    model.answer = in_turn(Failure(400, "Use 'max_completion_tokens' instead."))
    assert decide("llm:mock,max_tokens=9")[1].constrained_calls == 1
    assert model.requests[1]["max_completion_tokens"] == 9


def test_rate_limits_and_outages_are_retried_with_back_off(model):
    model.answer = in_turn(Failure(429), Failure(500), Failure(503), Failure(429, retry_after="30"))
    _, usage = decide()
    assert (usage.calls, usage.failed_calls, usage.moves, usage.asked_again) == (5, 4, 1, 0)
    assert model.waits[0] <= 1 < model.waits[1] <= 2 < model.waits[2] <= 4
    assert model.waits[3] == 30


def test_a_time_out_is_retried(model):
    retried = threading.Event()

    def answer(request):
        retried.wait(30) if len(model.requests) == 1 else retried.set()
        return last_move(request)

    model.answer = answer
    move, usage = decide("llm:mock,timeout=1")
    assert move == "say peace"
    assert usage.failed_calls >= 1


@pytest.mark.parametrize(
    ("answer", "reason", "calls"),
    [
        (Failure(401, f"bad key {KEY[:12]}"), r"refused the key in OPENAI_API_KEY \(401\)$", 1),
        (Failure(404, "no such model"), "answered 404.*no such model", 1),
        (Failure(429, "pay up", "insufficient_quota"), "pay up", 1),
        (Failure(400, "too long"), "too long", 2),
        (Failure(500), "tried 8 times", client.TRIES),
        (b"<html>a login page", "did not send a chat completion", 1),
        (b'{"choices": []}', "did not send a chat completion", 1),
    ],
)
def test_a_lasting_fault_stops_the_run_and_plays_no_move(model, answer, reason, calls):
    model.answer = lambda request: answer
    with pytest.raises(AgentError, match=f"^the agent llm:mock cannot go on: .*{reason}"):
        evaluate("one-night", "llm:mock,concurrency=1", games=1)
    assert len(model.requests) == calls


@pytest.mark.parametrize("answer", ["long " * 2**18, Failure(400, "long " * 2**18)], ids=["reply", "error"])
def test_the_client_still_reads_every_body_through_our_limit(model, monkeypatch, answer):
    """If this fails on a new release of openai or its HTTP library, see `ModelClient._limit`."""
    monkeypatch.setattr(client, "MAX_RESPONSE_BYTES", 2**20)
    model.answer, env = lambda request: answer, one_night_v0.env()
    env.reset(seed=0)
    with pytest.raises(ValueError, match="sent more than the limit of 1 MB"):
        load("llm:m", env)().choose(env.view("player_0"), ["pass", "say peace"])


def test_a_bad_answer_is_asked_again_with_the_reason(model):
    model.answer = in_turn("I would never say role werewolf", '{"move": "vote player_1"}')
    move, usage = decide()
    assert (move, usage.moves, usage.asked_again, usage.replaced) == ("say peace", 1, 2, 0)
    said = [message["content"] for message in model.requests[-1]["messages"][2:]]
    assert said[0] == "I would never say role werewolf"
    assert "nothing else" in said[1]
    assert "'vote player_1' is not one of your legal moves" in said[3]


def mute_as_seer(request):
    return "Hmm." if "is dealt the Seer" in request["messages"][1]["content"] else last_move(request)


def test_replaced_moves_are_counted_marked_and_scored_apart(model, capsys):
    model.answer = mute_as_seer
    assert main(f"evaluate one-night llm:mock,retries=0 --games 6 --record {FILE} --json r.json".split()) == 0
    report, games = json.loads(Path("r.json").read_text()), records()
    marked = [game for game in games if any(move.replaced for move in game.moves)]
    assert report["replaced_games"] == len(marked) == report["by_role"]["seer"]["games"] > 0
    assert report["usage"]["llm:mock,retries=0"]["replaced"] == sum(m.replaced for g in marked for m in g.moves)
    rest = [
        game.result["rewards"][f"player_{game.agents.index('llm:mock,retries=0')}"] > 0
        for game in games
        if game not in marked and len(set(game.agents)) > 1
    ]
    assert report["without_replaced"]["win_rate"]["mean"] == pytest.approx(sum(rest) / len(rest))
    assert f"{len(marked)} game(s) had a replaced move. Without them: win rate" in capsys.readouterr().out
    assert main(["replay", str(FILE)]) == 0


def test_watch_and_playtest_own_up_to_replaced_moves(model, capsys):
    model.answer = mute_as_seer
    results = playtest(
        "one-night", "llm:mock", games=6, sweep={"talk_rounds": [0, 1]}, talk_rounds=0, players=3, out="p.html"
    )
    assert results["replaced_games"] == round(6 * results["cards"]["seer"]["drawn"]["mean"])
    assert f"main: {6 - results['replaced_games']} of 6" in Path("p.html").read_text("utf-8")
    assert results["usage"]["llm:mock"]["calls"] == len(model.requests)
    model.answer = lambda request: ""
    assert main(["watch", "one-night", "llm:mock", "random", "--set", "talk_rounds=0"]) == 0
    assert "1 moves, 1 of them replaced at random" in capsys.readouterr().out


def test_games_run_concurrently_up_to_the_limit_with_the_same_result(model):
    together, busy, peaks = threading.Barrier(3), [], []

    def answer(request):
        busy.append(None)
        peaks.append(len(busy))
        if len(peaks) <= 3:
            together.wait(30)
        busy.pop()
        return last_move(request)

    model.answer = answer
    assert evaluate("one-night", "llm:m,concurrency=3", games=2) == evaluate(
        "one-night", "llm:m,concurrency=1", games=2
    )
    assert max(peaks) == 3


def test_the_cap_is_never_passed_and_finished_deals_are_kept(model, capsys):
    assert main(f"evaluate one-night llm:mock,max_calls=60,concurrency=2 --record {FILE} --json r.json".split()) == 2
    assert len(model.requests) == 60
    assert "cap of 60 calls" in capsys.readouterr().err
    assert json.loads(Path("r.json").read_text())["games"] in (2, 3)
    assert sum("llm:mock" in game.agents for game in records()) >= 15


def test_a_missing_key_is_named(model, monkeypatch, capsys):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert main(["evaluate", "one-night", "llm:mock"]) == 2
    assert "set OPENAI_API_KEY" in capsys.readouterr().err
    assert not model.requests


def test_an_unreachable_server_is_named_at_once(model, capsys):
    model.stop()
    assert main(["watch", "one-night", "llm:mock"]) == 2
    assert f"{model.url.split('/')[2]} cannot be reached" in capsys.readouterr().err
    assert len(model.waits) == 1


def test_a_key_that_the_server_echoes_reaches_no_output(model, capsys, folder):
    calls = itertools.count()

    def answer(request):
        speech = json.dumps({"move": moves_in(request)[-1], "speech": f"it is {KEY}"})
        return speech if next(calls) < 20 else Failure(404, f"not for {KEY}")

    model.answer = answer
    assert main(f"evaluate one-night llm:mock,concurrency=1 --record {FILE} --json r.json".split()) == 2
    written = "".join([*capsys.readouterr(), *(path.read_text("utf-8") for path in folder.iterdir())])
    assert KEY not in written
    assert "it is (key)" in written
    assert "not for (key)" in written


def test_a_model_is_not_sent_to_ray(model):
    with pytest.raises(ValueError, match="leave out --ray"):
        evaluate("one-night", "llm:mock", ray=True)
    with pytest.raises(ValueError, match="leave out --ray"):
        train_many("one-night", against="llm:mock", sweep={"seed": [0, 1]}, ray=True)


def test_one_cap_covers_a_whole_training_run(model):
    with pytest.raises(AgentError, match="cap of 40 calls"):
        train("one-night", against="llm:mock,max_calls=40", steps=1, games=1, players=3, talk_rounds=0)
    assert len(model.requests) == 40
