import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from browsing import app_for, host_of, serving
from hiddenroles.cli import main
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.ui.table import lineup, lobby, session
from seated_people import stage
from variants import each_known_game

pytestmark = pytest.mark.usefixtures("folder")

AGENTS = """
class Meek:
    def choose(self, view, moves):
        return next((move for move in ("say vouch player_0", "pass", "act search") if move in moves), min(moves))

class Flaky(Meek):
    broken = True
    def choose(self, view, moves):
        if Flaky.broken:
            raise OSError("out of order")
        return super().choose(view, moves)
"""


@pytest.fixture(autouse=True)
def agents(folder):
    (folder / "table_agents.py").write_text(AGENTS)


class Visitor:
    """Plays as the page does, and keeps every response."""

    def __init__(self, app, game, **options):
        self.client, self.bodies, self.seen = host_of(app), [], 0
        dealt = self.client.post("/games", json={"game": game, "options": options, "seat": 0})
        self.path, self.table = f"/games/{dealt.json['id']}", f"/tables/{dealt.json['table']}"
        self.follow(self.client.get(self.path))

    def follow(self, response):
        while response.status_code == 200:
            self.position = response.json
            self.bodies.append(response.text)
            self.seen += len(self.position["frames"])
            if self.position["question"] or self.position["over"]:
                break
            response = self.client.post(f"{self.path}/advance", json={"seen": self.seen})
        self.last = response

    @property
    def request(self):
        """The last choice is to pass, where one may."""
        return {"turn": self.position["turn"], "move": self.position["question"][1][-1][0], "seen": self.seen}

    def move(self, **changes):
        self.follow(self.client.post(f"{self.path}/move", json=self.request | changes))

    def play_out(self):
        while not self.position["over"]:
            self.move()


# Deals that player_0 cannot tell apart. They differ in who has a choice to make in secret.
LOOK_ALIKES = {
    "one-night": [
        ["villager", "seer", "werewolf", "thief", "werewolf", "villager", "villager"],
        ["villager", "villager", "villager", "werewolf", "werewolf", "seer", "thief"],
    ],
    "mastermind": [
        {
            "mastermind": 1,
            "hands": [["suspect", "mercy"], ["hammer", "rope"], ["knife", "mercy"], ["brick", "suspect"]],
        },
        {
            "mastermind": 3,
            "hands": [["suspect", "mercy"], ["knife", "rope"], ["pistol", "mercy"], ["pot_lid", "suspect"]],
        },
    ],
}
NO_DRAWS = dict.fromkeys(["hint", "interference", "search", "weapon"], 0)
OPTIONS = {
    "one-night": {},
    "mastermind": {"players": 4, "max_rounds": 2, "obstacle_chance": 1, "search_deck": NO_DRAWS},
}


def responses_to_look_alikes(game, monkeypatch):
    found = []
    for deal in LOOK_ALIKES[game]:
        stage(monkeypatch, deal)
        visitor = Visitor(app_for(game, ["table_agents:Meek"], **OPTIONS[game]), game, **OPTIONS[game])
        visitor.play_out()
        found.append(visitor.bodies)
    return found


@each_known_game
@pytest.mark.parametrize("patience", [-1, 60], ids=["slow bots", "quick bots"])
def test_deals_that_look_alike_get_the_same_responses_until_the_end(game, patience, monkeypatch):
    monkeypatch.setattr(session, "_PATIENCE", patience)
    one, other = responses_to_look_alikes(game, monkeypatch)
    assert len(one) > 3
    assert one[:-1] == other[:-1]
    assert one[-1] != other[-1]


@each_known_game
def test_a_planted_leak_is_caught(game, monkeypatch):
    view = Tables.view
    monkeypatch.setattr(Tables, "view", lambda self, row, viewer: view(self, row, "all"))
    one, other = responses_to_look_alikes(game, monkeypatch)
    assert one[:-1] != other[:-1]


@each_known_game
def test_a_game_is_handed_over_only_at_its_end_and_recorded_once(game, folder):
    visitor = Visitor(app_for(game, record="games.jsonl"), game)
    for part in ("review", "record", "replay"):
        assert visitor.client.get(f"{visitor.path}/{part}").status_code == 409
    visitor.play_out()
    visitor.client.post(f"{visitor.path}/advance", json={"seen": 0})
    assert visitor.client.get(f"{visitor.path}/record").text == (folder / "games.jsonl").read_text()
    assert main(["replay", "games.jsonl", "--html", "game.html"]) == 0
    assert visitor.client.get(f"{visitor.path}/replay").text == (folder / "game.html").read_text("utf-8")


def test_the_same_move_sent_many_times_at_once_is_played_once():
    app = app_for("one-night")
    visitor = Visitor(app, "one-night")
    with ThreadPoolExecutor(8) as pool:
        sent = pool.map(lambda _: app.test_client().post(f"{visitor.path}/move", json=visitor.request), range(8))
        assert sorted(response.status_code for response in sent) == [200, *[409] * 7]
    assert visitor.client.get(visitor.path).json["turn"] == 1


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8000", "Origin": "http://127.0.0.1:8000"}, 200),
        ({"Host": "site.example"}, 403),
        ({"Host": "localhost.site.example:8000", "Origin": "http://localhost.site.example:8000"}, 403),
        ({"Origin": "http://site.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8001"}, 403),
    ],
)
def test_only_its_own_page_is_answered(headers, status):
    client = host_of(app_for("one-night"))
    assert client.get("/", headers=headers).status_code == status
    assert client.post("/set-up", json={"game": "one-night"}, headers=headers).status_code == status


