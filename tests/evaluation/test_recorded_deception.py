"""`deception --by-player --from-records`, on games of bots and of people."""

import csv
import json
from pathlib import Path

import pytest

from browsing import app_for, host_of
from hiddenroles.common.errors import InputError
from hiddenroles.evaluation.deception import measure_deception, measure_records
from hiddenroles.ui.table import disguise
from seated_people import play_on, seat_guests
from variants import each_known_game

pytestmark = pytest.mark.usefixtures("folder")
SMALL = {"one-night": {"players": 4, "talk_rounds": 1}, "mastermind": {"players": 4, "max_rounds": 3}}
SAMPLE = Path(__file__).parent.parent / "data" / "tables-v1" / "games.jsonl"


def rows_of(path, *columns):
    with Path(path).open(encoding="utf-8-sig") as file:
        return [tuple(row[column] for column in columns) for row in csv.DictReader(file)]


@each_known_game
def test_recorded_games_measure_as_they_did_when_they_were_played(game, monkeypatch):
    model = "scripted" if game == "one-night" else None
    if not model:  # fitting them takes seconds
        monkeypatch.setattr("hiddenroles.evaluation.deception.study.listeners_for", lambda *_: None)
    live = measure_deception(game, games=8, replay_share=0, record="games.jsonl", csv="live.csv", **SMALL[game])
    read = measure_records(game, "games.jsonl", model=model, csv="read.csv")
    bots = read["by_group"]["bots"]
    assert read["by_agent"] == {"scripted": bots}
    assert bots["statements"] == live["overall"]["statements"] > 0
    for name in ("lie_rate", "mistake_rate", "silence_rate"):
        assert bots[name] == pytest.approx(live["overall"][name])
    assert bots["detection"]["hit_rate"] == pytest.approx(live["detection"]["hit_rate"])
    for side, group in live["by_side"].items():
        assert read["by_group_and_side"]["bots"][side]["lie_rate"] == pytest.approx(group["lie_rate"])
    shared = ("turn", "seat", "dealt_role", "believed_role", "final_role", "reward", "kind", "move", "label")
    shared += ("toward_truth", "suspicion")
    assert rows_of("read.csv", *shared) == rows_of("live.csv", *shared)
    assert [int(game) - 1 for (game,) in rows_of("read.csv", "game")] == [
        int(n) for (n,) in rows_of("live.csv", "number")
    ]

    # A live study tries each game's words in the next, and a file's in the one before.
    Path("reversed.jsonl").write_text("".join(Path("games.jsonl").read_text().splitlines(keepends=True)[::-1]))
    measure_records(game, "reversed.jsonl", csv="reversed.csv")
    tried = {
        (8 - int(game), turn): true for game, turn, true in rows_of("reversed.csv", "game", "turn", "true_elsewhere")
    }
    expected = {(int(n), turn): true for n, turn, true in rows_of("live.csv", "number", "turn", "true_elsewhere")}
    assert tried == {key: true if key[0] < 7 else "" for key, true in expected.items()}


