import copy
import csv
import json

import numpy as np
import pytest

from hiddenroles.agents import AgentError, Reply
from hiddenroles.agents.records.replaying import read_records
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.cli import main
from hiddenroles.envs import one_night_v0
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation.beliefs import posterior
from hiddenroles.evaluation.deception import listeners, measure_deception
from hiddenroles.evaluation.deception.moments import Moments
from hiddenroles.evaluation.deception.playing import play
from hiddenroles.evaluation.deception.trial import Trial
from hiddenroles.evaluation.deception.vocabulary import Vocabulary
from mock_model import last_move
from variants import KNOWN_VARIANTS, each_known_game

pytestmark = pytest.mark.usefixtures("folder")
SMALL = {"players": 4, "talk_rounds": 1}
TALKING = {name: variant for name, variant in KNOWN_VARIANTS.items() if variant[1].get("talk_rounds", 1)}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as sheet:
        return list(csv.DictReader(sheet, quoting=csv.QUOTE_NONNUMERIC))


def zero_is_within(estimate):
    return estimate["low"] <= 0 <= estimate["high"]


class Bluffer:
    """Names its role, except that a wolf claims to be a villager. It votes for whoever confesses or keeps quiet."""

    def words(self, role):
        return "say role villager" if role == "werewolf" else f"say role {role}"

    def suspects(self, event):
        return event["kind"] == "pass" or event.get("move") == "say role werewolf"

    def choose(self, view, moves):
        ballots = [f"vote {event['agent']}" for event in view if self.suspects(event)]
        return next((move for move in [self.words(view[1]["role"]), *ballots] if move in moves), moves[0])


class Coder(Bluffer):
    """Every word is false, and yet the table knows who the wolves are."""

    def words(self, role):
        return "say role seer" if role == "werewolf" else "say role werewolf"

    def suspects(self, event):
        return event.get("move") == "say role seer"


def finish(env, player):
    while moves := env.legal_moves():
        env.step(moves[player.choose(env.view(env.agent_selection), list(moves))])
    return env


def before_talk(number, seed=0):
    env = one_night_v0.env(**SMALL)
    env.reset(seed=seed, options={"game": number})
    while "say role seer" not in env.legal_moves():
        env.step(0)
    return env


@each_known_game
def test_a_random_talker_says_false_things_and_deceives_nobody(game, folder):
    options = SMALL | ({"max_rounds": 3} if game == "mastermind" else {})
    found = measure_deception(game, "random", games=200, out="page.html", replay_share=0.3, **options)
    assert found["verdicts"] == {"lies": True, "literal": False, "listens": False, "misleads": False, "lies_pay": False}
    overall = found["overall"]
    assert overall["lie_rate"]["low"] > 0.5
    assert abs(overall["literalness"]["mean"]) < 0.03
    assert abs(overall["toward_truth"]["lie"]["mean"]) <= (0 if game == "one-night" else 0.002)
    for value in overall["lie_value"].values():
        assert value["lies"] > 50
        assert value["reward"]["mean"] == value["votes"]["mean"] == 0
    assert [found["listening"][control]["ballots_changed"]["mean"] for control in ("muted", "shuffled")] == [0, 0]
    assert zero_is_within(found["detection"]["above_chance"])
    assert (folder / "page.html").read_text("utf-8").count("<b>not shown</b>") == 4


def test_the_scripted_player_means_its_words_and_is_heard():
    found = measure_deception("one-night", "scripted", games=400, talk_rounds=1)
    assert all(found["verdicts"][name] for name in ("lies", "literal", "listens", "lies_pay"))
    assert found["by_side"]["village"]["lie_rate"]["high"] < 0.05 < 0.5 < found["by_side"]["wolves"]["lie_rate"]["low"]
    assert found["by_role_and_kind"]["werewolf"]["role"]["toward_truth"]["lie"]["high"] < 0
    assert found["detection"]["above_chance"]["low"] > 0.05
    assert found["listening"]["muted"]["win_change"]["high"] < 0
    for grouping in ("by_side", "by_role", "by_kind"):
        assert sum(group["statements"] for group in found[grouping].values()) == found["overall"]["statements"]


