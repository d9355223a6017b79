"""What real servers do, each played by the mock. The bodies have the shapes that their documents and users report."""

import gc
import json
import socket
import sys
import threading
from pathlib import Path

import pytest

from hiddenroles.agents import AgentError, load
from hiddenroles.agents.llm.truncation import TruncationWatch
from hiddenroles.envs import one_night_v0
from hiddenroles.evaluation import evaluate, playtest, tournament
from mock_model import KEY, Failure, MockModel, Raw, completion, last_move

pytestmark = pytest.mark.usefixtures("folder", "model")
MOVE = '{"move": "say peace"}'
SMALL = {"players": 3, "talk_rounds": 1, "against": "random"}
NOW = {"Date": "Wed, 21 Oct 2026 07:28:00 GMT"}  # 1792567680


def player_for(model, *answers, agent="llm:mock"):
    """A function that makes one decision. The server gives `answers`, and then legal ones."""
    given, env = iter(answers), one_night_v0.env()
    model.answer = lambda request: next(given, MOVE)
    env.reset(seed=0)
    player = load(agent, env)()

    def decide():
        return player.choose(env.view("player_0"), ["pass", "say peace"])

    decide.usage = player.client.usage
    return decide


def error(message, status=400, **more):
    return Raw({"error": {"message": message, **more}}, status)


@pytest.mark.parametrize(
    "answer",
    [
        f"Who lies?\n</think>\n\n{MOVE}",
        f"<think>pass</think>pass, or not</think>{MOVE}",
        f"[THINK]pass[/THINK]```json\n{MOVE}\n```",
        f"<thought>pass</thought>{MOVE}",
        f"<|channel|>analysis<|message|>pass<|end|><|start|>assistant<|channel|>final<|message|>{MOVE}<|return|>",
        f"{MOVE}<|im_end|>",
        '{"move": "say peace", "speech": "</think>pass"}',
        '<think>hm</think>{"move": "say peace", "speech": "</think>pass"}',
        completion(
            [{"type": "thinking", "thinking": [{"type": "text", "text": "pass"}]}, {"type": "text", "text": MOVE}]
        ),
        completion([{"type": "reasoning", "text": "pass"}, {"type": "text", "text": MOVE[:5]}, MOVE[5:]]),
        completion(MOVE, reasoning_content="pass"),
        completion(MOVE, "length"),
        Raw({"choices": [{"message": {"content": MOVE}}], "usage": None, "error": None}),
    ],
)
def test_the_move_is_found_after_any_thoughts(model, answer):
    assert player_for(model, answer)() == "say peace"
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    "answer",
    [
        completion(None, reasoning_content="pass"),
        completion([{"type": "thinking", "thinking": "pass"}]),
        completion('{"move": "say peace", "speech": "</think>pass', "length"),
        completion(None, refusal="I cannot help with that."),
        Raw({"choices": [{"finish_reason": "content_filter"}]}),
    ],
)
def test_thoughts_and_refusals_are_never_played(model, answer):
    decide = player_for(model, answer)
    assert (decide(), decide.usage.asked_again) == ("say peace", 1)


def test_a_token_limit_is_named_early_and_opens_the_report(model, run):
    model.answer = lambda request: completion(None, "length", reasoning="Let me think")
    printed = run("evaluate one-night llm:m,retries=0,concurrency=1 --players 3 --games 2 --json r.json")
    assert "So far 6 of its 6 moves were replaced at random: 6 replies reached the token limit" in printed.err
    assert printed.err.count("So far") == 1
    assert printed.out.startswith("Warning: these figures mostly measure random play, not llm:m,retries=0")
    assert "max_tokens" in json.loads(Path("r.json").read_text())["notices"][0]


def test_every_report_opens_with_mostly_replaced_moves(model, run):
    model.answer, small = lambda request: "hm", "--players 3 --set talk_rounds=1 --set vocabulary=roles"
    for command, more in [("watch", ""), ("deception", "--games 2"), ("tournament", "random --games 1 --out t")]:
        assert run(f"{command} one-night llm:m,retries=0 {more} {small}").out.startswith("Warning: these figures")
    assert "mostly measure random play" in Path("t/report.html").read_text("utf-8").partition("<h2>")[0]
    calls = len(model.requests)
    resumed = run(f"tournament one-night llm:m,retries=0 random --games 1 --out t {small}").out
    assert ("Warning: these figures" in resumed, len(model.requests)) == (True, calls)
    assert "unreadable" in playtest("one-night", "llm:m,retries=0", games=1, players=3, talk_rounds=0)["notices"][0]


@pytest.mark.parametrize(("most", "calls"), [(0, 1), (0.5, 6)])
def test_a_setting_stops_a_run_of_replaced_moves(model, most, calls):
    model.answer = lambda request: completion("", "length")
    with pytest.raises(AgentError, match=f"passed max_replaced={most}, .* token limit"):
        evaluate("one-night", f"llm:m,retries=0,concurrency=1,max_replaced={most}", games=9, **SMALL)
    assert len(model.requests) == calls


