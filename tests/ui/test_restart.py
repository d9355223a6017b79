"""Open tables outlast their server."""

import json
import os
import re
import shutil
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from browsing import app_for, host_of
from hiddenroles.agents.records.replaying import read_records
from hiddenroles.ui.table import disguise, lobby
from seated_people import Guest, play_on, seat_guests
from variants import each_known_game

pytestmark = pytest.mark.usefixtures("folder")
STATE = Path("state")
SAMPLES = Path(__file__).parent.parent / "data" / "tables-v1"
SHORT = {"one-night": {"talk_rounds": 1}, "mastermind": {"players": 4, "max_rounds": 1}}


def without_times(path):
    record = json.loads(Path(path).read_text("utf-8"))
    return record | {"moves": [move | {"seconds": "seconds" in move} for move in record["moves"]]}


@each_known_game
@pytest.mark.parametrize("people", [1, 3])
def test_a_restart_after_every_move_changes_nothing(game, people):
    for record, state in (("straight.jsonl", None), ("restarted.jsonl", STATE)):
        generator, app = np.random.default_rng(0), app_for(game, record=record, state=state)
        _, guests = seat_guests(app, game, people, options=SHORT[game])
        while not all(guest.poll()["over"] for guest in guests):
            for index in generator.permutation(people):  # so that some answers are saved before their turn
                guest = guests[index]
                while not (
                    guest.poll()["question"] or guest.position["over"] or any(g.poll()["question"] for g in guests)
                ):
                    pass
                if guest.poll()["question"]:
                    move = str(generator.choice(guest.moves))
                    guest.move(move, speech="そうです" * move.startswith("say "))
                    if state:
                        app = app_for(game, seed=1, record=record, state=state, warn=pytest.fail)
                        for each in guests:
                            each.client = app.test_client()
        assert all(guest.frames == Guest(app, guest.token).frames for guest in guests)
    assert without_times("restarted.jsonl") == without_times("straight.jsonl")


def test_32_tables_go_on_after_a_restart_and_one_more_is_refused():
    options = {"players": 3, "talk_rounds": 0}
    app = app_for("one-night", state=STATE)
    tables = [seat_guests(app, "one-night", 2, options=options)[1] for _ in range(lobby.MAX_OPEN_GAMES)]
    for guests in tables:
        play_on(guests, moves=1)
    app = app_for("one-night", state=STATE, record="games.jsonl", warn=pytest.fail)
    assert host_of(app).post("/games", json={"game": "one-night"}).status_code == 429
    for guests in tables:
        play_on([Guest(app, guest.token) for guest in guests])
    assert len({record.seed for record in read_records(Path("games.jsonl"), print)}) == 32


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-9], "table-1.json is not opened"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "format version 2"),
        (lambda text: text.replace('"scripted"', '"planted:bot"'), "name that agent in the command"),
        (lambda text: re.sub(r'"taken": \d+', '"taken": 999', text), "not legal"),
        (lambda text: re.sub(r'"token": "[\w-]+"', '"token": ""', text), "a link that we did not make"),
        (lambda text: text.replace('"links"', '"lynx"'), "damaged"),
    ],
)
def test_a_damaged_table_is_named_and_left_alone_while_the_others_open(damage, cause):
    Path("planted.py").write_text("open('ran', 'w').close()")
    app, file, warnings = app_for("one-night", state=STATE), STATE / "table-1.json", []
    for _ in range(2):
        play_on(seat_guests(app, "one-night", 2)[1], moves=2)
    file.write_text(damaged := damage(file.read_text()))
    app = app_for("one-night", state=STATE, warn=warnings.append)
    assert [cause in warning for warning in warnings] == [True]
    assert seat_guests(app, "one-night", 2)[0] == "/tables/3"
    assert [table["table"] for table in app.lobby.overviews()] == [2, 3]
    assert (file.read_text(), Path("ran").exists()) == (damaged, False)


def test_the_files_are_private_and_only_a_finished_table_expires():
    app = app_for("one-night", state=STATE)
    play_on(seat_guests(app, "one-night", 1)[1])
    seat_guests(app, "one-night", 1)
    for file in STATE.iterdir():
        assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600
        os.utime(file, (0, 0))
    app_for("one-night", state=STATE)
    assert sorted(file.name for file in STATE.iterdir()) == ["server.json", "table-2.json"]


def test_a_folder_that_cannot_be_written_is_told_once_and_play_goes_on():
    warnings = []
    app = app_for("one-night", state=STATE, warn=warnings.append)
    STATE.write_text("")
    play_on(seat_guests(app, "one-night", 2)[1])
    assert ["will not survive a restart" in warning for warning in warnings] == [True]


def test_the_samples_open_whole(monkeypatch, run):
    """A table in mid-game, with hidden bots and a seat handed over; and the record that it ended in."""
    monkeypatch.setattr(disguise, "_LONGEST", 0)
    shutil.copytree(SAMPLES, STATE)
    app = app_for("one-night", state=STATE, record="games.jsonl", warn=pytest.fail)
    assert app.lobby.host_key == json.loads((SAMPLES / "server.json").read_text())["host_key"]
    guests = [Guest(app, link["token"]) for link in app.lobby.overview(1)["links"][:2]]
    play_on(guests)
    for guest in guests:
        guest.post("guess", bots=[])
    assert without_times("games.jsonl") == without_times(SAMPLES / "games.jsonl")
    (record,) = read_records(SAMPLES / "games.jsonl", print)
    assert record.people.bots_hidden
    assert (len(record.people.guesses), list(record.people.stand_ins.values())) == (2, ["scripted"])
    assert "was handed to scripted" in run("replay state/games.jsonl").out


@contextmanager
def command(*flags):
    """Yields the two links that it prints, and kills it with no warning."""
    line = [sys.executable, "-m", "hiddenroles.cli", "play", "one-night", "random", "--people", "2", "--no-browser"]
    with subprocess.Popen([*line, *flags], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield [process.stdout.readline().strip() for _ in range(2)]
        finally:
            process.kill()
        assert process.stdout.read() == ""


def test_the_command_prints_a_link_a_line_and_the_same_ones_after_a_kill():
    with command("--seed", "1") as links:
        assert all(re.fullmatch(r"http://127\.0\.0\.1:\d+/#[\w-]{22}", link) for link in links)
    with command() as again:
        assert again == links
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(links[0].replace("#", "games/")) as sent:
            assert (sent.headers["Server"], json.load(sent)["stage"]) == ("hiddenroles", "joining")


def test_another_seed_or_other_settings_deal_a_new_table():
    table = {"game": "one-night", "people": 2}

    def opened(seed, any_seed, **more):
        found, resumed = app_for("one-night", seed=seed, state=STATE).lobby.deal_or_resume(
            table | more, any_seed=any_seed
        )
        return found["table"], resumed

    assert [opened(1, False), opened(1, False), opened(2, True)] == [(1, False), (1, True), (1, True)]
    assert [opened(2, False), opened(2, True, hide_bots=True)] == [(2, False), (3, False)]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--people 6", "people must be"),
        ("--people 0", "people must be"),
        ("--people 4 random random", "2 agents were given for the 1 seats"),
        ("--people 2 --terminal", "a terminal seats one person"),
        ("--host 127.0.0.1:8000", "with no port"),
    ],
)
def test_a_bad_flag_is_one_message_and_leaves_nothing(flags, cause, run, folder):
    assert cause in run(f"play one-night --no-browser {flags}", status=2).err
    assert not list(folder.iterdir())
