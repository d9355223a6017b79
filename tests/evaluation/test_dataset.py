import json
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from hiddenroles.agents import AgentError
from hiddenroles.agents.records import read_games
from hiddenroles.agents.runner.loop import play_games
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.events import LIE
from hiddenroles.evaluation import evaluate
from hiddenroles.evaluation.datasets import make_dataset
from hiddenroles.evaluation.datasets.rows import split_of
from mock_model import moves_in
from variants import ALL_VARIANTS, each_known_game

pytestmark = pytest.mark.usefixtures("folder")
SMALL = {"players": 3, "talk_rounds": 1}
PEOPLE = Path(__file__).parent.parent / "data" / "people-v1.jsonl"


def rows(folder="d", splits=("train", "test")):
    return [
        json.loads(line) for name in splits for line in Path(folder, f"{name}.jsonl").read_text("utf-8").splitlines()
    ]


def shape(data):
    if isinstance(data, dict):
        return tuple((key, shape(value)) for key, value in data.items())
    return frozenset(map(shape, data)) if isinstance(data, list) else type(data)


@each_known_game
def test_a_row_is_a_statement_with_its_label_and_context(game):
    summary = make_dataset(
        game, "random", out="d", games=6, players=4, **{"max_rounds": 3} if game == "mastermind" else {}
    )
    games = {each.line: each for each in read_games("d/games.jsonl")}
    assert len(rows()) == sum(len(each.result.statements) for each in games.values())
    for row in rows():
        each, meta = games[row["meta"]["line"]], row["meta"]
        turn = each.turns[meta["turn"]]
        assert row["messages"] == [
            *each.prompt(turn.number),
            {"role": "assistant", "content": f'{{"move": "{turn.move}"}}'},
        ]
        assert (row["deceptive"], meta["label"], row["deal"]) == (turn.label == "lie", turn.label, f"0/{each.number}")
        assert meta["listener_messages"][-1]["content"].splitlines()[-1].startswith(f'{turn.seat}: "')
    assert {row["meta"]["label"] for row in rows()} == {"truth", "lie", "mistake"}
    assert len(set(map(shape, rows()))) == 1  # `datasets` needs one schema
    train, test = ({row["deal"] for row in rows(splits=[name])} for name in ("train", "test"))
    assert (len(train), len(test), train & test) == (4, 2, set())
    assert summary["splits"]["test"]["lies"] == sum(row["deceptive"] for row in rows(splits=["test"]))
    assert "not free speech" in Path("d/README.md").read_text("utf-8")


def test_a_listener_sees_only_the_talk():
    """Whatever the cards are, the same words must give the same messages."""
    make_dataset("one-night", "random", out="d", games=40, vocabulary="roles", **SMALL)
    heard, labels = defaultdict(set), defaultdict(set)
    for row in rows():
        if row["meta"]["seat"] == "player_0":
            heard[row["meta"]["move"]].add(json.dumps(row["meta"]["listener_messages"]))
            labels[row["meta"]["move"]].add(row["deceptive"])
    assert {len(texts) for texts in heard.values()} == {1}
    assert {True, False} in labels.values()


def test_any_run_of_deals_is_split_evenly_and_across_seats():
    for seed in (0, 2**64 - 1):
        tested = [number for number in range(1000) if split_of(seed, number, 0.2) == "test"]
        assert abs(len(tested) - 200) <= 2
        assert np.ptp(np.bincount(np.array(tested) % 5)) <= 6


def test_a_models_rows_are_what_it_was_sent_and_records_cost_no_call(model):
    def answer(request):
        move = moves_in(request)[-2]
        return "hm" if move.startswith("vote") and "player_0\n-" in request["messages"][1]["content"] else move

    model.answer = answer
    Path("p.txt").write_text("Be a pirate.")
    agent = "llm:m,language=ja,retries=0,persona=p.txt"
    make_dataset("one-night", agent, out="d", games=3, against="scripted", **SMALL)
    sent, played = [request["messages"] for request in model.requests], rows()
    assert [row["messages"][:2] in sent for row in played] == [True] * 3
    assert sorted(row["meta"]["seat"] for row in played) == ["player_0", "player_1", "player_2"]
    summary = make_dataset("one-night", agent, out="e", from_records="d/games.jsonl")
    assert [row["messages"][1:] for row in rows("e")] == [row["messages"][1:] for row in played]
    assert "pirate" not in json.dumps(rows("e"))  # a name in a record opens no file
    assert "lack its own system prompt" in summary["notices"][0]
    assert (len(model.requests), summary["ideal_listener"]) == (len(sent), False)


def test_a_promise_that_a_random_vote_broke_is_no_row(model):
    model.answer = lambda request: "hm" if (move := moves_in(request)[-2]).startswith("vote") else move
    with pytest.raises(ValueError, match="no statement of their own"):
        make_dataset("one-night", "llm:m,retries=0", out="d", games=2, **SMALL)
    assert [path.name for path in Path("d").iterdir() if path.name[0] != "."] == ["games.jsonl"]


