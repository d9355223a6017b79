"""`deception --from-records`."""

import csv
import json
from pathlib import Path

import pytest

from hiddenroles.agents.records import read_games
from hiddenroles.evaluation import evaluate
from hiddenroles.evaluation.deception import measure_deception

pytestmark = pytest.mark.usefixtures("folder")
SMALL = {"players": 3, "talk_rounds": 1}
FILE = Path("games.jsonl")
PEOPLE = Path(__file__).parent.parent / "data" / "people-v1.jsonl"


def without_replays(data):
    if not isinstance(data, dict):
        return data
    return {key: without_replays(value) for key, value in data.items() if key not in ("lie_value", "muted", "shuffled")}


@pytest.mark.parametrize(("game", "options"), [("one-night", SMALL), ("mastermind", {"players": 4, "max_rounds": 2})])
def test_records_give_every_measure_that_needs_no_replay(game, options):
    played = measure_deception(game, games=12, seed=4, replay_share=0, record=FILE, **options)
    read = measure_deception(game, from_records=FILE)
    for part in (
        "overall",
        "by_side",
        "by_role_and_kind",
        "detection",
        "listening",
        "beliefs",
        "seed",
        "options",
        "agent",
    ):
        assert without_replays(read[part]) == without_replays(played[part]), part
    assert read["overall"]["toward_truth"]["lie"]
    assert read["verdicts"] == played["verdicts"] | {"listens": None, "lies_pay": None}


def test_a_paid_game_is_not_played_again_and_only_its_speaker_counts(model, run, monkeypatch):
    evaluate("one-night", "llm:m", games=4, record=FILE, **SMALL)
    calls = len(model.requests)
    monkeypatch.delenv("OPENAI_API_KEY")
    printed = run(f"deception one-night llm:m --from-records {FILE} --json r.json --csv r.csv --out r.html").out
    found = json.loads(Path("r.json").read_text())
    said = {(g.line, t.seat): t.label for g in read_games(FILE) for t in g.turns if t.agent == "llm:m" and t.label}
    with Path("r.csv").open(encoding="utf-8-sig") as file:
        assert {(int(row["line"]), row["seat"]): row["label"] for row in csv.DictReader(file)} == said
    assert found["overall"]["lie_rate"]["mean"] == pytest.approx([*said.values()].count("lie") / 12)
    assert len(model.requests) == calls
    for text in (printed, Path("r.html").read_text("utf-8")):
        assert "The talk of llm:m in 12 recorded games" in text


def test_games_of_one_deal_count_as_one():
    measure_deception("one-night", games=9, replay_share=0, record=FILE, **SMALL)
    once, records = measure_deception("one-night", from_records=FILE), FILE.read_text().splitlines()
    again = [json.dumps(json.loads(line) | {"agents": ["twin"] * 3, "checksum": None}) for line in records]
    FILE.write_text("\n".join([*records, *again, *records]))
    twice = measure_deception("one-night", from_records=FILE)
    for figure in ("lie_rate", "literalness"):
        assert twice["overall"][figure] == pytest.approx(once["overall"][figure])
    assert (twice["games"], "9 game(s)" in twice["notices"][0], "repeat" in twice["notices"][0]) == (18, True, True)


def test_games_of_people_have_seeds_of_their_own_and_a_stand_in_is_not_the_person(run):
    FILE.write_bytes(PEOPLE.read_bytes())
    with pytest.raises(ValueError, match="at least 2 deals"):
        measure_deception("one-night", from_records=FILE)
    run(f"watch one-night --set talk_rounds=1 --record {FILE}")
    pooled, bot = (measure_deception("one-night", *agent, from_records=FILE) for agent in ([], ["scripted"]))
    assert (pooled["overall"]["turns"], bot["overall"]["turns"], pooled["seed"]) == (10, 8, None)
    assert "cannot go with --from-records" in run(f"deception one-night --from-records {FILE} --games 5", status=2).err
