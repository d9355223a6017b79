import json
import shutil
import sys
import tracemalloc
from pathlib import Path

import pytest

from hiddenroles.agents import AgentError
from hiddenroles.cli import main
from hiddenroles.evaluation import tournament
from hiddenroles.evaluation.tournaments import running
from mock_model import Failure, last_move

pytestmark = pytest.mark.usefixtures("folder")
JOURNAL = Path("t/progress.jsonl")
SAMPLE = Path(__file__).parents[2] / "data" / "tournament-v1"
BOT = """
import numpy as np
rows, limit = 0, float("inf")
def bot(observation, mask):
    global rows
    rows += len(mask)
    return mask / mask.sum(1, keepdims=True) if rows < limit else fail()
"""


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(running, "_GAMES_AT_ONCE", 50)  # so that pieces end within deals
    monkeypatch.setattr("hiddenroles.evaluation.tournaments.folder._GAMES_AT_ONCE", 100)


@pytest.fixture(autouse=True)
def no_beliefs(monkeypatch):
    """They are most of the time that a replay page takes, and tests/tabletop checks them."""
    monkeypatch.setattr("hiddenroles.ui.table.review._beliefs", lambda *_: None)


@pytest.fixture
def mine(folder):
    Path("mine.py").write_text(BOT)
    sys.modules.pop("mine", None)
    yield __import__("mine")
    del sys.modules["mine"]


def run(line="", games=20):
    return main(f"tournament one-night mine:bot scripted --games {games} --out t {line}".split())


def results(folder="t"):
    return json.loads(Path(folder, "results.json").read_text())


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("fail", "status", "said"),
    [
        (interrupt, 130, "Interrupted after"),
        (lambda: 1 / 0, 2, "mine:bot raised ZeroDiv"),
        (str, 2, "mine:bot returned"),
    ],
)
def test_a_stopped_tournament_reports_and_then_resumes_to_the_same_result(mine, fail, status, said, capsys):
    assert run("--out whole --record whole.jsonl") == 0
    mine.limit, mine.fail = mine.rows * 1.6, fail
    assert run("--record parts.jsonl") == status
    assert said in capsys.readouterr().err
    assert 0 < results()["games"] < 20
    assert "Unfinished" in Path("t/report.html").read_text("utf-8")
    mine.limit = float("inf")
    assert run("--record parts.jsonl") == 0
    assert results() == results("whole")
    assert Path("parts.jsonl").read_text() == Path("whole.jsonl").read_text()


def test_more_deals_can_be_added_and_no_game_is_played_twice(mine):
    run("--out whole", 300)
    needed, mine.rows = mine.rows, 0
    for games in (7, 260, 300, 300):
        assert run(games=games) == 0
    assert (mine.rows, results()) == (needed, results("whole"))
    run(games=7)
    assert (mine.rows, results()["games"]) == (needed, 7)


def test_a_player_class_loses_only_the_game_in_which_it_fails():
    class Tiring:
        games = 0

        def __init__(self):
            Tiring.games += 1

        def choose(self, view, moves):
            return "nonsense" if Tiring.games == 13 else moves[-1]

    with pytest.raises(AgentError, match="the agent Tiring chose 'nonsense'"):
        tournament("one-night", [Tiring], games=4, against="scripted", out="t")
    assert results()["games"] == 2
    with pytest.raises(ValueError, match="Tiring may have changed"):
        tournament("one-night", [Tiring], games=4, against="scripted", out="t")
    assert tournament("one-night", [Tiring], games=4, against="scripted", out="t", resume=True)["games"] == 4
    assert Tiring.games == 21


def test_a_models_finished_games_and_costs_survive_an_outage(model, monkeypatch):
    line = [
        "tournament",
        "one-night",
        "llm:m,concurrency=2",
        "--against",
        "scripted",
        "--games",
        "2",
        "--out",
        "t",
        "--record",
        "g",
    ]
    model.answer = lambda request: last_move(request) if len(model.requests) < 12 else Failure(503)
    assert main(line) == 2
    kept = JOURNAL.read_bytes()
    with monkeypatch.context() as without:
        without.delenv("OPENAI_API_KEY")
        assert main(line) == 2
    assert JOURNAL.read_bytes() == kept
    model.answer = last_move
    assert main([word.replace("concurrency=2", "concurrency=5") for word in line]) == 0
    games = Path("g").read_text().splitlines()
    assert len(games) == len(set(games)) == 12
    assert results()["usage"]["llm:m"]["calls"] == len(model.requests)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-30],
        lambda data: data[:20],
        lambda data: data[:-30] + b"\0" * 40,
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n"),
        lambda data: data + data.partition(b"\n")[2],
    ],
)
def test_a_journal_that_was_cut_off_or_resaved_gives_the_same_result(mine, damage):
    run()
    before = results()
    damaged = damage(JOURNAL.read_bytes())
    shutil.rmtree("t")
    Path("t").mkdir()
    JOURNAL.write_bytes(damaged)
    assert run() == run() == 0
    assert results()["standings"] == before["standings"]


@pytest.mark.parametrize("line", ['{"games":[[0,9]],"outcomes":"AAA="}', '{"outcomes":"?"}', "[]", '{"usage":3}'])
def test_a_damaged_line_is_named(mine, line, capsys):
    run()
    first, _, rest = JOURNAL.read_text().partition("\n")
    JOURNAL.write_text(f"{first}\n{line}\n{rest}")
    assert run() == 2
    assert "progress.jsonl, line 2" in capsys.readouterr().err


def test_games_are_never_mixed_or_dropped_unasked(mine, capsys):
    run()
    kept = JOURNAL.read_bytes()
    for change, reason in [("--seed 1", "seed 0"), ("--players 4", "options"), ("random", "agents")]:
        assert run(f"{change} --resume") == 2
        assert f"another tournament, with the {reason}" in capsys.readouterr().err
    Path("mine.py").write_text(BOT + "# better\n")
    assert run() == 2
    assert "mine:bot has changed" in capsys.readouterr().err
    mine.limit, mine.fail = 0, str
    assert run("--overwrite") == 2
    assert JOURNAL.read_bytes() == kept
    mine.limit = float("inf")
    assert run("--resume", 30) == run(games=40) == 0
    assert results()["changed_agents"] == ["mine:bot"]
    assert run("--overwrite --seed 1") == 0
    assert (results()["changed_agents"], results()["seed"]) == ([], 1)
    JOURNAL.unlink()
    assert run() == 2
    assert "already holds report.html" in capsys.readouterr().err


def test_a_folder_of_format_1_still_resumes():
    shutil.copytree(SAMPLE, "t")
    resumed = tournament("one-night", ["scripted", "random"], games=6, out="t", resume=True, players=3)
    assert resumed["cross_play"] == tournament("one-night", ["scripted", "random"], games=6, players=3)["cross_play"]
    assert results(SAMPLE).keys() <= resumed.keys()
    assert len(JOURNAL.read_text().splitlines()) > len((SAMPLE / JOURNAL.name).read_text().splitlines())


def test_memory_does_not_grow_with_the_games(monkeypatch):
    monkeypatch.setattr(running, "_GAMES_AT_ONCE", 4096)

    def peak(deals):
        tracemalloc.start()
        tournament("one-night", ["random", "random"], games=deals, players=3, talk_rounds=0)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(20_000) < 1.1 * peak(2000)