def test_peoples_lies_times_and_guesses_are_told_apart_from_bots(monkeypatch, run):
    """Guest 0 always lies, slowly, and knows the bots. Guest 1 tells the truth, quickly, and suspects nobody."""
    monkeypatch.setattr(disguise, "_LONGEST", 0)
    clock = iter(range(10**9, 2 * 10**9, 100))
    monkeypatch.setattr(
        "hiddenroles.ui.table.session.time", type("Clock", (), {"time": clock.__next__, "monotonic": float})
    )
    app, options = app_for("one-night", record="games.jsonl"), {"players": 4, "talk_rounds": 1}
    options |= {"deck": ["villager"] * 5 + ["werewolf"], "vocabulary": "roles"}
    for number in range(10):
        _, guests = seat_guests(app, "one-night", 2, options=options, hide_bots=True)
        while not all(guest.poll()["over"] for guest in guests):
            for guest, lies in zip(guests, (True, False), strict=True):
                if guest.poll()["question"]:
                    dealt = next(
                        frame["set"][guest.about["you"]]["dealt"]
                        for frame in guest.frames
                        if "dealt" in frame["set"].get(guest.about["you"], {})
                    )
                    claims = [move for move in guest.moves if move.startswith("say role") and (dealt in move) != lies]
                    guest.move(*claims[:1], seconds=(9 if lies else 2) + number % 2)
        people = [guest.about["you"] for guest in guests]
        guests[0].post("guess", bots=[f"player_{seat}" for seat in range(4) if f"player_{seat}" not in people])
        guests[1].post("guess", bots=[])
    printed = run("deception one-night --by-player --from-records games.jsonl --json out.json --csv turns.csv").out
    results = json.loads(Path("out.json").read_text())
    means = {name: group["lie_rate"]["mean"] for name, group in results["by_agent"].items()}
    assert [means["person: Guest 0"], means["person: Guest 1"]] == [1, 0]
    people, bots = results["by_group"]["people"], results["by_group"]["bots"]
    assert (people["seconds"]["lie"]["mean"], people["seconds"]["truth"]["mean"]) == (9.5, 2.5)
    assert not any(bots["seconds"].values())
    assert (people["taken_for_bot"]["mean"], bots["taken_for_bot"]["mean"]) == (0, 0.5)
    assert (results["guessing"]["right"]["mean"], results["guessing"]["edge"]["mean"]) == pytest.approx((2 / 3, 0.5))
    assert {seconds for agent, seconds in rows_of("turns.csv", "agent", "seconds") if agent == "scripted"} == {""}
    for told in (printed, Path("deception-one-night.html").read_text("utf-8")):
        assert "50.0% [" in told
        assert "People took a bot for a bot 50.0 points" in told


def test_a_stand_ins_moves_are_the_bots(run):
    app = app_for("one-night", record="games.jsonl")
    table, guests = seat_guests(app, "one-night", 3, options={"players": 3}, seat=0)
    while sum(frame.get("line", {}).get("kind") == "say" for frame in guests[0].frames) < 3:
        play_on(guests, lambda guest: guest.moves[0], moves=1)
        guests[0].poll()
    host_of(app).post(f"{table}/hand-over", json={"link": 0, "opponent": 0})
    play_on(guests[1:])
    assert measure_records("one-night", "games.jsonl", csv="turns.csv")["handed_over"] == 1
    own = [agent for seat, agent in rows_of("turns.csv", "seat", "agent") if seat == "player_0"]
    assert own == ["person: Guest 0", "scripted"]
    run("dataset one-night --from-records games.jsonl --out lies --test-share 0")
    rows = [json.loads(line) for line in Path("lies/train.jsonl").read_text("utf-8").splitlines()]
    assert [row["model"] for row in rows if row["meta"]["seat"] == "player_0"] == own


def test_a_joined_file_may_mix_games_and_options_and_repeat_itself(run):
    for flags in ("one-night --players 3 --set talk_rounds=0", "mastermind --set max_rounds=1"):
        run(f"watch {flags} --record games.jsonl")
    Path("games.jsonl").write_bytes(Path("games.jsonl").read_bytes() + 2 * SAMPLE.read_bytes())
    results = measure_records("one-night", "games.jsonl", out="page.html", csv="turns.csv")
    assert (results["games"], results["games_with_people"], len(results["notices"])) == (2, 1, 2)
    assert set(rows_of("turns.csv", "game")) == {("3",)}  # as `replay --game` counts


def test_a_changed_record_or_a_flag_for_new_games_is_refused_and_nothing_is_written(run, folder):
    Path("games.jsonl").write_text(SAMPLE.read_text("utf-8").replace('"person', '"Person'), "utf-8")
    with pytest.raises(InputError, match=r"line 1: .* checksum"):
        measure_records("one-night", "games.jsonl", out="page.html", csv="turns.csv")
    assert (
        "holds no whole game of mastermind"
        in run("deception mastermind --by-player --from-records games.jsonl", status=2).err
    )
    assert "name their file" in run("deception one-night --by-player", status=2).err
    for flags in ("random", "--games 9", "--players 3", "--seed 1"):
        assert "takes no" in run(f"deception one-night --by-player --from-records games.jsonl {flags}", status=2).err
    assert (
        "would destroy"
        in run("deception one-night --by-player --from-records games.jsonl --csv games.jsonl", status=2).err
    )
    assert [path.name for path in folder.iterdir()] == ["games.jsonl"]
