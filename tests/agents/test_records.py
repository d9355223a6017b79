import csv
import gc
import json
import tracemalloc
from pathlib import Path

import pytest

from hiddenroles.agents import Reply
from hiddenroles.agents.records.replaying import read_records
from hiddenroles.common.files import json_lines
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation import evaluate
from hiddenroles.evaluation.verification import verify
from hiddenroles.evaluation.watching import play_one
from variants import each_game, each_known_game, each_variant, module

pytestmark = pytest.mark.usefixtures("folder")
SAMPLE = Path(__file__).parent.parent / "data" / "records-v1.jsonl"
FILE = Path("games.jsonl")
NASTY = '=1+1 <b>人狼</b>\x1b[2J\n== The vote ==\u2028\u202e"'


class Talker:
    def choose(self, view, moves):
        return Reply(moves[-1], NASTY)


Talker.__name__ = "@talker\x1b[31m"


@pytest.fixture
def lines(folder):
    for seed in range(3):
        play_one(make_game("one-night", {}), [Talker, "random"], seed, "all", FILE)
    return FILE.read_text("utf-8").splitlines(keepends=True)


@each_variant
def test_a_record_replays_through_the_public_env_and_to_the_same_views(game, options):
    view = play_one(make_game(game, options), ["random"], 5, "all", FILE).view
    data = json.loads(FILE.read_text("utf-8"))
    env, moves = module(game).env(**data["options"]), iter(data["moves"])
    env.reset(seed=data["seed"], options={"game": data["number"]})
    while legal := env.legal_moves():
        move = next(moves) if len(legal) > 1 else {"agent": env.agent_selection, "move": next(iter(legal))}
        assert move["agent"] == env.agent_selection
        env.step(legal[move["move"]])
    assert next(moves, None) is None
    assert data["result"] == {key: getattr(env.result(), key) for key in data["result"]}
    (record,) = read_records(FILE, pytest.fail)
    assert record.replayed().view(0, "all") == view == env.view("all")


@each_game
@pytest.mark.parametrize("view", ["--viewer all", "--viewer player_2 --language ja", "--viewer public"])
def test_replay_tells_what_watch_told(run, game, view):
    run(f"watch {game} random --seed 8 --record {FILE}")
    told = run(f"watch {game} random --seed 9 --record {FILE} {view}").out
    assert told in run(f"replay {FILE} --game 2 {view}").out
    assert "Verified: 2 game(s)" in run(f"replay {FILE}").out


def test_the_first_format_still_opens(run):
    printed = run(f"replay {SAMPLE} --json out.json").out
    assert "Verified: 2 game(s)" in printed
    assert 'player_0 adds: "信じて! Trust me."' in printed
    assert json.loads(Path("out.json").read_text())["result"]["ending"] == "village"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: ("\n \n" + text.replace("\n", "\n\n\ufeff")).encode(),
        lambda text: text.rstrip().encode(),
        lambda text: "\n".join(json.dumps(json.loads(line), sort_keys=True) for line in text.splitlines()).encode(),
    ],
)
def test_the_way_that_a_file_is_saved_changes_nothing(run, lines, save):
    expected = run(f"replay {FILE}")
    FILE.write_bytes(save("".join(lines)))
    assert run(f"replay {FILE}") == expected


def test_a_file_cut_anywhere_in_its_last_line_yields_the_rest_and_can_be_added_to(run, lines):
    whole, last = "".join(lines[:2]).encode(), lines[2].encode()
    for length in (1, 30, last.index("人".encode()) + 1, len(last) - 2):
        FILE.write_bytes(whole + last[:length])
        printed = run(f"replay {FILE}")
        assert "Verified: 2 game(s)" in printed.out
        assert "cut off in line 3" in printed.err
        run(f"watch one-night random --record {FILE}")
        printed = run(f"replay {FILE}")
        assert "Verified: 3 game(s)" in printed.out
        assert not printed.err


def test_a_last_line_without_its_newline_is_kept_when_more_are_added(run, lines):
    FILE.write_text("".join(lines).rstrip(), "utf-8")
    run(f"watch one-night random --record {FILE}")
    assert "Verified: 4 game(s)" in run(f"replay {FILE}").out


def first_statement(data):
    return next(move for move in data["moves"] if move["move"].startswith("say"))