@pytest.mark.parametrize(
    "answer",
    [
        error("slow down", 200, code=429),
        error("slow down", 200, code="503"),
        error("no", 200, type="rate_limit_error"),
        Raw([{"error": {"code": 429, "status": "RESOURCE_EXHAUSTED"}}]),
        Raw({"choices": [{"message": {"content": "pass"}, "finish_reason": "error", "error": {"code": 502}}]}),
        completion("pass", "insufficient_system_resource"),
        Raw("\n\n  \n"),
        error("capacity_exceeded", 498),
        Raw({"error": {"message": "too much is in flight"}}, 402, {"Retry-After": "1"}),
    ],
)
def test_a_passing_error_is_retried_under_any_status(model, answer):
    decide = player_for(model, answer)
    assert (decide(), decide.usage.failed_calls, decide.usage.asked_again, len(model.waits)) == ("say peace", 1, 0, 1)
    assert "response_format" in model.requests[1]


@pytest.mark.parametrize(
    "answers",
    [
        [error("Failed to generate JSON.", code="json_validate_failed", failed_generation="my role is system")],
        [error("The generation failed")],
        [error("The model produced output that does not match the expected peg-native format", 500)],
        [MOVE, error("Something went wrong")],
    ],
)
def test_one_failed_generation_costs_one_request_its_schema(model, answers):
    decide = player_for(model, *answers)
    assert [decide() for _ in range(3)] == ["say peace"] * 3
    assert ["response_format" in request for request in model.requests].count(False) == 1
    assert "response_format" in model.requests[-1]


def test_a_first_refusal_that_gives_no_cause_does_not_cost_the_whole_run_its_schema(model, monkeypatch):
    monkeypatch.setattr("hiddenroles.agents.llm.client._SCHEMA_PAUSE", 0)
    decide = player_for(model, error("Something went wrong"))
    assert [decide() for _ in range(5)] == ["say peace"] * 5
    assert ["response_format" in request for request in model.requests] == [True, False, False, False, True, True]


@pytest.mark.parametrize(
    "answer",
    [
        error("filtered", code="content_filter"),
        error("Your input was flagged", 403),
        error("Failed to parse input at pos 0: <|channel|>", 500),
    ],
)
def test_a_filtered_or_garbled_reply_is_a_bad_answer_and_not_the_end_of_the_run(model, answer):
    decide = player_for(model, answer, agent="llm:m,constrain=false")
    assert (decide(), decide.usage.withheld_replies, decide.usage.asked_again) == ("say peace", 1, 1)


@pytest.mark.parametrize(
    "answer",
    [
        Raw([{"error": {"code": 404, "message": "no such model"}}], 404),
        Raw({"error": "no such model"}, 404),
        Raw({"error": "no such model"}),
        Raw({"object": "error", "message": "no such model"}, 404),
        Raw({"detail": [{"loc": ["body"], "msg": "no such model"}]}, 404),
        Raw({"errors": [{"message": "no such model"}]}, 404),
        Raw("no such model", 404),
        error("Provider returned error", 404, metadata={"raw": '{"error": {"message": "no such model"}}'}),
        error("this region has no such model", 403),
    ],
)
def test_the_servers_reason_is_shown_in_any_shape(model, answer):
    with pytest.raises(ValueError, match=r"answered 40\d: [^{]*no such model$"):
        player_for(model, answer, answer)()


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        ({}, {"Retry-After": "90"}),
        ({}, {"Retry-After": "Wed, 21 Oct 2026 07:29:30 GMT"}),
        ({}, {"Retry-After": "Wed Oct 21 07:29:30 2026"}),
        ({}, {"retry-after-ms": "90000"}),
        ({}, {"RateLimit-Reset": "90"}),
        ({}, {"X-RateLimit-Reset": "1792567770"}),
        (
            {},
            {
                "x-ratelimit-reset-tokens": "1m30s",
                "x-ratelimit-reset-requests": "9h",
                "x-ratelimit-remaining-requests": "7",
            },
        ),
        ([{"error": {"details": [{"retryDelay": "90s"}]}}], {}),
        ({"error": {"message": "Please try again in 1m30s."}}, {}),
        ({"error": {"message": "Please retry after 90 seconds."}}, {}),
        ({"error": {"metadata": {"headers": {"X-RateLimit-Reset": "1792567770000"}}}}, {}),
    ],
)
def test_a_long_wait_is_kept_in_any_form_and_announced(model, caplog, body, headers):
    assert player_for(model, Raw(body, 429, NOW | headers))() == "say peace"
    assert model.waits == [90]
    assert "waiting 90 seconds, as asked," in caplog.text


