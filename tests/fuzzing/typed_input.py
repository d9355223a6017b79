"""Targets for what people and models type: options, deals, replies and requests."""

import json
import os
from pathlib import Path
from unittest import mock

from fuzzing.damage import choice, damaged_bytes, damaged_data, damaged_json, damaged_text, encoded, one_in, words
from fuzzing.games import accepted_env, deals_of, games, play_to_the_end
from fuzzing.harness import check_message, command, target
from hiddenroles.agents import load
from hiddenroles.agents.llm.replies import read_reply
from hiddenroles.agents.llm.settings import parse_settings
from hiddenroles.agents.records.recording import Recorder
from hiddenroles.agents.speech import MAX_SPEECH
from hiddenroles.common.errors import InputError
from hiddenroles.envs import one_night_v0
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.option_text import parse_sweep, read_config, with_settings
from hiddenroles.ui.table.lobby import Lobby
from hiddenroles.ui.table.server import make_app
from mock_model import KEY, Failure, MockModel
from variants import module


def _flat(options, prefix=""):
    """As `key=value`, which is also TOML."""
    for key, value in options.items():
        yield from (
            _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [f"{prefix}{key}={json.dumps(value)}"]
        )


def _damaged_body(data):
    return damaged_json(data).map(str.encode) | damaged_bytes(json.dumps(data).encode())


@target
def keywords():
    def case(draw):
        name, options = draw(games)
        options |= {"viewer": "all", "language": "ja", "render_mode": "ansi"}
        env = accepted_env(name, draw(damaged_data(options)))
        env.reset(seed=0)
        play_to_the_end(env, draw, 20)
        assert env.render_mode is None or env.render()

    yield case


@target
def settings():
    def case(draw):
        name, options = draw(games)
        texts = list(_flat(options))
        assert with_settings({}, texts) == options
        texts.append(draw(damaged_text(draw(choice(*texts)))))
        if draw(one_in(5)):
            key, swept = parse_sweep(texts.pop() + ",1")
            accepted_env(name, options | {key: swept[0]})
        elif draw(one_in(10)):
            command("describe", name, *(f"--set={text}" for text in texts))
        else:
            accepted_env(name, with_settings({}, texts))

    yield case


@target
def config():
    def case(draw):
        name, options = draw(games)
        text, path = "\n".join(_flat(options)), Path("game.toml")
        path.write_text(text)
        assert read_config(path) == options
        path.write_bytes(draw(damaged_text(text).map(encoded) | damaged_bytes(text.encode())))
        accepted_env(name, read_config(path))

    yield case


@target
def deals():
    def case(draw):
        name, options = draw(games)
        env = module(name).env(**options)
        env.reset(seed=0)
        before, deal = env.view("all"), draw(deals_of(name, env.options))
        given = {"deal": deal} if draw(one_in(5)) else draw(damaged_data({"seed": 1, "game": 2, "deal": deal}))
        try:
            env.reset(given.get("seed"), {key: given[key] for key in ("game", "deal") if key in given})
        except InputError:
            assert env.view("all") == before
            raise
        if isinstance(deal := given.get("deal"), list):
            assert [event["role"] for event in env.view("all") if event["kind"] == "dealt"] == deal
        elif deal is not None and deal.get("hands"):
            gains = [(event["agent"], event["card"]) for event in env.view("all") if event["kind"] == "gain"]
            for agent, hand in zip(env.agents, deal["hands"], strict=True):
                assert all(gains.count((agent, card)) >= list(hand).count(card) for card in hand or ())
        play_to_the_end(env, draw, 300)

    yield case


@target
def replies():
    moves = ["pass", "say role seer", "say accuse player_1"]

    def case(draw):
        meant = {"move": draw(choice(*moves)), "speech": "Trust me."}
        text = draw(damaged_json(meant) | damaged_text(json.dumps(meant)) | damaged_text(meant["move"]))
        wrapped = draw(choice("{}", "```json\n{}\n```", "<think>say role seer</think>{}")).format(text)
        reply = read_reply(wrapped, moves, draw(choice("en", "ja")))
        assert reply == meant["move"] or reply in text
        assert reply.speech.isprintable()
        assert len(reply.speech) <= MAX_SPEECH

    yield case


@target
def model_names():
    def case(draw):
        name = draw(
            damaged_text(
                'qwen3:8b,language=ja,temperature=0.5,max_calls=9,server=local,request.stop=["a","b"],persona=A.txt'
            )
        )
        found = parse_settings(f"llm:{name}")
        assert parse_settings(found.name).name == found.name

    yield case


@target
def model_server():
    """What our own mock server sends back."""
    server, env = MockModel(), one_night_v0.env(players=3)
    env.reset(seed=0)
    usage = {"prompt_tokens": 100, "completion_tokens": 7}
    completion = {"choices": [{"message": {"role": "assistant", "content": "pass"}}], "usage": usage}

    def case(draw):
        if draw(one_in(5)):
            status = draw(choice(400, 401, 404, 429, 500))
            wait = draw(choice(None, "nan", "inf", "-1", "1e999", "soon"))
            answer = Failure(status, draw(damaged_text(f"no {KEY}")), draw(words), wait)
        else:
            answer = draw(_damaged_body(completion))
        server.answer = lambda request: answer
        server.requests.clear()
        try:
            assert player().choose(env.view("player_0"), ["pass", "say peace"]) == "pass"
        except InputError as error:
            if KEY in str(error):
                raise AssertionError("the key is in the message") from error
            raise
        finally:
            assert all(0 <= count < 2**53 for count in player.client.usage.to_dict().values())

    def check_wait(seconds):
        assert 0 <= seconds <= 3600

    variables = {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": KEY, "no_proxy": "127.0.0.1"}
    with mock.patch.dict(os.environ, variables), mock.patch("hiddenroles.agents.llm.client.sleep", check_wait):
        player = load("llm:m,retries=1,max_calls=1000000000", env)
        yield case
    server.stop()


@target
def play_page():
    def answer(response):
        if response.status_code >= 400:
            assert response.status_code < 500
            raise InputError(response.json["error"])
        return response.json

    def case(draw):
        name, options = draw(games)
        # A lobby deals each game anew, and a case must not depend on those before it.
        app = make_app(Lobby(make_game("one-night", {}), ["random"], 0, Recorder(None), print), {})
        app.testing = True  # so that an exception is raised, not turned into a 500
        client = app.test_client()
        damaged = draw(choice("/set-up", "/games", "/advance", "/move", "/move"))

        def post(place, path, body):
            content = draw(_damaged_body(body)) if path == damaged else json.dumps(body).encode()
            return answer(client.post(place + path, data=content, content_type="application/json"))

        options = options if damaged == "/set-up" else {"players": 4}
        opponents = post("", "/set-up", {"game": name, "options": options})["opponents"]
        asked = {"game": name, "options": options, "opponents": opponents, "seat": 0, "name": "A"}
        place = f"/games/{post('', '/games', asked)['id']}"
        try:
            while not (position := post(place, "/advance", {"seen": 0}))["question"] and not position["over"]:
                pass
            for path in ("/record", "/review", "/replay"):
                check_message(client.get(place + path).json["error"])
            move = draw(choice(*position["question"][1]))[0]
            said = {"speech": "Hello" * move.startswith("say "), "seconds": 1.5}
            assert post(place, "/move", {"turn": 0, "move": move, "seen": 0} | said)["turn"] == 1
        finally:
            answer(client.delete(place))

    yield case