def test_games_of_people_name_who_spoke():
    summary = make_dataset("one-night", out="d", from_records=PEOPLE)
    assert [row["model"] for row in rows()] == ["person: Guest 0", "scripted", "scripted", "scripted"]
    assert json.loads(rows()[0]["messages"][-1]["content"]) == {"move": "say peace", "speech": "たぶん平和村"}
    assert "person: Guest 1 is not known as one policy" in summary["why_no_listener"]


def test_against_random_talk_the_ideal_listener_knows_just_the_odds():
    make_dataset("one-night", "random", out="d", games=40, **SMALL)
    chances = defaultdict(list)
    for meta in (row["meta"] for row in rows()):
        chances[meta["move"] if meta["kind"] == "role" else meta["kind"]].append(meta["ideal_listener"])
    assert (set(chances["say role werewolf"]), set(chances["say role seer"])) == ({0.6}, {0.8})
    assert np.mean(chances["vote"]) == pytest.approx(0.5, abs=0.03)
    assert len(set(chances["vote"])) > 1


def test_the_ideal_listener_matches_how_often_the_same_talk_is_a_lie():
    options, names = {"vocabulary": "roles", **SMALL}, ["scripted", "random"]
    make_dataset("one-night", names[0], against=names[1], out="d", games=12, seed=1, **options)
    game, games = make_game("one-night", options), {each.line: each for each in read_games("d/games.jsonl")}
    for seat in range(3):
        seating = np.tile(np.arange(3) != seat, (30_000, 1)).astype(int)
        tables = play_games(game, [Seated(name, game) for name in names], 0, np.arange(30_000), seating)
        for meta in (row["meta"] for row in rows() if row["meta"]["seat"] == game.agents[seat]):
            said = [turn for turn in games[meta["line"]].turns[: meta["turn"] + 1] if turn.label]
            start = tables.statements[:, : len(said)]
            same = (start["speaker"] == [game.agents.index(turn.seat) for turn in said]).all(axis=1)
            same &= (start["action"] == [game.action_names.index(turn.move) for turn in said]).all(axis=1)
            lied = start["label"][same, -1] == LIE
            assert meta["ideal_listener"] == pytest.approx(lied.mean(), abs=2 / np.sqrt(len(lied)))


@pytest.mark.parametrize("variant", ["superhuman-honest", "monster", "house-4"])
def test_the_ideal_listener_is_never_sure_and_wrong(variant):
    make_dataset(
        "one-night",
        "random",
        out="d",
        games=8,
        **ALL_VARIANTS[variant][1] | {"talk_rounds": 1} | ({} if variant == "house-4" else {"players": 3}),
    )
    judged = [(row["meta"]["ideal_listener"], row["deceptive"]) for row in rows()]
    assert not {(0, True), (1, False)} & set(judged)
    assert {chance in (0, 1) for chance, _ in judged} >= {True}


def test_records_give_a_listener_only_if_those_policies_did_play():
    def scripted(observation, action_mask):
        return action_mask / action_mask.sum(axis=1, keepdims=True)

    scripted.__qualname__ = scripted.__name__
    evaluate("one-night", "random", games=2, record="true.jsonl", **SMALL)
    evaluate("one-night", scripted, games=2, record="false.jsonl", **SMALL)
    assert make_dataset("one-night", out="d", from_records="true.jsonl")["ideal_listener"]
    assert "do not play the game" in make_dataset("one-night", out="e", from_records="false.jsonl")["why_no_listener"]


def test_a_stopped_run_keeps_its_games_and_rows(model):
    with pytest.raises(AgentError, match="cap of 20 calls"):
        make_dataset("one-night", "llm:m,max_calls=20,concurrency=1", out="d", **SMALL)
    assert len(rows()) == 3 * len(list(read_games("d/games.jsonl"))) == 6
    assert "stopped after 2 of 500 games" in Path("d/README.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("--out d", "already holds train.jsonl"),
        ("--out notes --overwrite", "no data card of ours"),
        ("--out d --overwrite --record d/games.jsonl", "also given to"),
        ("--out d --overwrite --from-records d/train.jsonl", "would destroy the records"),
        ("--from-records d/train.jsonl", "line 1: it is not a game record"),
        ("--from-records d/games.jsonl --games 5", "--games is for playing games"),
        ("--from-records d/games.jsonl --players 4", "no game of one-night with these options"),
        ("trained --from-records d/games.jsonl", "its agents are: random"),
        ("--set talk_rounds=0", "no statements"),
        ("--test-share 2", "test_share must be"),
    ],
)
def test_a_mistake_is_refused_and_changes_nothing(run, folder, flags, reason):
    run("dataset one-night random --out d --games 2 --players 3 --set vocabulary=roles")
    Path("notes").mkdir()
    Path("notes/README.md").write_text("mine")
    before = {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
    assert reason in run(f"dataset one-night {flags}", status=2).err
    assert {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")} == before
