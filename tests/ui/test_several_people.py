"""Tables with several people: what each link may see and do, and what the record keeps."""

import json
import socket
import time
from types import SimpleNamespace

import numpy as np
import pytest

from browsing import app_for, host_of
from hiddenroles.agents.records.replaying import read_records
from hiddenroles.envs.catalog import make_game
from hiddenroles.ui.table import disguise
from hiddenroles.ui.table.hosting.network import Site
from hiddenroles.ui.table.hosting.open_table import OpenTable
from hiddenroles.ui.table.parts import table_parts
from hiddenroles.ui.table.server import make_app
from hiddenroles.ui.table.session import Session
from mastermind_staging import NO_SEARCH_DECK
from seated_people import Guest, play_on, seat_guests, stage
from variants import each_known_game, each_known_variant

pytestmark = pytest.mark.usefixtures("folder")
SHORT = {"one-night": {"talk_rounds": 1}, "mastermind": {"max_rounds": 2}}


def at_random(seed=0):
    generator = np.random.default_rng(seed)
    return lambda guest: str(generator.choice(guest.moves))


@each_known_game
def test_each_link_is_sent_its_own_seats_view_and_nothing_else(game, folder):
    app = app_for(game, seed=918273645, record="games.jsonl")
    _, guests = seat_guests(app, game, 3, options=SHORT[game])
    play_on(guests, at_random(), seconds=0)
    (record,) = read_records(folder / "games.jsonl", print)
    tables = record.replayed()
    assert record.seed != 918273645  # which would give away the next game
    for number, guest in enumerate(guests):
        seat = guest.about["you"]
        assert record.agents[record.game.agents.index(seat)] == f"person: Guest {number}"
        board = table_parts(record.game).board(record.game, seat)
        for event in tables.view(0, seat):
            board.see(event)
        assert guest.frames == json.loads(json.dumps(board.frames))
        secrets = [str(record.seed), app.lobby.host_key, *(other.token for other in guests if other is not guest)]
        assert not any(secret in json.dumps(guest.positions) for secret in secrets)
    seats = {guest.about["you"] for guest in guests}
    assert list(record.people.seconds) == [at for at, move in enumerate(record.moves) if move.agent in seats]


@each_known_variant
def test_a_person_who_is_asked_early_knows_all_that_they_would_at_their_turn(game, options):
    """Sealed turns are put to everyone at once, which must not cost anybody a move or a piece of news."""
    game = make_game(game, options | ({"max_rounds": 2, "talk_rounds": 1} if game == "mastermind" else {}))
    session, generator, early = Session(game, [], 0, 0, None), np.random.default_rng(0), 0
    turns, when_asked = session._turns, {}
    play = turns.play

    def checked(move, speech=""):
        person = next(person for person in session.people if person.seat == turns.seat)
        moves, lines = when_asked[person.seat].pop(0)
        assert moves == turns.turn.moves
        told = [event for event in turns.view(0, person.agent)[lines:] if event.get("agent") != person.agent]
        assert {event["kind"] for event in told} <= {"acted", "phase"}
        play(move, speech)

    turns.play = checked
    session.advance()
    while not session.over:
        asked = [person for person in session.people if person.asked]
        person = asked[generator.integers(len(asked))]
        when_asked.setdefault(person.seat, []).append((person.moves, len(person.view)))
        early += person.seat != turns.seat
        session.play(person, str(generator.choice(person.moves)))
        session.advance()
    assert early


# Deals that player_0 cannot tell apart, in which different people have secret choices.
LOOK_ALIKES = {
    "one-night": [
        ["villager", "seer", "werewolf", "thief", "werewolf", "villager", "villager"],
        ["villager", "villager", "villager", "werewolf", "werewolf", "seer", "thief"],
    ],
    "mastermind": [
        {"mastermind": 1, "hands": [["suspect"], ["hammer"], ["quick_search"], ["brick"], ["mercy"]]},
        {"mastermind": 3, "hands": [["suspect"], ["confiscate"], ["pistol"], ["pot_lid"], ["check_body"]]},
    ],
}
PLAIN = {
    "one-night": {"talk_rounds": 1},
    "mastermind": {"max_rounds": 2, "obstacle_chance": 1, "search_deck": NO_SEARCH_DECK, "cards": {"bluff": 0}},
}


def sent_for_look_alikes(game, monkeypatch):
    """All that player_0 and the host are sent before the end, when five people play as blandly as they can."""
    found = []
    for deal in LOOK_ALIKES[game]:
        stage(monkeypatch, deal)
        app, overviews = app_for(game), []
        table, guests = seat_guests(app, game, 5, options=PLAIN[game], seat=0)

        def bland(guest, app=app, table=table, guests=guests, overviews=overviews):
            guests[0].poll()
            overviews.append([link["waited_for"] for link in host_of(app).post(f"{table}/watch").json["links"]])
            return next((move for move in ("pass", "act search") if move in guest.moves), min(guest.moves))

        play_on(guests[::-1], bland)
        found.append(([position for position in guests[0].positions if not position["over"]], overviews))
    return found