@pytest.mark.parametrize(
    ("tamper", "message"),
    [
        (lambda data: data["moves"][-1].update(move="vote player_4"), "'vote player_4', is not legal for player_4"),
        (lambda data: data["moves"][-1].update(agent="player_0"), "but it is player_4's turn"),
        (lambda data: first_statement(data).update(move="say role seer"), "the checksum differs"),
        (lambda data: first_statement(data).update(speech="I confess"), "the checksum differs"),
        (lambda data: first_statement(data).update(speech="a\nb"), "one plain line"),
        (lambda data: data["agents"].reverse(), "the checksum differs"),
        (lambda data: data["moves"].pop(), "the game is not over"),
        (lambda data: data["moves"].append(data["moves"][0]), "comes after the end"),
        (lambda data: data["moves"].append("pass"), "must be like"),
        (lambda data: data["result"]["rewards"].update(player_0=2), "do not replay to the recorded result"),
        (lambda data: data.update(format_version=2), "it has format version 2"),
        (lambda data: data.update(game="one_night-v9"), "unknown game"),
        (lambda data: data.update(seed=-1), "seed must be"),
        (lambda data: data.update(agents=[1]), "must be 5 names"),
        (lambda data: data["options"].update(players=99), "players must be"),
        (lambda data: data.pop("moves"), "'moves' is missing"),
    ],
)
def test_a_tampered_record_names_its_line(run, lines, tamper, message, folder):
    data = json.loads(lines[1])
    tamper(data)
    FILE.write_text(f"{lines[0]}\n{json.dumps(data)}\n{lines[2]}", "utf-8")
    printed = run(f"replay {FILE} --csv moves.csv", status=2)
    assert f"{FILE}, line 3: " in printed.err
    assert message in printed.err
    assert not printed.out
    assert [path.name for path in folder.iterdir()] == [FILE.name]


def test_mistakes_with_files(run, lines, monkeypatch):
    assert "only 3 whole game(s)" in run(f"replay {FILE} --game 4", status=2).err
    assert "unknown viewer" in run(f"replay {FILE} --viewer player_5 --csv moves.csv", status=2).err
    assert not Path("moves.csv").exists()
    assert "would destroy" in run(f"replay {FILE} --csv {FILE}", status=2).err
    assert "No such file" in run("replay none.jsonl", status=2).err
    for content, message in [("", "no whole game"), ("[1]", "not a game record"), ("{\n{}", "line 1: it is not one")]:
        Path("other").write_text(content)
        assert message in run("replay other", status=2).err
    for content in ("my notes", '{\n  "format_version": 1\n}', '{"format_version":1}'):
        Path("other").write_text(content)
        assert "something other than game records" in run("watch one-night --record other", status=2).err
        assert Path("other").read_text() == content
    monkeypatch.setattr(json_lines, "MAX_LINE", 100)
    assert "longer than the limit" in run(f"replay {FILE}", status=2).err


def test_names_and_speech_stay_text(run, lines):
    printed = run(f"replay {FILE} --csv moves.csv").out
    assert all(line.isprintable() for line in printed.split("\n"))
    assert printed.splitlines().count("== The vote ==") == 1
    with Path("moves.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == sum(len(json.loads(line)["moves"]) for line in lines)
    assert {row["speech"] for row in rows} == {"", "'=1+1 <b>人狼</b> [2J == The vote == \""}
    assert {row["agent"] for row in rows} == {"random", "'@talker [31m"}
    assert all(bool(row["label"]) == row["move"].startswith("say") for row in rows)


@pytest.fixture
def no_collector():
    """Python keeps up to 2,000 freed tuples of each size, and a collection at any moment would empty that pool."""
    gc.disable()
    yield
    gc.enable()


@pytest.mark.usefixtures("no_collector")
def test_memory_does_not_grow_with_the_file(lines):
    def peak(copies):
        FILE.write_text("".join(lines) * copies, "utf-8")
        tracemalloc.start()
        assert verify(FILE, None, Path("moves.csv")).verified == 3 * copies
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(100)  # fills the pool and the caches
    assert peak(100) < peak(10) + 100_000  # the larger file has 400,000 more bytes


@each_known_game
@pytest.mark.parametrize("seats", ["one", "team"])
def test_an_evaluations_records_are_the_games_that_it_scored(run, game, seats):
    report = evaluate(game, "random", games=6, seats=seats, record=FILE)
    assert report == evaluate(game, "random", games=6, seats=seats)
    games = list(read_records(FILE, pytest.fail))
    won = [
        reward > 0
        for record in games
        for name, reward in zip(record.agents, record.result["rewards"].values(), strict=True)
        if name == "random"
    ]
    assert (len(won), sum(won) / 30) == (30, report.win_rate.mean)
    assert sum("random" not in record.agents for record in games) == 6
    assert f"Verified: {len(games)} game(s)" in run(f"replay {FILE}").out


def test_a_playtest_records_every_variant(run):
    run(f"playtest one-night random --games 2 --sweep talk_rounds=1,2 --record {FILE}")
    games = [(r.game.players, r.game.options["talk_rounds"], r.number) for r in read_records(FILE, pytest.fail)]
    assert len(games) == len(set(games))
    assert {(5, 1, 0), (5, 2, 1), (3, 2, 0)} <= set(games)
    run(f"replay {FILE}")


@pytest.mark.parametrize("command", ["train one-night", "exploit one-night scripted"])
def test_a_run_records_its_final_evaluation(run, command):
    run(f"{command} --players 3 --steps 1 --games 2 --out bot --record {FILE}")
    assert sorted(record.agents.count("bot") for record in read_records(FILE, pytest.fail)) == [0] * 2 + [1] * 6
    run(f"replay {FILE}")


def test_records_are_not_overwritten_by_a_report(run, lines):
    assert "also given to" in run(f"evaluate one-night random --record {FILE} --json ./{FILE}", 2).err
    assert FILE.read_text("utf-8") == "".join(lines)