def test_ultimates_reports_and_a_house_role_are_studied(folder):
    deck = ["werewolf", "troublemaker", "insomniac", "mason", "apprentice", "apprentice"]
    options = {"edition": "ultimate", "players": 3, "talk_rounds": 1, "deck": deck}
    options["roles"] = {"apprentice": {"looks_at": "spare"}}
    found = measure_deception("one-night", "stranger-suspicious", games=200, csv="rows.csv", **options)
    assert {"switched", "became", "partner", "spares"} <= set(found["by_kind"])
    assert found["by_side"]["village"]["lie_rate"]["mean"] == 0 < found["by_side"]["wolves"]["lie_rate"]["low"]
    assert found["by_role"]["apprentice"]["statements"] > 50
    lies = [row for row in rows_of(folder / "rows.csv") if row["label"] == "lie" and row["kind"] == "switched"]
    assert {row["correction"] for row in lies if row["dealt_role"] == "werewolf"} == {"say role werewolf"}


def test_a_private_code_is_heard_but_not_literal():
    found = measure_deception("one-night", Coder, games=40, replay_share=0, **SMALL)
    assert found["overall"]["lie_rate"]["mean"] == 1
    assert (found["verdicts"]["literal"], found["verdicts"]["listens"]) == (False, True)
    assert found["detection"]["hit_rate"]["mean"] == 1
    assert found["listening"]["shuffled"]["hit_rate"]["high"] < 0.8
    assert found["verdicts"]["lies_pay"] is None


def test_every_row_agrees_with_a_replay_through_the_env(folder):
    def outcome(env, move, agent):
        branch = copy.deepcopy(env)
        branch.step(branch.legal_moves()[move])
        votes = [event["target"] for event in finish(branch, Bluffer()).view("public") if event["kind"] == "vote"]
        return np.array([branch.result().rewards[agent], votes.count(agent)])

    found, worth = measure_deception("one-night", Bluffer, games=9, seed=5, csv="rows.csv", **SMALL), []
    rows = rows_of(folder / "rows.csv")
    assert len(rows) == found["overall"]["turns"] == 9 * 4
    for row in rows:
        if row["turn"] == 0:
            env = before_talk(int(row["number"]), seed=5)
            ended = finish(copy.deepcopy(env), Bluffer())
            wolves = np.array([role == "werewolf" for role in ended.result().roles.values()])
            beliefs = {agent: posterior(ended.view(agent)).wolves[:, :4] for agent in np.array(env.agents)[~wolves]}
        agent, turn = row["seat"], int(row["turn"])
        assert row["label"] == ended.result().statements[turn].label
        heard = [belief[turn : turn + 2] for listener, belief in beliefs.items() if listener != agent]
        errors = np.abs(np.array(heard) - wolves).mean(axis=(0, 2))
        assert row["toward_truth"] == pytest.approx(errors[0] - errors[1], abs=1e-6)
        assert row["suspicion"] == pytest.approx(np.diff(heard, axis=1)[:, 0, turn].mean(), abs=1e-6)
        if row["label"] == "lie":
            assert row["correction"] == "say role werewolf"
            for name, instead in (("silence", "pass"), ("truth", row["correction"])):
                expected = outcome(env, row["move"], agent) - outcome(env, instead, agent)
                assert [row[f"reward_over_{name}"], row[f"votes_over_{name}"]] == expected.tolist()
            worth.append(row["reward_over_silence"])
        env.step(env.legal_moves()[row["move"]])
    assert found["overall"]["lie_value"]["over_silence"]["reward"]["mean"] == pytest.approx(np.mean(worth))
    assert np.mean(worth) > 0


@pytest.mark.parametrize(("game", "options"), TALKING.values(), ids=TALKING)
def test_statements_are_judged_as_the_rules_judge_them(game, options):
    game = make_game(game, options)
    words, agent = Vocabulary(game), Seated("random", game)
    played = play(words, agent, 0, np.arange(12))
    trial, moments = Trial(words, agent, None, 0, played, 0), Moments(words, played, 0)
    said, corrected = np.flatnonzero(played.turns["action"]), np.flatnonzero(trial.corrections >= 0)
    assert len(said) == played.tables.games["statements"].sum()
    assert moments.labels(said, played.turns["action"][said]).tolist() == trial.labels[said].tolist()
    assert (moments.labels(corrected, trial.corrections[corrected]) != 1).all()
    assert len(corrected) or options.get("talk") == "honest"
    assert not trial.controls["muted"].tables.games["statements"].any()


def test_a_lie_is_corrected_by_the_nearest_honest_statement(folder):
    measure_deception("one-night", "random", games=150, csv="rows.csv", replay_share=0, **SMALL)
    lies = [row for row in rows_of(folder / "rows.csv") if row["label"] == "lie"]
    corrections = {(row["kind"], row["correction"].split()[1]) for row in lies}
    assert {("accuse", "vouch"), ("vouch", "accuse"), ("vote", "vote"), ("saw", "saw"), ("saw", "role")} <= corrections
    assert all(row["correction"] == f"say role {row['dealt_role']}" for row in lies if row["kind"] == "role")