@each_known_game
def test_who_has_a_secret_choice_changes_nothing_that_a_seat_or_the_host_is_sent(game, monkeypatch):
    one, other = sent_for_look_alikes(game, monkeypatch)
    assert one == other
    assert any(position["waiting_for"] for position in one[0])


def test_a_table_that_waits_only_for_those_with_a_choice_is_caught(monkeypatch):
    def telltale(table):
        return [person.agent for person in table.session.people if len(person.moves) > 1]

    monkeypatch.setattr(OpenTable, "_waited_for", telltale)
    one, other = sent_for_look_alikes("one-night", monkeypatch)
    assert one[0] != other[0]
    assert one[1] != other[1]


def test_nobody_is_told_whom_the_night_waits_for():
    app = app_for("one-night")
    table, guests = seat_guests(app, "one-night", 3)
    assert all(guest.poll()["question"] for guest in guests)
    for guest in guests[1:]:
        guest.move()
    assert [guest.poll()["waiting_for"] for guest in guests] == [[]] * 3
    assert not any(link["waited_for"] for link in host_of(app).post(f"{table}/watch").json["links"])


def test_a_guest_can_do_nothing_of_the_hosts():
    app = app_for("one-night")
    table, (guest, _) = seat_guests(app, "one-night", 2)
    refused = set()
    for rule in app.url_map.iter_rules():
        path = rule.rule.replace("<token>", guest.token).replace("/tables/<int:number>", table)
        (method,) = rule.methods - {"HEAD", "OPTIONS"}
        for key in ("", guest.token) if rule.endpoint.startswith("host.") else ():
            headers = {"Authorization": f"Bearer {key}"}
            assert guest.client.open(path, method=method, headers=headers, json={}).status_code == 403, rule
            refused.add(rule.endpoint)
    assert len(refused) == 10
    assert not guest.reload()["hosting"]
    assert app.lobby.host_key not in guest.client.get("/").text
    assert len(guest.token) == 22  # 128 bits


def test_playing_alone_on_loopback_needs_no_key_until_somebody_is_invited():
    app, table = app_for("one-night"), {"game": "one-night"}
    client = app.test_client()
    elsewhere = make_app(app.lobby, {}, Site("table.example")).test_client()
    assert elsewhere.post("/games", json=table).status_code == 403
    alone = client.post("/games", json=table).json
    assert "key" not in alone
    assert client.get("/tables").json["tables"] == []
    assert client.get(f"/tables/{alone['table']}").status_code == 403
    assert client.delete(f"/games/{alone['id']}").status_code == 200
    assert client.post("/games", json=table | {"people": 2}).json["key"] == app.lobby.host_key
    assert client.post("/games", json=table).status_code == 403


def test_a_server_for_the_whole_network_puts_its_home_address_in_links(monkeypatch):
    cards = {"lo": "127.0.0.1", "containers": "172.17.0.1", "down": "192.168.9.9", "wifi": "10.0.0.7"}
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in cards.items()}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: addresses)
    monkeypatch.setattr("psutil.net_if_stats", lambda: {name: SimpleNamespace(isup=name != "down") for name in cards})
    site = Site.at("0.0.0.0")
    assert (site.address(8000), site.is_local) == ("http://10.0.0.7:8000/", False)
    assert [site.answers_to(host) for host in ("10.0.0.7:8000", "elsewhere.example:8000")] == [True, False]


def test_the_game_begins_when_all_are_seated_under_names_that_differ():
    _, (first, second) = seat_guests(app_for("one-night"), "one-night", 2, join=False)
    first.post("join", name="Kim")
    assert (first.poll()["stage"], first.frames, first.moves) == ("gathering", [], [])
    assert "has that name" in second.post("join", 409, name="ＫＩＭ")["error"]
    second.post("join", name="")
    assert first.poll()["stage"] == "playing"


def test_a_moves_time_is_the_pages_but_never_more_than_the_server_waited(folder, monkeypatch):
    now, options = [time.time()], {"players": 3, "talk_rounds": 1, "deck": ["villager"] * 4}
    monkeypatch.setattr("hiddenroles.ui.table.session.time.time", lambda: now[0])
    _, guests = seat_guests(app_for("one-night", record="games.jsonl"), "one-night", 2, options=options)
    times = iter([{"seconds": 2.5}, {"seconds": 1000}, {}, {"seconds": 0}])
    for _ in range(20):
        for guest in guests:
            if guest.poll()["question"]:
                now[0] += 7
                guest.move(**next(times) if len(guest.moves) > 1 else {})
    (record,) = read_records(folder / "games.jsonl", print)
    assert sorted(record.people.seconds.values()) == [0, 2.5, 7, 7]


