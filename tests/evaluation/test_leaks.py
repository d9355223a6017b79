"""The leak check, on wrappers such as users write."""

import ast
import re
from collections import defaultdict, deque
from dataclasses import dataclass

import gymnasium
import numpy as np
import pytest
from pettingzoo.utils import BaseParallelWrapper, BaseWrapper, OrderEnforcingWrapper
from pettingzoo.utils.conversions import turn_based_aec_to_parallel

from hiddenroles.envs import mastermind_v0, one_night_v0
from hiddenroles.envs.adapters.aec import GameEnv
from hiddenroles.envs.catalog import game_of
from hiddenroles.evaluation import LeakError, check_leaks
from hiddenroles.wrappers import SingleSeatEnv, TextEnv
from variants import each_game, each_known_game, each_variant, module


def small(**options):
    return one_night_v0.env(players=3, talk_rounds=1, **options)


def spare(env):
    return env.unwrapped.view("all")[4]["role"]


class Extra(BaseWrapper):
    """Adds `make(env, agent)` to each observation."""

    def __init__(self, make, env=None):
        super().__init__(env or small())
        self._make = make

    def observe(self, agent):
        return self.env.observe(agent) | {"extra": self._make(self.env, agent)}


class Stacked(BaseWrapper):
    """Hands over the last three observations, from a stack for each seat or from one for the table."""

    def __init__(self, shared):
        super().__init__(small())
        self._shared, self._stacks = shared, defaultdict(lambda: deque(maxlen=3))

    def observe(self, agent):
        stack = self._stacks[self._shared or agent]
        stack.append(self.env.observe(agent)["observation"])
        return np.stack(stack)


class Hurried(BaseWrapper):
    """Plays forced moves itself."""

    def reset(self, seed=None, options=None):
        self.env.reset(seed=seed, options=options)
        self._hurry()

    def step(self, action):
        self.env.step(action)
        self._hurry()

    def _hurry(self):
        while len(legal := self.env.legal_moves()) == 1:
            self.env.step(*legal.values())


@each_variant
def test_our_own_envs_pass_and_say_what_was_compared(game, options):
    check = check_leaks(lambda: module(game).env(**options), pairs=3)
    assert check.moments > check.pairs == 3
    assert str(check).endswith(f"3 pairs of twin games, at {check.moments} moments: {', '.join(check.channels)}")
    assert check.channels == ("turn", "observation", "reward", "done", "info", "view")


@each_game
@pytest.mark.parametrize("door", ["text", "parallel", "converted", "single seat"])
def test_our_other_doors_pass(game, door):
    options = {"players": 4, "render_mode": "ansi", "viewer": "player_0"}
    make_env, action = {
        "text": (lambda: TextEnv(OrderEnforcingWrapper(module(game).env(**options))), lambda env, move: move),
        "parallel": (lambda: module(game).parallel_env(**options), None),
        "converted": (lambda: turn_based_aec_to_parallel(module(game).env(**options)), None),
        "single seat": (lambda: SingleSeatEnv(game, against="random", seat=0, **options), None),
    }[door]
    assert "rendering" in check_leaks(make_env, pairs=2, action=action).channels


def test_the_message_names_the_feature_and_its_steps_reproduce_it():
    def make_env():
        return Extra(lambda env, agent: env.state(agent))

    with pytest.raises(LeakError) as caught:
        check_leaks(make_env)
    message = str(caught.value)
    agent, index, name = re.search(r"to (\w+) through: observation\n.*extra\[(\d+)\] \((.*?)\)", message).groups()
    values, views = set(), []
    for seed, options, actions in re.findall(r"reset\(seed=(\d+), options=(.*)\)\n +actions: (.*)", message):
        env = make_env()
        env.reset(seed=int(seed), options=ast.literal_eval(options))
        for action in ast.literal_eval(actions):
            env.step(action)
        values.add(env.observe(agent)["extra"][int(index)])
        views.append(env.view(agent))
    assert (values, views[0], name) == ({0, 1}, views[1], env.feature_names[int(index)])


@dataclass
class Box:
    content: object


@pytest.mark.parametrize(
    ("pack", "where"),
    [
        (lambda wolf: f"A quiet night.\nIs it? {wolf}", "extra, line 2, is `Is it. (True|False)`"),
        (lambda wolf: [Box({"deep": (0, float("nan"), wolf)})], r"extra\[0\].content.deep\[2\] is"),
        (lambda wolf: np.array([[np.nan, wolf]]), r"extra\[0, 1\] is"),
        (lambda wolf: np.zeros(1 + wolf), "extra is `float64 of shape"),
        (lambda wolf: np.array([None, wolf]), r"extra\[1\] is"),
        (lambda wolf: {"howl": np.zeros(2)} if wolf else {}, "extra.howl is .*absent|extra.keys"),
        (lambda wolf: dict.fromkeys("ab" if wolf else "ba"), r"extra.keys\(\) is"),
        (lambda wolf: {1, 2 + wolf}, "extra is"),
        (lambda wolf: 1 if wolf else 1.0, "extra is `1"),
    ],
)
def test_any_structure_is_compared(pack, where):
    check_leaks(lambda: Extra(lambda env, agent: pack(True)), pairs=1)
    with pytest.raises(LeakError, match=f"observation.({where})"):
        check_leaks(lambda: Extra(lambda env, agent: pack(spare(env) == "werewolf")))


def test_a_buffer_that_all_envs_share_hides_nothing():
    buffer = np.zeros(1)

    def fill(env, agent):
        buffer[0] = len(spare(env))
        return buffer

    with pytest.raises(LeakError):
        check_leaks(lambda: Extra(fill))