def test_a_wait_past_the_limit_stops_the_run(model):
    with pytest.raises(ValueError, match="a wait of 86,400 seconds, which is over max_wait=3600"):
        player_for(model, Failure(429, retry_after="86400"))()
    player_for(model, Failure(429, retry_after="86400"), agent="llm:m,max_wait=90000")()
    assert model.waits == [86_400]


@pytest.mark.parametrize(
    "refusal",
    [
        error("System role not supported"),
        error("Unsupported value: 'messages[0].role' does not support 'system' with this model."),
        Raw([{"error": {"message": "Developer instruction is not enabled for this model"}}], 400),
        Raw({"error": "Conversation roles must alternate user/assistant/user/assistant/..."}, 424),
        error("Only user, assistant and tool roles are supported, got system", 500),
    ],
)
def test_a_server_with_no_system_role_gets_the_rules_from_the_user(model, refusal):
    decide = player_for(model, refusal)
    assert [decide(), decide()] == ["say peace"] * 2
    first, *later = model.requests
    merged = [{"role": "user", "content": "\n\n".join(message["content"] for message in first["messages"])}]
    assert [(request["messages"], "response_format" in request) for request in later] == [(merged, True)] * 2


def test_an_error_that_quotes_the_request_does_not_cost_the_system_role(model):
    player_for(model, error("bad response_format in {'messages': [{'role': 'system', 'content': ''}]}"))()
    assert [request["messages"][0]["role"] for request in model.requests] == ["system"] * 2


def test_the_system_role_can_be_left_out_from_the_start(model):
    player_for(model, agent="llm:m,system_role=false")()
    assert [message["role"] for message in model.requests[0]["messages"]] == ["user"]


@pytest.mark.parametrize(("context", "warned"), [(1024, True), (1500, True), (10**6, False)])
def test_prompts_that_are_cut_silently_are_noticed(model, caplog, context, warned):
    def answer(request):
        tokens = len("".join(message["content"] for message in request["messages"])) // 3
        return completion(last_move(request), prompt_tokens=min(context, tokens))

    model.answer = answer
    report = evaluate("mastermind", "llm:m", against="random", games=1, players=4, max_rounds=2)
    assert (f"cut prompts to {context:,} tokens" in caplog.text) == warned
    assert ["did not see the whole game" in notice for notice in report.notices] == [True] * warned


def test_one_count_shows_a_cut_only_if_it_is_a_contexts_size_and_too_low():
    counts = {2050: True, 4096: True, 4500: False, 8192: False}  # a server may keep only half of its context
    assert {tokens: TruncationWatch().was_cut("word " * 6000, tokens) for tokens in counts} == counts


@pytest.mark.parametrize("spelling", ["Authorization", "authorization"])
def test_what_is_meant_for_openai_reaches_no_other_server(model, monkeypatch, spelling):
    other = MockModel()
    variables = {"OPENAI_ORG_ID": "org-secret", "OPENAI_PROJECT_ID": "project-secret", "LOCAL_API_KEY": "none"}
    variables["OPENAI_CUSTOM_HEADERS"] = f"X-Gateway: secret\n{spelling}: Bearer secret\nuser-agent: secret"
    for name, value in (variables | {"LOCAL_BASE_URL": other.url}).items():
        monkeypatch.setenv(name, value)
    tournament("one-night", ["llm:a", "llm:b,server=local"], games=1, players=3, talk_rounds=0)
    other.stop()
    sent = "".join(map(str, other.headers))
    assert ("secret" in sent, KEY in sent, other.keys) == (False, False, {"Bearer none"})
    assert model.headers[0]["OpenAI-Organization"] == "org-secret"


@pytest.fixture
def no_proxies(model, monkeypatch):
    for name in ("all_proxy", "http_proxy", "https_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.mark.usefixtures("no_proxies")
@pytest.mark.parametrize(("scheme", "cure"), [("socks5", "pip install socksio"), ("socks", "must start with http://")])
def test_a_proxy_that_cannot_be_used_gets_one_line(model, monkeypatch, run, scheme, cure):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:password@{model.url.split('/')[2]}")
    printed = run("watch one-night llm:m", status=2).err
    assert (cure in printed, "password" in printed, printed.count("\n")) == (True, False, 1)


@pytest.mark.usefixtures("no_proxies")
@pytest.mark.filterwarnings("ignore::ResourceWarning")  # the HTTP library leaves a failed handshake's socket open
def test_a_socks_proxy_that_answers_nonsense_is_named(monkeypatch, run):
    pytest.importorskip("socksio")
    with socket.create_server(("127.0.0.1", 0)) as proxy:

        def serve():
            for _ in range(2):
                with proxy.accept()[0] as connection:
                    connection.recv(100)
                    connection.sendall(b"nonsense")

        threading.Thread(target=serve, daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.getsockname()[1]}")
        assert "Requests go through a proxy" in run("watch one-night llm:m", status=2).err
    gc.collect()
