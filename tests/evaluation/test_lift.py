import itertools
import json

import numpy as np
import pytest

from hiddenroles.common.intervals import Tally, _t_quantile
from hiddenroles.envs import one_night_v0
from hiddenroles.evaluation import duplicate, evaluate
from variants import each_game

SILENT = {"players": 3, "talk_rounds": 0, "deck": ["werewolf", "villager", "villager", "tanner"]}


def voting(offset):
    return lambda observation, mask: np.eye(3)[[offset] * len(mask)]  # pass, vote +1, vote +2


@pytest.mark.parametrize("seats", ["one", "team"])
def test_the_report_equals_the_same_games_played_by_hand(seats):
    env, rows = one_night_v0.env(**SILENT), []

    def played(number, taken):
        env.reset(seed=9, options={"game": number})
        for seat in range(3):
            env.step(2 if seat in taken else 1)
        return env.result()

    for number, seat in itertools.product(range(60), range(3)):
        agent, baseline = f"player_{seat}", played(number, [])
        roles = list(baseline.dealt_roles.values())
        result = played(number, [s for s in range(3) if roles[s] == roles[seat]] if seats == "team" else [seat])
        rows.append((roles[seat], result.ending, result.rewards[agent], baseline.rewards[agent]))
    roles, endings, rewards, baseline = map(np.array, zip(*rows, strict=True))
    report = evaluate("one-night", voting(2), against=voting(1), games=60, seed=9, seats=seats, **SILENT)
    gains = (rewards > 0).astype(int) - (baseline > 0)
    assert report.games == 60
    assert report.mean_reward.mean == pytest.approx(rewards.mean())
    assert report.baseline_win_rate.mean == pytest.approx((baseline > 0).mean())
    assert report.lift.mean == pytest.approx(gains.mean())
    margin = 2.001 * gains.reshape(60, 3).mean(axis=1).std(ddof=1) / 60**0.5
    assert report.lift.high - report.lift.mean == pytest.approx(margin, rel=1e-3)
    assert report.by_role.keys() == set(roles)
    for role, scores in report.by_role.items():
        assert scores.lift.mean == pytest.approx(gains[roles == role].mean())
    for ending, shares in report.by_ending.items():
        assert shares.share.mean == pytest.approx((endings == ending).mean())


@each_game
def test_an_agent_has_no_lift_over_itself(game):
    report = evaluate(game, "scripted", games=100)
    assert report.lift.low < report.lift.mean == 0 < report.lift.high
    assert report.win_rate == report.baseline_win_rate
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False))["lift"]["mean"] == 0


@each_game
def test_results_depend_on_the_seed_but_not_on_the_block_size(game, monkeypatch):
    whole = evaluate(game, "random", games=30)
    assert evaluate(game, "random", games=30, seed=1).by_role != whole.by_role
    monkeypatch.setattr(duplicate, "_DEALS_AT_ONCE", 7)
    assert evaluate(game, "random", games=30) == whole


@pytest.mark.parametrize("chance", [0.05, 0.5])
def test_intervals_cover_the_truth_when_seats_of_a_deal_go_together(chance):
    generator, covered = np.random.default_rng(0), []
    for _ in range(1000):
        shared, own = generator.random((100, 1)) < chance, generator.random((100, 5)) < chance
        tally = Tally()
        tally.add(np.where(generator.random((100, 5)) < 0.8, shared, own), generator.random((100, 5)) < 0.6)
        covered.append(tally.rate().low <= chance <= tally.rate().high)
    assert 0.92 < np.mean(covered) < 0.98


def test_one_deal_gives_a_wide_interval():
    lift = evaluate("one-night", "random", games=1).lift
    assert lift.high - lift.low > 1.9


@pytest.mark.parametrize(("freedom", "quantile"), [(1, 12.706), (5, 2.571), (10, 2.228), (1000, 1.962)])
def test_t_quantiles(freedom, quantile):
    assert _t_quantile(freedom) == pytest.approx(quantile, rel=1e-3)
