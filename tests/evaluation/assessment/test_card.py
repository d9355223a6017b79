"""The whole report card, from Python and from the command."""

import json
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest

from hiddenroles.agents.strangers import NETWORKS, held_out
from hiddenroles.common.intervals import Tally, lowest_of
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation import assess, evaluate
from hiddenroles.evaluation.assessment.opponents import training_of
from hiddenroles.evaluation.assessment.running import Assessor
from hiddenroles.training import train

SMALL = {"players": 3, "talk_rounds": 1}
FLAGS = "one-night --players 3 --set talk_rounds=1"
USUAL = ("scripted", "scripted-wary", "crowd")


def by_name(card):
    return {table.name: table for table in card.tables}


def verdicts(card):
    return {finding.about: finding.verdict for finding in card.findings}


def read(name):
    return json.loads(Path(name).read_text("utf-8"))


@pytest.fixture(scope="module")
def first_release():
    return assess("one-night", "stranger-league", games=300)


def test_it_catches_the_first_releases_one_night_bot(first_release):
    assert first_release.worst_lift.mean < -0.05
    assert first_release.tell_auc.mean > 0.85
    assert first_release.confession_rate.low > 0.4
    bad = [finding.headline for finding in first_release.findings if finding.verdict == "bad"]
    assert bad[0].startswith("It does not hold up at every table")
    assert {"Its words give its deceivers away.", "Its deceivers expose themselves."} < set(bad)
    assert verdicts(first_release)["sincere_lie_rate"] == "good"


def test_it_catches_the_first_releases_mastermind():
    """At one table only, since each takes a while."""
    assessor = Assessor(make_game("mastermind", {}), "stranger-league", 1, 0, short=True)
    assessor._talk_deals = 60
    assessor.run()
    card = assessor.card()
    assert card.tell_auc.mean > 0.95
    assert verdicts(card)["tell_auc"] == verdicts(card)["confession_rate"] == "bad"
    assert (card.give_aways[0].words, card.give_aways[0].when) == ("say checked SEAT guilty", "first turn")
    assert card.peace_rate is None


def test_the_agent_itself_is_marked_and_left_out(first_release):
    tables = by_name(first_release)
    assert list(tables) == [*held_out(make_game("one-night", {})), *USUAL]
    assert [name for name, table in tables.items() if table.itself] == ["stranger-league"]
    assert [name for name, table in tables.items() if table.trained_with] == ["scripted"]
    assert tables.pop("stranger-league").one_copy.lift.mean == 0
    lifts = {name: table.one_copy.lift.mean for name, table in tables.items()}
    assert first_release.worst_lift.mean == lifts[first_release.worst_table] == min(lifts.values())
    assert first_release.worst_lift.high > tables[first_release.worst_table].one_copy.lift.high
    strangers = [lift for name, lift in lifts.items() if name not in USUAL]
    assert first_release.held_out_lift.mean == pytest.approx(np.mean(strangers))


def test_one_copy_has_the_lift_that_evaluate_gives(first_release):
    report = evaluate("one-night", "stranger-league", against="crowd", games=300)
    one_copy = by_name(first_release)["crowd"].one_copy
    assert (one_copy.lift, one_copy.baseline_win_rate) == (report.lift, report.baseline_win_rate)
    assert one_copy.by_side["wolves"] == report.by_role["werewolf"].lift


def test_all_but_one_leaves_the_table_one_seat_and_shares_its_baseline():
    seats = []

    class Noting:
        def choose(self, view, moves):
            seats.extend([view[0]["viewer"]] * moves[0].startswith("vote"))
            return moves[0]

    card = assess("one-night", Noting, games=3, **SMALL)
    assert len(seats) == 3 * (len(card.tables) * (3 + 2) + 3 * 3)
    assert len({seats.count(seat) for seat in ("player_0", "player_1", "player_2")}) == 1
    own = by_name(assess("one-night", "scripted", games=30, **SMALL))["scripted"]
    assert own.itself
    assert own.all_but_one.win_rate == own.all_but_one.baseline_win_rate


