import dataclasses
import pickle

import numpy as np
import pytest
from pettingzoo.utils import BaseWrapper, OrderEnforcingWrapper

from hiddenroles.agents.runner.wrapped import WrappedEnvs
from hiddenroles.common.errors import InputError
from hiddenroles.envs import mastermind_v0, one_night_v0
from hiddenroles.evaluation import evaluate


class Shifted(BaseWrapper):
    """Pays 5 more at the end, so that even a loser's reward is above 0."""

    def last(self, observe=True):
        seen, reward, terminated, *rest = super().last(observe)
        return seen, reward + 5 * terminated, terminated, *rest


class NoTalk(BaseWrapper):
    def observe(self, agent):
        seen = super().observe(agent)
        seen["action_mask"] *= [not name.startswith("say") for name in self.action_names]
        return seen


class Last:
    def choose(self, view, moves):
        return moves[-1]


@pytest.mark.parametrize(
    ("name", "module", "agent", "seats"),
    [
        ("one-night", one_night_v0, "scripted-bold", "one"),
        ("one-night", one_night_v0, Last, "team"),
        ("mastermind", mastermind_v0, "random", "team"),
    ],
)
def test_wrappers_that_change_nothing_change_no_figure(name, module, agent, seats):
    plan = {"games": 12, "seed": 3, "seats": seats}
    wrapped = evaluate(lambda: OrderEnforcingWrapper(module.env(players=4)), agent, **plan)
    assert "played in the environment made by" in wrapped.notices[0]
    assert dataclasses.replace(wrapped, notices=[]) == evaluate(name, agent, players=4, **plan)


def test_a_changed_reward_is_reported_and_the_rules_still_say_who_won():
    env = Shifted(one_night_v0.env())
    shifted, plain = (evaluate(game, "random", games=20) for game in (lambda: env, "one-night"))
    for end in ("mean", "low", "high"):
        assert getattr(shifted.mean_reward, end) == pytest.approx(getattr(plain.mean_reward, end) + 5)
    assert (shifted.lift, shifted.win_rate, shifted.by_ending) == (plain.lift, plain.win_rate, plain.by_ending)


@pytest.mark.parametrize("against", ["scripted", "trained", "random"])
def test_a_filter_on_talk_binds_every_seat(against):
    heard = []

    class Listener(Last):
        def choose(self, view, moves):
            heard.extend(event["kind"] for event in view)
            return moves[-1]

    evaluate(lambda: NoTalk(one_night_v0.env()), Listener, against=against, games=4)
    assert heard
    assert "say" not in heard


def test_agents_get_the_wrappers_observation():
    class Blind(BaseWrapper):
        def observe(self, agent):
            return super().observe(agent) | {"observation": np.ones(2)}

    def policy(observation, mask):
        assert observation.shape == (len(mask), 2)
        return mask / mask.sum(axis=1, keepdims=True)

    assert evaluate(lambda: Blind(one_night_v0.env()), policy, against=policy, games=2).lift.mean == 0


class Reseeding(BaseWrapper):
    def reset(self, seed=None, options=None):
        super().reset(seed)


class Impatient(BaseWrapper):
    def step(self, action):
        super().step(action)
        self.unwrapped.agents.clear()


@pytest.mark.parametrize(
    ("make_env", "more", "message"),
    [
        (lambda: Reseeding(one_night_v0.env()), {}, "must pass seed and options on"),
        (lambda: Impatient(one_night_v0.env()), {}, "before the rules did"),
        (one_night_v0.parallel_env, {}, "AEC environments"),
        (one_night_v0.env, {"players": 4}, "players cannot be given here"),
        (one_night_v0.env, {"record": "games.jsonl"}, "cannot be recorded"),
    ],
)
def test_what_would_give_a_wrong_figure_is_refused(make_env, more, message):
    with pytest.raises(InputError, match=message):
        evaluate(make_env, "random", games=2, **more)


def test_a_worker_makes_its_own_environments():
    assert pickle.loads(pickle.dumps(WrappedEnvs(one_night_v0.env))).game.id == "one_night-v0"
