import hashlib
import itertools
import json
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from hiddenroles.agents.records.replaying import read_records
from hiddenroles.agents.runner.matches import play_listed
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.strangers import held_out
from hiddenroles.cli import main
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.evaluation import Estimate, evaluate, tournament
from hiddenroles.evaluation.tournaments.suites import SUITES
from mock_model import last_move
from variants import each_game, each_known_game

pytestmark = pytest.mark.usefixtures("folder")
AGENTS = ["random", "scripted", "scripted-noisy"]
each_seating = pytest.mark.parametrize("seats", ["one", "team"])


def records(path="games.jsonl"):
    return list(read_records(Path(path), pytest.fail))


def row_of(results, agent):
    return next(row for row in results["standings"] if row["agent"] == agent)


@each_game
@each_seating
def test_cross_play_agrees_with_evaluate(game, seats):
    results = tournament(game, ["random", "scripted"], games=12, seed=3, seats=seats)
    for agent, host in itertools.permutations(["random", "scripted"]):
        cell, report = (
            results["cross_play"]["overall"][agent][host],
            evaluate(game, agent, against=host, games=12, seed=3, seats=seats),
        )
        assert (cell["lift"], cell["win_rate"]) == (vars(report.lift), vars(report.win_rate))


@each_seating
def test_every_agent_plays_every_seat_of_every_deal_equally_often(seats):
    results = tournament("one-night", AGENTS, games=4, seats=seats, record="games.jsonl", edition="halloween")
    sat = Counter((game.number, seat, name) for game in records() for seat, name in enumerate(game.agents))
    assert len(records()) == results["games_played"] == 4 * (33 if seats == "one" else 9)
    assert len(sat) == 4 * 5 * 3
    assert len(set(sat.values())) == 1


def test_the_sides_scores_are_those_of_the_recorded_games():
    results, won = tournament("one-night", ["random"], games=30, against="scripted", record="games.jsonl"), {}
    for game in records():
        if "random" in game.agents:
            seat = f"player_{game.agents.index('random')}"
            side = "deceiving" if game.result["dealt_roles"][seat] == "werewolf" else "detecting"
            won.setdefault(side, []).append(game.result["rewards"][seat] > 0)
    assert results["tables"] == ["scripted"]
    for side in ("detecting", "deceiving"):
        scores = row_of(results, "random")[side]
        assert (scores["seats"], scores["win_rate"]["mean"]) == (len(won[side]), np.mean(won[side]))


def test_real_agents_come_out_in_order_and_twins_cannot_be_told_apart():
    results = tournament("one-night", ["random", "scripted", "scripted"], games=100, players=4)
    assert [row["agent"] for row in results["standings"]] == ["scripted", "scripted #2", "random"]
    assert [pair["overall"]["told_apart"] for pair in results["pairs"]] == [False, True, True]
    assert results["pairs"][0]["overall"]["difference"]["mean"] == 0
    assert (
        row_of(results, "random")["overall"]["rating"]["high"] < row_of(results, "scripted")["overall"]["rating"]["low"]
    )


@each_known_game
def test_telling_games_show_what_they_are_said_to(game):
    results = tournament(game, AGENTS, games=6, out="t")
    assert len(results["telling_games"]) >= 3
    for told in results["telling_games"]:
        games = records(f"t/{told['file']}")
        won, lost, seat = games[told["game"] - 1], games[told["rival_game"] - 1], told["seat"]
        assert won.result["rewards"][seat] > 0 >= lost.result["rewards"][seat]
        assert won.number == lost.number == told["number"]
        assert (won.agents.pop(int(seat[-1])), lost.agents.pop(int(seat[-1]))) == (told["agent"], told["rival"])
        assert set(won.agents) == set(lost.agents) == {told["table"]}
        assert (told["dealt_role"] in ("villager", "seer", "thief", "explorer")) == (told["side"] == "detecting")
    assert main(["replay", "t/telling.jsonl"]) == 0


def test_names_stay_text_and_the_page_asks_for_nothing(capsys):
    name = "<img src=x>[bold]\x1b[2J"
    shutil.copytree(Path(__file__).parents[2] / "data" / "run-v1", name)
    flags = ["--games", "9", "--players", "3", "--set", "talk_rounds=0", "--json", "r"]
    assert main(["tournament", "one-night", name, "scripted", *flags]) == 0
    page, printed = Path("tournament-one-night/report.html").read_text("utf-8"), capsys.readouterr().out
    assert "&lt;img src=x&gt;[bold] [2J" in page
    assert not any(part in page for part in ("<img", "<script", "http:", "https:", "\x1b"))
    assert "<img src=x>[bold] [2J" in printed
    assert "\x1b" not in printed
    assert Path("r").read_text() == Path("tournament-one-night/results.json").read_text()


@pytest.mark.parametrize("deals", [1, 2])
def test_a_tiny_tournament_claims_nothing(deals):
    results = tournament("one-night", AGENTS, games=deals, out="t", deck=["villager"] * 6 + ["werewolf"], seed=5)
    assert not any(pair["overall"]["told_apart"] for pair in results["pairs"])
    assert (results["standings"][0]["overall"]["rating"] is None) == (deals == 1)


