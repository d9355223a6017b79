import json
import re

import numpy as np
import pytest

from hiddenroles.common.intervals import Contrast
from hiddenroles.envs import mastermind_v0
from hiddenroles.envs.core.option_text import parse_sweep
from hiddenroles.evaluation import evaluate, playtest
from support import events
from variants import each_known_game


class Last:
    def choose(self, view, moves):
        return moves[-1]


def test_the_figures_equal_the_same_games_counted_from_their_events():
    env, games = mastermind_v0.env(), []
    for number in range(60):
        env.reset(seed=2, options={"game": number})
        while legal := env.legal_moves():
            env.step(max(legal.values()))
        gains = [event for event in events(env, "all", "gain") if event["card"] == "quick_search"]
        game = {
            "result": env.result(),
            "rounds": len(events(env, "all", "round")),
            "drawn": sum(event["source"] in ("deal", "search", "discards") for event in gains),
            "used": sum(event["move"] == "play quick_search" for event in events(env, "all", "secret_move")),
            "holders": {event["agent"] for event in gains if event["source"] == "deal"},
        }
        games.append(game)
    found = playtest("mastermind", Last, games=60, seed=2)

    def mean(values):
        return pytest.approx(np.mean(list(values)))

    results, card = [game["result"] for game in games], found["cards"]["quick_search"]
    assert found["by_seat"]["player_3"]["mean"] == mean("player_3" in result.winners for result in results)
    assert found["by_ending"]["monster"]["mean"] == mean(result.ending == "monster" for result in results)
    assert found["length"]["rounds"]["mean"]["mean"] == mean(game["rounds"] for game in games)
    assert (card["drawn"]["mean"], card["used"]["mean"]) == tuple(
        mean(g[key] for g in games) for key in ("drawn", "used")
    )
    wins = {True: [], False: []}
    for game, result in zip(games, results, strict=True):
        for agent in (agent for agent, role in result.dealt_roles.items() if role != "mastermind"):
            wins[agent in game["holders"]].append(agent in result.winners)
    assert card["shift"]["other seats"]["mean"] == pytest.approx(np.mean(wins[True]) - np.mean(wins[False]))


@each_known_game
def test_a_playtest_agrees_with_evaluate_and_writes_a_self_contained_page(game, tmp_path):
    found = playtest(game, games=80, sweep={"talk_rounds": [0, 1]}, out=tmp_path / "report.html")
    for role, scores in evaluate(game, "scripted", games=80).by_role.items():
        assert found["by_role"][role]["mean"] == scores.baseline_win_rate.mean
    assert sum(rate["mean"] for rate in found["by_side"].values()) == pytest.approx(1)
    assert found["by_players"]["5"] == found["by_side"] != found["by_players"]["6"]
    assert json.loads(json.dumps(found, allow_nan=False)) == found
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "Sweep: talk_rounds" in page
    assert page.count("<svg") > 30
    assert not re.search(r"<script|<link|src=|href=|url\(", page)


def test_a_sweep_pairs_its_values_on_the_same_deals():
    found = playtest("mastermind", games=300, players=4, sweep={"cards.tentacles": [2, 0, 2]})
    usual, gentle, again = found["sweeps"]["cards.tentacles"]
    assert gentle["options"]["cards"] == {"tentacles": 0}
    assert again["difference"]["explorers"]["mean"] == 0
    change, alone = gentle["difference"]["explorers"], gentle["by_side"]["explorers"]
    assert change["mean"] == pytest.approx(alone["mean"] - usual["by_side"]["explorers"]["mean"])
    assert change["high"] - change["low"] < alone["high"] - alone["low"]


def test_a_name_stays_text_in_the_page(tmp_path):
    agent = type("<img src=x onerror=alert(1)>", (Last,), {})
    playtest("one-night", agent, games=2, out=tmp_path / "report.html")
    assert "&lt;img src=x" in (tmp_path / "report.html").read_text("utf-8")


def test_a_given_deck_is_played_only_at_the_sizes_that_it_fits():
    found = playtest("one-night", games=5, deck=["werewolf", *["villager"] * 6])
    assert list(found["by_players"]) == ["5", "6"]


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ({"max_round": [1, 2]}, "did you mean 'max_rounds'"),
        ({"max_rounds": [5, 99]}, "1 to 30"),
        ({"players": [5]}, "2 to 64"),
    ],
)
def test_a_bad_sweep_is_refused(sweep, message):
    with pytest.raises(ValueError, match=message):
        playtest("mastermind", sweep=sweep)


def test_sweeps_are_split_at_the_outer_commas():
    assert parse_sweep('Cards={"heal":0,"redo":0},{"heal":2}') == ("cards", [{"heal": 0, "redo": 0}, {"heal": 2}])
    assert parse_sweep("obstacle_chance=0,1/6,0.5") == ("obstacle_chance", [0, "1/6", 0.5])


def test_a_shifts_interval_covers_the_truth_when_seats_win_together():
    generator, covered = np.random.default_rng(0), []
    for _ in range(500):
        holds = generator.random((200, 5)) < 0.2
        won = generator.random((200, 1)) < 0.4 + 0.1 * holds
        contrast = Contrast()
        contrast.add(won, holds, ~holds)
        covered.append(contrast.estimate().low <= 0.1 <= contrast.estimate().high)
    assert 0.92 < np.mean(covered) < 0.98


def test_a_shift_is_not_certain_because_a_few_seats_agree():
    holds, contrast = np.arange(2) == np.zeros((20, 1)), Contrast()
    contrast.add(holds, holds, ~holds)  # twenty holders won, and twenty others lost
    assert contrast.estimate().low < 0.75 < contrast.estimate().mean == 1


def test_a_function_is_not_taken_for_the_built_in_agent_of_its_name():
    def random(observation, mask):
        return mask / mask.sum(axis=1, keepdims=True)

    assert list(playtest("one-night", random, games=2)["by_players"]) == ["5"]


def test_a_stopped_playtest_still_writes_its_page(tmp_path):
    class Tiring(Last):
        asked = 0

        def __init__(self):
            Tiring.asked += 1
            if Tiring.asked > 3 * 3:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        playtest("one-night", Tiring, games=50, players=3, out=tmp_path / "report.html")
    assert "3 games of one_night-v0" in (tmp_path / "report.html").read_text("utf-8")