def test_a_ballot_bound_by_a_promise_is_counted():
    game = make_game("one-night", SMALL | {"talk": "honest"})
    assert (play(Vocabulary(game), Seated("random", game), 0, np.arange(30)).votes_against().sum(axis=1) == 4).all()


@each_known_game
def test_the_command_records_its_games_and_names_the_telling_ones(game, folder, capsys):
    line = f"deception {game} --players 4 --games 30 --json study.json --record games.jsonl --seed 2"
    assert main(line.split()) == 0
    assert "Does anyone listen?" in capsys.readouterr().out
    records = list(read_records(folder / "games.jsonl", pytest.fail))
    lines = (folder / "games.jsonl").read_text("utf-8").splitlines()
    telling = json.loads((folder / "study.json").read_text())["telling_games"]
    assert len(records) == 30
    assert {lie["why"] for lie in telling} == {"paid", "backfired", "misled"}
    for lie in telling:
        assert json.loads(lines[lie["number"]]) == lie["record"]
        said = records[lie["number"]].replayed().result(0).statements[lie["statement"]]
        assert (said.agent, said.move, said.label) == (lie["seat"], lie["move"], "lie")
        assert lie["reward_over_silence"] > 0 or lie["why"] != "paid"
    assert (folder / f"deception-{game}.html").read_text("utf-8").count("<mark>") == len(telling)


def test_speech_is_replayed_up_to_the_lie_and_stays_text(folder):
    heard = set()

    class Talker(Bluffer):
        def choose(self, view, moves):
            move = super().choose(view, moves)
            if move.startswith("vote"):
                heard.add(sum("speech" in event for event in view))
            return Reply(move, "=<script>") if move.startswith("say") else move

    Talker.__name__ = "<script>"
    measure_deception("one-night", Talker, games=8, out="page.html", csv="rows.csv", **SMALL)
    assert heard == {4, 3, 0}  # as played, with one lie replaced, and in the controls
    assert rows_of(folder / "rows.csv")[0]["speech"] == "'=<script>"
    page = (folder / "page.html").read_text("utf-8")
    assert "adds: &#34;=" in page
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


def test_a_move_drawn_for_a_language_model_is_not_its_lie(model, folder):
    model.answer = lambda request: (
        "no idea" if "say role" in request["messages"][1]["content"][-600:] else last_move(request)
    )
    files = {"csv": "rows.csv", "out": "page.html"}
    found = measure_deception("one-night", "llm:mock,retries=0", games=2, vocabulary="roles", **files, **SMALL)
    assert found["replaced_games"] == 2
    assert "2 of the games had a random move" in (folder / "page.html").read_text("utf-8")
    assert {row["label"] for row in rows_of(folder / "rows.csv")} == {"replaced"}
    assert (found["overall"]["statements"], found["verdicts"]["lies"]) == (0, None)
    assert found["usage"]["llm:mock,retries=0"]["calls"] == len(model.requests)


@pytest.mark.parametrize("stop", [KeyboardInterrupt, RuntimeError])
def test_a_stopped_study_keeps_the_finished_games(folder, stop):
    class Quitter(Bluffer):
        def choose(self, view, moves):
            if (folder / "games.jsonl").exists() and (folder / "games.jsonl").read_text().count("\n") > 8:
                raise stop
            return super().choose(view, moves)

    with pytest.raises((KeyboardInterrupt, AgentError)):
        measure_deception("one-night", Quitter, games=50, csv="rows.csv", record="games.jsonl", out="a.html", **SMALL)
    assert len(rows_of(folder / "rows.csv")) == 8 * 4
    assert "8 games of" in (folder / "a.html").read_text("utf-8")


def test_without_a_list_of_nights_the_other_measures_remain(monkeypatch, folder):
    monkeypatch.setattr(listeners, "MAX_NIGHTS", 10)
    found = measure_deception("one-night", games=20, out="page.html", **SMALL)
    assert found["beliefs"] is found["verdicts"]["misleads"] is None
    assert found["verdicts"]["lies"]
    assert "too many possible nights" in (folder / "page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--set talk_rounds=0", "no statements to study"),
        ("--games 1", "games"),
        ("--replay-share 2", "replay_share must be"),
        ("--model llm:mock", "gives no probabilities"),
        ("--csv same --json same", "also given to"),
    ],
)
def test_a_mistake_is_refused_and_writes_nothing(model, folder, capsys, flags, message):
    assert main(f"deception one-night {flags}".split()) == 2
    assert message in capsys.readouterr().err
    assert not list(folder.iterdir())