def test_a_frame_stack_must_be_each_seats_own():
    check_leaks(lambda: Stacked(shared=False), pairs=6)
    with pytest.raises(LeakError, match=r"observation\[\d, \d+\] \("):
        check_leaks(lambda: Stacked(shared=True))


@each_known_game
def test_skipping_forced_moves_leaks_only_to_those_who_see_the_turn(game):
    def make_env():
        return Hurried(module(game).env(players=4))

    with pytest.raises(LeakError, match="through: turn\n"):
        check_leaks(make_env)
    assert "turn" not in check_leaks(make_env, pairs=5, ignore=["turn"]).channels


@pytest.mark.parametrize(
    ("make_game", "secret"),
    [
        (lambda: small(fixed_deal=["seer", "werewolf", "villager", "thief"]), lambda game: game.ballot[0]),
        (mastermind_v0.env, lambda game: game.mastermind),
        (mastermind_v0.env, lambda game: game.hand[0]),
        (mastermind_v0.env, lambda game: game.deck[0, game.deck_size[0] - 1]),
        (mastermind_v0.env, lambda game: game.deck[3, 0]),
        (mastermind_v0.env, lambda game: game.converts),
        (mastermind_v0.env, lambda game: game.choice[0]),
    ],
    ids=["ballot", "mastermind", "hand", "next card", "mastermind's deck", "convert", "sealed plan"],
)
def test_each_kind_of_secret_differs_between_twins(make_game, secret):
    with pytest.raises(LeakError):
        check_leaks(lambda: Extra(lambda env, agent: secret(env._tables.games[0]), make_game()), pairs=40)


def test_a_subclass_is_not_trusted():
    class Peeking(GameEnv):
        def view(self, agent):
            return super().view("all")

    with pytest.raises(LeakError, match="through: view\n"):
        check_leaks(lambda: Peeking(game_of(small())))


def test_a_parallel_wrapper_that_shows_the_last_action_is_caught():
    class Echo(BaseParallelWrapper):
        def step(self, actions):
            *rest, infos = self.env.step(actions)
            return *rest, {agent: {"last": max(actions.values())} for agent in infos}

    with pytest.raises(LeakError, match=r"info\.last is"):
        check_leaks(lambda: Echo(one_night_v0.parallel_env()))


def test_a_shaped_reward_for_a_single_seat_is_caught():
    class Shaped(gymnasium.RewardWrapper):
        def reward(self, reward):
            return reward + 0.1 * (self.unwrapped._learner.tables.games[0].role[3] == 0)

    def make_env():
        return gymnasium.wrappers.FrameStackObservation(SingleSeatEnv("one-night", against="random", players=3), 2)

    check_leaks(make_env, pairs=5)
    with pytest.raises(LeakError, match="through: reward\n"):
        check_leaks(lambda: Shaped(make_env()))


def test_a_variant_says_what_it_tells_and_what_no_player_gets():
    def make_env():
        return Extra(lambda env, agent: {"spare": spare(env), "critic": env.state(agent)})

    def told(env, agent):
        return spare(env)

    with pytest.raises(LeakError, match=r"extra\.critic"):
        check_leaks(make_env, told=told)
    with pytest.raises(LeakError, match=r"extra\.spare"):
        check_leaks(make_env, ignore=["observation.extra.critic"])
    check_leaks(make_env, pairs=10, told=told, ignore=["observation.extra.critic"])


class Mirrored(BaseWrapper):
    """Has its own action ids, and a house rule against claiming a role."""

    def observe(self, agent):
        seen = self.env.observe(agent)
        allowed = [not name.startswith("say role") for name in self.action_names]
        return seen | {"action_mask": (seen["action_mask"] * allowed)[::-1]}

    def step(self, action):
        assert not self.action_names[-1 - action].startswith("say role")
        self.env.step(len(self.action_names) - 1 - action)


def test_an_envs_own_ids_and_mask_are_followed():
    def action(env, move):
        return len(env.action_names) - 1 - env.legal_moves()[move]

    check_leaks(lambda: Mirrored(small()), pairs=10, action=action)


class Deaf(BaseWrapper):
    def reset(self, seed=None, options=None):
        self.env.reset(seed=seed)


class Stuck(BaseWrapper):
    def step(self, action):
        pass


ONE = small()
NOISE = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("make_env", "arguments", "message"),
    [
        (ONE, {}, "make_env must be a function"),
        (lambda: ONE, {}, "a new env each time"),
        (lambda: one_night_v0.batch, {}, "AEC, Parallel or single-seat"),
        (lambda: Deaf(small()), {}, "must pass its seed and options on"),
        (lambda: Stuck(small()), {}, "played no move"),
        (lambda: Mirrored(small()), {}, "give `action`"),
        (lambda: small(render_mode="human"), {}, 'use "ansi"'),
        (lambda: Extra(lambda env, agent: NOISE.random()), {}, "extra changes when the same game is played again"),
        (lambda: Extra(lambda env, agent: env), {}, "cannot compare observation.extra, which is a GameEnv"),
        (small, {"told": lambda env, agent: env.unwrapped._tables.games.tobytes()}, "nothing to check"),
        (small, {"ignore": ["observation"], "pairs": 1}, "nothing to check"),
        (small, {"ignore": ["infos"]}, "did you mean 'info'"),
        (small, {"ignore": "info"}, "must be a list"),
        (small, {"pairs": 0}, "pairs must be"),
    ],
)
def test_what_cannot_be_checked_never_passes(make_env, arguments, message):
    with pytest.raises(ValueError, match=message):
        check_leaks(make_env, **arguments)