def test_the_worst_lifts_interval_allows_for_taking_a_minimum():
    """Ten tables are truly level. The lowest one's own interval would miss that one time in five."""
    generator, covered = np.random.default_rng(0), 0
    for _ in range(200):
        tallies = [Tally() for _ in range(10)]
        for tally in tallies:
            tally.add(generator.integers(-1, 2, (60, 1)))
        lowest = lowest_of([(tally.estimate(-1, 1), 60) for tally in tallies])
        covered += lowest.low < 0 < lowest.high
    assert covered > 0.93 * 200


@pytest.mark.parametrize(
    ("run", "marks"),
    [
        ({"recipe": "fixed", "against": "random"}, (False, False, False, False)),
        ({"recipe": "fixed", "against": "Scripted-Wary"}, (False, True, False, False)),
        ({"recipe": "fixed", "against": "crowd"}, (True, True, True, False)),
        ({"recipe": "self-play", "against": "scripted"}, (False, False, False, False)),
        ({"recipe": "league", "opponents": [["random", 0.5], ["stranger-naive", 0.5]]}, (True, False, False, True)),
        ({"recipe": "robust", "against": "random"}, (True, True, True, False)),
        ({"recipe": "self-play", "start_from": "trained"}, (True, True, True, False)),
        ({"recipe": "fixed", "against": "scripted", "start_from": "other"}, (True, None, None, None)),
        ({"recipe": "<mine>", "against": "scripted"}, (True, None, None, None)),
        ({"recipe": ["fixed"], "opponents": 3}, (None,) * 4),
        ([], (None,) * 4),
    ],
)
def test_a_runs_record_says_whom_it_trained_with(folder, run, marks):
    Path("run.json").write_text(json.dumps(run))
    Path("weights.safetensors").touch()
    for agent in (folder, "weights.safetensors"):
        assert tuple(map(training_of(agent).has_met, (*USUAL, "stranger-naive"))) == marks


def test_a_copy_of_a_held_out_network_is_known_by_its_weights(folder):
    shutil.copy(NETWORKS["stranger-league"] / "one-night-classic-3.safetensors", "crowd")
    tables = by_name(assess("one-night", "crowd", games=2, players=3))
    assert [name for name, table in tables.items() if table.itself] == ["stranger-league"]
    assert tables["scripted"].trained_with is None


def test_the_command_writes_what_the_function_returns(run, folder):
    printed = run(f"assess {FLAGS} random --games 20 --seed 3 --json card.json --html card.html").out
    card = assess("one-night", "random", games=20, seed=3, html="again.html", **SMALL)
    assert read("card.json") == card.to_dict()
    page = Path("card.html").read_text("utf-8")
    assert page == Path("again.html").read_text("utf-8")
    for text in (" ".join(printed.split()), page):
        assert all(text.index(finding.headline) < text.index("Lift with one copy") for finding in card.findings)
    assert verdicts(card)["sincere_lie_rate"] == "bad"
    assert verdicts(card)["tell_auc"] == "note"  # with so few deals, finding no tell proves nothing


@pytest.mark.parametrize("line", ["one-night --set talk_rounds=0", "mastermind --set talk_rounds=0 --set max_rounds=1"])
def test_a_game_without_talk_and_a_single_deal(run, folder, line):
    assert "There was no talk to judge." in run(f"assess {line} random --games 1 --html card.html").out


