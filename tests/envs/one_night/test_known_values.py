"""Exact values, derived by playing every case on the engine."""

import itertools
import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from hiddenroles.envs import one_night_v0
from one_night_staging import skip_to, vote
from support import play


def endings_of_every_vote(players, deal):
    """The night is passed. A batch holds the other seats' ballots, and is played once for each of seat 0's."""
    offsets = range(players - 1)
    ballots = np.array(list(itertools.product([0], *[offsets] * (players - 1))))
    batch = one_night_v0.batch(len(ballots), players=players, fixed_deal=deal, talk_rounds=0, skip_forced=True)
    endings = Counter()
    for ballots[:, 0] in offsets:
        while batch.observe()[1][0, 0]:
            batch.step(np.zeros(len(ballots), int))
        for seat in range(players):
            batch.step(batch.action_names.index("vote +1") + ballots[:, seat])
        endings.update(batch.finished().endings.tolist())
    return endings


@pytest.mark.parametrize(
    ("players", "village", "wolves"),
    [(3, "13/40", "3/5"), (5, "29/84", "3275/5376"), (7, "22729/62208", "39479/62208")],
)
def test_random_votes_in_classic_win_at_the_known_rates(players, village, wolves):
    # Under uniform votes only the number of seated wolves matters, so one deal stands for each number.
    others = [role for role in one_night_v0.raw_env(players=players).options["deck"] if role != "werewolf"]
    chances = Counter()
    for seated in range(3):
        deals = Fraction(
            math.comb(2, seated) * math.comb(len(others), players - seated), math.comb(len(others) + 2, players)
        )
        if deals:
            deal = ["werewolf"] * seated + others + ["werewolf"] * (2 - seated)
            for ending, games in endings_of_every_vote(players, deal).items():
                chances[ending] += deals * Fraction(games, (players - 1) ** players)
    assert chances.total() == 1
    assert (chances["village"] + chances["peace"], chances["wolves"]) == (Fraction(village), Fraction(wolves))


# The three-seat game of Jin et al. (arXiv 2405.19946). A wolf's plan is its vote; the thief's is a swap and a vote.
PLANS = ([1, 2], [0, 2], list(itertools.product(["pass", "swap player_0", "swap player_1"], [0, 1])))
UNIFORM = [{plan: Fraction(1, len(plans)) for plan in plans} for plans in PLANS]
HALF, THIRD, SIXTH = Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)
ALWAYS_ROB = [{1: 1}, {0: 1}, {("swap player_0", 0): HALF, ("swap player_1", 1): HALF}]
SOMETIMES_ROB = [
    *UNIFORM[:2],
    {("pass", 0): SIXTH, ("pass", 1): SIXTH, ("swap player_0", 0): THIRD, ("swap player_1", 1): THIRD},
]


def payoff_table(scattered_vote):
    deal = ["werewolf", "werewolf", "thief", "villager"]
    env = one_night_v0.raw_env(players=3, talk_rounds=0, scattered_vote=scattered_vote, fixed_deal=deal)
    table = {}
    for first, second, (swap, third) in itertools.product(*PLANS):
        env.reset(seed=0)
        play(skip_to(env, "thief", 2), swap)
        rewards = vote(env, first, second, third).result().rewards
        table[first, second, (swap, third)] = [Fraction(reward) for reward in rewards.values()]
    return table


def payoff(table, profile, seat):
    return sum(
        math.prod(mix[plan] for mix, plan in zip(profile, plans, strict=True)) * table[plans][seat]
        for plans in itertools.product(*profile)
    )


def nash_conv(table, profile):
    return sum(
        max(payoff(table, [*profile[:seat], {plan: 1}, *profile[seat + 1 :]], seat) for plan in PLANS[seat])
        - payoff(table, profile, seat)
        for seat in range(3)
    )


@pytest.mark.parametrize(("profile", "payoffs"), [(ALWAYS_ROB, "0 0 1"), (SOMETIMES_ROB, "-1/12 -1/12 1/4")])
def test_the_three_seat_game_has_its_known_equilibria(profile, payoffs):
    table = payoff_table("draw")
    assert [payoff(table, profile, seat) for seat in range(3)] == [Fraction(value) for value in payoffs.split()]
    assert nash_conv(table, profile) == 0


@pytest.mark.parametrize(("scattered_vote", "expected"), [("draw", THIRD), ("wolves", HALF)])
def test_uniform_play_in_the_three_seat_game_is_exploitable_by_the_known_amount(scattered_vote, expected):
    assert nash_conv(payoff_table(scattered_vote), UNIFORM) == expected