def test_a_models_replaced_moves_are_scored_both_ways_and_all_its_games_are_kept(model, monkeypatch, capsys):
    monkeypatch.setattr("hiddenroles.evaluation.tournaments.running._SAMPLE_GAMES", 1)
    model.answer = lambda r: "no" if "is dealt the Werewolf" in r["messages"][1]["content"] else last_move(r)
    assert main(["tournament", "one-night", "llm:m", "--against", "scripted", "--games", "4", "--out", "t"]) == 0
    results = json.loads(Path("t/results.json").read_text())
    own, rest = row_of(results, "llm:m"), row_of(results["without_replaced"], "llm:m")
    assert results["replaced_games"] == own["deceiving"]["seats"] > 0
    assert rest["deceiving"] == {"rating": None, "win_rate": None, "lift": None, "seats": 0}
    assert rest["overall"]["win_rate"] == own["detecting"]["win_rate"]
    assert results["usage"]["llm:m"]["calls"] == len(model.requests)
    assert sum("llm:m" in game.agents for game in records("t/kept.jsonl")) == 20
    assert "that had a replaced move" in capsys.readouterr().out
    assert "Without those games" in Path("t/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("scripted", "2 to 32 agents"),
        ("random " * 33, "2 to 32 agents"),
        ("scripted randon", "did you mean 'random'"),
        ("scripted random --games 0", "games must be"),
        ("scripted random --seats all", "unknown seats"),
        ("random --suite v99", "unknown suite"),
        ("random --suite v0 --games 5", "fixes the games"),
        ("random --suite v0 --seed 0", "fixes the seed"),
        ("random --suite v0 --players 4", "fixes the options"),
        ("random --suite v0 --against random", "fixes the opponents"),
        ("scripted random --out t --record t/kept.jsonl", "also given to the tournament"),
        ("scripted random --out t --json t/progress.jsonl", "cannot write the tournament to"),
        (f"scripted random --out {__file__}", "cannot write to the folder"),
    ],
)
def test_mistakes_are_refused_before_anything_is_written(arguments, reason, capsys, folder):
    assert main(["tournament", "one-night", *arguments.split()]) == 2
    assert reason in capsys.readouterr().err
    assert not list(folder.iterdir())


def test_an_agents_suite_score_does_not_depend_on_who_else_is_entered():
    alone = tournament("one-night", "random", suite="v0-small", out="t")
    among = tournament("one-night", ["scripted", "scripted-bold", "random"], suite="v0-small")
    assert row_of(alone, "random")["overall"]["lift"] == row_of(among, "random")["overall"]["lift"]
    assert len(among["agents"]) == 5
    assert f"suite v0-small; hiddenroles {alone['hiddenroles']}" in Path("t/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "deals", "digest"),
    [("one-night", (4000, 40), "6a31b449f6bda3de"), ("mastermind", (2000, 12), "dd81412b1ccf8b6c")],
)
def test_suite_v0_is_frozen(name, deals, digest):
    """If this fails, published scores no longer compare. Give the changed opponent a new name, and keep the old."""
    full, small = SUITES["v0"][name], SUITES["v0-small"][name]
    assert (full, small) == tuple(full._replace(deals=count) for count in deals)
    game = make_game(name, full.options)
    agents = [Seated(agent, game) for agent in (*full.against, "random")]
    chosen = np.arange(300)[:, None].repeat(game.players, 1) % 3
    chosen[np.arange(150), np.arange(150) % game.players] = 3
    (played,) = play_listed(game, agents, full.seed, np.arange(300), chosen, recorded=True)
    assert hashlib.sha256(json.dumps([full, played.records]).encode()).hexdigest()[:16] == digest


@pytest.mark.parametrize(
    ("name", "deals", "digest"),
    [("one-night", (2000, 20), "e14e842811c35167"), ("mastermind", (1000, 8), "1b17c58fc7ab82e2")],
)
def test_suite_v1_has_every_held_out_table_and_its_own_deals(name, deals, digest):
    full, small = SUITES["v1"][name], SUITES["v1-small"][name]
    assert (full, small) == tuple(full._replace(deals=count) for count in deals)
    assert (full.options, full.seats) == ({"players": 5}, "one")
    tables = Tables(make_game(name, full.options), full.deals, logged=False)
    assert sorted(full.against) == sorted(held_out(tables.game))
    tables.start(tables.rows, full.seed, tables.rows)
    assert hashlib.sha256(json.dumps(tables.games["dealt"][:, :5].tolist()).encode()).hexdigest()[:16] == digest


def test_cross_play_is_shown_with_its_intervals(run):
    printed = run("tournament one-night random scripted --games 5 --players 3 --out t").out
    cell = json.loads(Path("t/results.json").read_text())["cross_play"]["overall"]["random"]["scripted"]
    assert f"{Estimate(**cell['lift']):+.3f}" in printed.partition("Lift at each table")[2]
    assert f"wins {Estimate(**cell['win_rate']):.1%}" in Path("t/report.html").read_text("utf-8")