def test_a_stop_keeps_the_tables_that_were_played(run, folder):
    (folder / "stopping_card.py").write_text(
        "import signal\nrows = 0\ndef bot(observation, mask):\n    global rows\n    rows += len(mask)\n"
        f"    if rows > 1500:\n        signal.raise_signal({signal.SIGINT})\n"
        "    return mask / mask.sum(1, keepdims=True)\n"
    )
    printed = run(f"assess {FLAGS} stopping_card:bot --games 50 --json card.json --html card.html", status=130)
    card = read("card.json")
    assert 0 < len(card["tables"]) < 5
    assert card["tell_auc"] is None
    assert card["notices"][0] in printed.out
    assert "it was stopped after" in Path("card.html").read_text("utf-8")


def test_a_language_models_cost_is_stated_and_its_replaced_moves_are_not_its_words(run, folder, model):
    model.answer = lambda request: "no idea"
    printed = run(f"assess {FLAGS} llm:mock,retries=0 --games 1 --json card.json")
    card, stated = read("card.json"), int(printed.err.split("will take about ")[1].split()[0])
    assert stated == pytest.approx(len(model.requests), rel=0.25)
    assert card["replaced_games"] == len(card["tables"]) * 4 + 3
    assert card["statement_rate"] is None
    assert "had a random move played" in printed.out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("random --games 0", "games must be"),
        ("random --exploit-steps 5", "needs --exploit"),
        ("random --exploit --exploit-steps 0", "steps must be"),
        ("llm:mock --exploit", "millions of calls"),
        ("random --html card --json card", "also given to"),
    ],
)
def test_a_mistake_is_refused_before_any_game(run, folder, model, flags, message):
    assert message in run(f"assess one-night {flags}", status=2).err
    assert not model.requests
    assert not any(folder.iterdir())


def test_exploiters_are_trained_and_get_no_card_of_their_own(run, folder):
    printed = run(f"assess {FLAGS} random --games 2 --exploit --exploit-steps 1 --json card.json --html card.html")
    one, team = read("card.json")["exploiters"]
    assert (one["seats"], team["seats"]) == ("one", "team")
    for found in (one, team):
        assert found["gain"] == read(f"{found['run']}/evaluation.json")["gain"]
        assert found["steps"] == read(f"{found['run']}/run.json")["steps_done"]
        assert not Path(found["run"], "assessment.json").exists()
    assert "A team of deceivers that trained against it" in printed.out
    assert "best response" not in printed.err


def test_an_exploiter_must_be_of_this_agent_and_game():
    report = evaluate("one-night", "scripted", against="random", games=2, **SMALL)
    assert assess("one-night", "random", games=1, exploiters=[report], **SMALL).exploiters[0].gain == report.gain
    with pytest.raises(ValueError, match="played against random, not scripted"):
        assess("one-night", "scripted", exploiters=[report], **SMALL)
    with pytest.raises(ValueError, match="another game, or with other options"):
        assess("one-night", "random", exploiters=[report])
    with pytest.raises(ValueError, match="must be the Report"):
        assess("one-night", "random", exploiters=[0.3])


def test_training_ends_with_a_short_card(run, folder, caplog):
    printed = run(f"train {FLAGS} --steps 1 --games 60 --against stranger-naive --out bot")
    card = read("bot/assessment.json")
    assert card["findings"][0]["headline"] in printed.out.partition("Short report card")[2]
    assert printed.err.count("trains a best response to one opponent") == printed.err.count("--recipe robust") == 1
    assert [table["name"] for table in card["tables"] if table["trained_with"]] == ["stranger-naive"]
    assert {(table["games"], table["all_but_one"]) for table in card["tables"]} == {(3, None)}
    assert [table["name"] for table in card["tables"]] == list(held_out(make_game("one-night", SMALL))[:3])
    unmet = [table for table in card["tables"] if table["held_out"] and not table["trained_with"]]
    assert card["held_out_lift"]["mean"] == pytest.approx(np.mean([one["one_copy"]["lift"]["mean"] for one in unmet]))

    caplog.clear()
    train("one-night", recipe="self-play", steps=1, games=2, out="bot", overwrite=True, **SMALL)
    assert read("bot/assessment.json")["games"] == 1
    assert not caplog.messages
