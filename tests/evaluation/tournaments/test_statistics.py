import numpy as np
import pytest

from hiddenroles.evaluation.tournaments.ratings import rate
from hiddenroles.evaluation.tournaments.scoreboard import Scoreboard
from hiddenroles.evaluation.tournaments.standings import compare
from simulated import RATINGS, simulate, win_rates

HOSTS = range(4)


def test_each_sides_ratings_are_recovered():
    truth = np.array([[100, -100], [0, 150], [-20, 0], [-80, -50]])
    board = simulate(0, 8000, truth)
    for side, aspect in enumerate(["detecting", "deceiving"]):
        found = [rating.mean for rating in rate(board.counts(aspect), HOSTS, 1)]
        assert found == pytest.approx(truth[:, side], abs=8)


def test_rating_intervals_cover_the_truth():
    covered = [
        rating.low <= truth <= rating.high
        for seed in range(50)
        for rating, truth in zip(rate(simulate(seed, 30).counts("overall"), HOSTS, 150), RATINGS[:, 0], strict=True)
    ]
    assert 0.9 <= np.mean(covered) <= 0.985


def test_differences_cover_the_truth_and_equal_agents_are_seldom_told_apart():
    counts, truth = [simulate(seed, 30).counts("overall") for seed in range(400)], win_rates(RATINGS)
    differences = [compare(each, 0, 1, 30, 64)["difference"] for each in counts]
    assert 0.925 <= np.mean([d["low"] <= truth[0] - truth[1] <= d["high"] for d in differences]) <= 0.975
    assert 0.025 <= np.mean([compare(each, 2, 3, 30, 64)["told_apart"] for each in counts]) <= 0.075


def test_the_further_deals_that_are_asked_for_settle_it_about_four_times_in_five():
    close = np.array([[0, 0], [0, 0], [-20, -20], [-20, -20]])
    gap = win_rates(close)[0] - win_rates(close)[2]
    pilots = (compare(simulate(seed, 50, close).counts("overall"), 0, 2, 50, 64) for seed in range(100))
    pilot = min(pilots, key=lambda compared: abs(compared["difference"]["mean"] - gap))
    assert pilot["more_games_played"] == 64 * pilot["more_games"]
    deals = 50 + pilot["more_games"]
    settled = [compare(simulate(s, deals, close).counts("overall"), 0, 2, deals, 64)["told_apart"] for s in range(60)]
    assert 0.65 <= np.mean(settled) <= 0.95


def test_sharing_deals_saves_nothing_when_they_share_no_luck():
    generator, board = np.random.default_rng(0), Scoreboard(2, [0, 1])
    board.add(np.arange(5000), generator.random((5000, 5)) < 0.3, generator.random((5000, 2, 2, 5)) < 0.4)
    assert compare(board.counts("overall"), 0, 1, 5000, 12)["saving"] == pytest.approx(1, abs=0.15)


def test_an_agent_gains_no_rating_from_missing_its_hardest_side():
    generator, board = np.random.default_rng(0), Scoreboard(2, [1])
    deceiving = generator.random((4000, 5)) < 0.5
    won = generator.random((4000, 2, 1, 5)) < np.where(deceiving, 0.2, 0.8)[:, None, None]
    left_out = np.zeros_like(won)
    left_out[:, 0, 0] = deceiving
    board.add(np.arange(4000), deceiving, won, left_out)
    assert rate(board.counts("overall"), [1], 1)[0].mean == pytest.approx(0, abs=15)
    assert rate(board.counts("deceiving"), [1], 1)[0] is None


def test_a_clean_sweep_has_a_finite_rating_and_a_wide_interval():
    board, won = Scoreboard(2, [1]), np.zeros((20, 2, 1, 5), bool)
    won[:, 1, 0, :2] = True
    board.add(np.arange(20), np.zeros((20, 5), bool), won)
    swept = rate(board.counts("overall"), [1], 200)[0]
    assert -5000 < swept.low < swept.mean - 300 < swept.high - 500 < -500