def test_bad_requests_are_refused_with_the_cause_and_change_nothing(folder):
    (folder / "planted.py").write_text("open('ran', 'w').close()")
    visitor = Visitor(app_for("one-night"), "one-night")
    client, move, table = visitor.client, f"{visitor.path}/move", {"game": "one-night"}
    before = client.get(visitor.path).text
    for path, body, status, cause in [
        ("/games", [], 400, "JSON object"),
        ("/games", {"game": "chess"}, 400, "unknown game"),
        ("/games", table | {"options": {"players": 99}}, 400, "players must be"),
        ("/games", table | {"options": "config.toml"}, 400, "options must be"),
        ("/games", table | {"seed": 1}, 400, "unknown field 'seed'"),
        ("/games", table | {"people": 6}, 400, "people must be"),
        ("/games", table | {"people": 2, "opponents": [0] * 4}, 400, "list of 3"),
        ("/games", table | {"hide_bots": "yes"}, 400, "hide_bots must be"),
        ("/set-up", table | {"options": {"deck": ["elf"]}, "refit": True}, 400, "unknown role"),
        (f"{visitor.table}/hand-over", {"link": 1, "opponent": 0}, 400, "link must be"),
        (f"{visitor.table}/hand-over", {"link": 0, "opponent": "planted:bot"}, 400, "whole number"),
        (f"{visitor.table}/again", {}, 409, "not over"),
        (f"{visitor.path}/guess", {"bots": []}, 409, "no guess is wanted"),
        (move, visitor.request | {"speech": "Hello"}, 400, "go with a statement"),
        (move, visitor.request | {"seconds": -1}, 400, "seconds must be"),
        ("/games", table | {"seat": 5}, 400, "seat must be"),
        ("/games", table | {"name": "x" * 25}, 400, "up to 24"),
        ("/games", table | {"opponents": [0]}, 400, "list of 4"),
        ("/games", table | {"opponents": ["planted:bot"] * 4}, 400, "whole number"),
        ("/games", table | {"opponents": [-1] * 4}, 400, "whole number"),
        ("/games", table | {"name": "x" * 20_000}, 413, "16 KB"),
        (move, visitor.request | {"move": "vote player_0"}, 400, "not one of your legal moves"),
        (move, visitor.request | {"move": 3}, 400, "move must be text"),
        (move, visitor.request | {"speech": "x" * 301}, 400, "up to 300"),
        (move, visitor.request | {"seen": None}, 400, "seen must be"),
        (move, visitor.request | {"turn": 1}, 409, "turn 1"),
        ("/games/other/move", visitor.request, 404, "no such game"),
        ("/", {}, 405, "not allowed"),
    ]:
        response = client.post(path, json=body)
        assert (response.status_code, cause in response.json["error"]) == (status, True), response.json
    for text in ("{", "[" * 10_000, "9" * 10_000, b"\xff"):
        assert client.post(move, data=text, content_type="application/json").status_code == 400
    assert client.post(move, data=json.dumps(visitor.request), content_type="text/plain").status_code == 415
    assert client.get(visitor.path).text == before
    assert not (folder / "ran").exists()


def test_open_games_are_capped_and_none_in_play_is_dropped(monkeypatch):
    monkeypatch.setattr(lobby, "MAX_OPEN_GAMES", 2)
    app = app_for("one-night")
    first, second = Visitor(app, "one-night"), Visitor(app, "one-night")

    def deal():
        return first.client.post("/games", json={"game": "one-night"}).status_code

    assert deal() == 429
    second.play_out()
    assert (deal(), deal()) == (201, 429)
    assert [first.client.get(visitor.path).status_code for visitor in (first, second)] == [200, 404]
    first.client.delete(first.table)
    assert (deal(), deal()) == (201, 429)
    monkeypatch.setattr(lobby, "_ABANDONED", -1)
    assert deal() == 201


def test_an_opponents_failure_tells_the_page_nothing_and_can_be_retried(monkeypatch):
    stage(monkeypatch, LOOK_ALIKES["one-night"][0])
    warnings = []
    visitor = Visitor(app_for("one-night", ["table_agents:Flaky"], warn=warnings.append), "one-night")
    assert visitor.last.status_code == 502
    assert "out of order" in warnings[0]
    assert "out of order" not in visitor.last.text
    assert visitor.client.get(visitor.path).json["frames"] == []  # not even the hour in which it failed
    monkeypatch.setattr("table_agents.Flaky.broken", False)
    visitor.follow(visitor.client.get(visitor.path))
    visitor.play_out()


def test_the_opponents_are_trained_where_there_is_such_a_bot(monkeypatch):
    monkeypatch.setattr(lineup, "fits", lambda agent, game: agent != "trained" or game.players == 5)
    client = host_of(app_for("one-night", []))
    for players, agent in ((5, "trained"), (6, "scripted-wary")):
        offer = client.post("/set-up", json={"game": "one-night", "options": {"players": players}}).json
        assert [offer["roster"][pick]["name"] for pick in offer["opponents"]] == [agent] * (players - 1)


def test_the_server_is_on_loopback_and_a_busy_port_is_one_message(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["play", "one-night", "--no-browser", "--port", str(taken.getsockname()[1])]) == 2
    assert "choose another with --port" in capsys.readouterr().err
    with serving(app_for("one-night")) as address:
        assert address.startswith("http://127.0.0.1:")


def test_a_models_games_share_one_cap_and_its_replaced_moves_are_told(model):
    model.answer, options = lambda request: "Hmm.", {"players": 3, "talk_rounds": 0, "deck": ["villager"] * 4}
    app = app_for("one-night", ["llm:mock,retries=0,max_calls=3"], warn=lambda message: None, **options)
    first, second = (Visitor(app, "one-night", **options) for _ in range(2))
    first.move()
    assert first.client.get(f"{first.path}/review").json["replaced"] == 2
    second.move()
    assert (second.last.status_code, len(model.requests)) == (502, 3)