@each_known_game
def test_an_abandoned_seat_goes_to_a_bot_and_the_record_says_so(game, folder, run):
    app = app_for(game, record="games.jsonl")
    table, (stayer, leaver) = seat_guests(app, game, 2, options=SHORT[game])
    host, seat = host_of(app), leaver.about["you"]
    random = [bot["name"] for bot in host.get(table).json["roster"]].index("random")
    play_on([stayer, leaver], at_random(), moves=6)
    handing = {"link": 1, "opponent": random}
    assert host.post(f"{table}/hand-over", json=handing).json["links"][1]["stand_in"] == "random"
    assert host.post(f"{table}/hand-over", json=handing).status_code == 409
    assert (leaver.poll()["stand_in"], leaver.moves) == (True, [])
    leaver.post("move", 409, turn=leaver.position["turn"], move="pass", seen=0)
    play_on([stayer], at_random())
    (record,) = read_records(folder / "games.jsonl", print)
    people, own = record.people, [at for at, move in enumerate(record.moves) if move.agent == seat]
    assert people.stand_ins == {seat: "random"}
    assert people.stand_in_moves
    assert [at for at in own if at in people.seconds] + list(people.stand_in_moves) == own
    assert f"{seat} was handed to random, which made {len(people.stand_in_moves)} of" in run("replay games.jsonl").out


def test_a_game_that_everyone_has_left_ends_while_the_host_watches(folder):
    app = app_for("one-night", record="games.jsonl")
    table, _ = seat_guests(app, "one-night", 2, join=False)
    for link in range(2):
        host_of(app).post(f"{table}/hand-over", json={"link": link, "opponent": 0})
    assert "finished" in (host_of(app).post(f"{table}/watch").json["stage"] for _ in range(20))
    assert len(next(read_records(folder / "games.jsonl", print)).people.stand_ins) == 2


def test_hidden_bots_stay_hidden_until_everyone_has_guessed(folder, monkeypatch):
    monkeypatch.setattr(disguise, "_LONGEST", 0)
    app = app_for("one-night", record="games.jsonl")
    table, guests = seat_guests(app, "one-night", 3, hide_bots=True)
    first, second, third = guests
    play_on(guests)
    assert first.poll()["stage"] == "guessing"
    first.post("guess", 400, bots=[first.about["you"]])
    first.post("guess", bots=[second.about["you"]])
    first.post("guess", 409, bots=[])
    second.post("guess", bots=[])
    assert first.poll()["stage"] == "guessed"
    assert [first.client.get(f"{first.path}/{part}").status_code for part in ("review", "record", "replay")] == [
        409
    ] * 3
    for guest in guests:
        assert not any(position["waiting_for"] for position in guest.positions)
        assert all(position["seats"] == [{"agent": None}] * 5 for position in guest.positions)
    assert not (folder / "games.jsonl").exists()

    host_of(app).post(f"{table}/hand-over", json={"link": 2, "opponent": 0})  # the third has gone home
    names = [seat.get("real_name") for seat in first.poll()["seats"] if seat["agent"] == "person"]
    assert sorted(names) == ["Guest 0", "Guest 1", "Guest 2"]
    people = next(read_records(folder / "games.jsonl", print)).people
    assert (people.bots_hidden, people.stand_ins) == (True, {})
    assert people.guesses == {first.about["you"]: [second.about["you"]], second.about["you"]: []}
    assert third.poll()["stage"] == "finished"


def test_a_hidden_bot_takes_about_as_long_as_the_people_do(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(disguise.time, "monotonic", lambda: now[0])
    pauses = disguise.Pauses()
    pauses.note("talk", 10)
    pauses.begin(1)
    for now[0], thinking in ((5.9, True), (14.1, False)):
        assert [pauses.is_thinking(seat, "talk") for seat in range(9)] == [thinking] * 9


def test_playing_again_leads_each_link_on_to_its_own_new_one():
    app = app_for("one-night")
    table, guests = seat_guests(app, "one-night", 2, options={"players": 3, "talk_rounds": 0})
    play_on(guests)
    dealt = [host_of(app).post(f"{table}/again").json for _ in range(2)]
    assert dealt[0] == dealt[1]
    for number, guest in enumerate(guests):
        following = Guest(app, guest.poll()["next"]).about
        assert (following["name"], following["guide"]["options"]["players"]) == (f"Guest {number}", 3)
