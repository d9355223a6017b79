"""What the three examples share: arguments, a network, a check on the returns, and the final evaluation."""

import argparse
import json

import numpy as np
import pettingzoo
import torch
from pettingzoo.utils import BaseWrapper

import hiddenroles.envs  # noqa: F401 (registers the ids)
from hiddenroles.evaluation import evaluate

EVALUATION_SEED = 2**40  # no training env gets this one


def parse_arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("game", choices=["one-night", "mastermind"])
    parser.add_argument("--options", type=json.loads, default={}, help="the game's options, as JSON")
    parser.add_argument("--moves", type=int, default=10_000, help="train for at least this many moves")
    parser.add_argument("--games", type=int, default=1_000, help="deals in the final evaluation")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(arguments.seed)
    np.random.seed(arguments.seed)  # noqa: NPY002 (the libraries shuffle with it)
    return arguments


def make_env(arguments):
    """An illegal move raises, so a run that ends has played none."""
    name = f"hiddenroles/{arguments.game.replace('-', '_')}-v0"
    return Audited(pettingzoo.make("aec", name, observation_mask=False, **arguments.options))


class Network(torch.nn.Sequential):
    def __init__(self, inputs, outputs):
        super().__init__(torch.nn.Linear(inputs, 64), torch.nn.ReLU(), torch.nn.Linear(64, outputs))

    def forward(self, observation):
        return super().forward(torch.as_tensor(observation).float())


def masked(logits, action_mask):
    """A finite floor, so that the all-zero mask of a finished game gives no NaN."""
    return logits.masked_fill(torch.as_tensor(action_mask) == 0, -1e9)


class Audited(BaseWrapper):
    """Notes what each move earned the seat that made it, for `check_returns`, and refuses to repeat a game.

    Training does not need it.
    """

    earned = set()  # noqa: RUF012 (one for all envs)
    _last_game = None

    def reset(self, seed=None, options=None):
        super().reset(seed, options)
        self._moves = []

    def step(self, action):
        if action is None:
            return super().step(None)
        agent = self.agent_selection
        self._moves.append((agent, _key(self.observe(agent)["observation"], action)))
        super().step(action)
        if result := self.unwrapped.result():
            if result.number == self._last_game:
                raise AssertionError("the same deal was played twice; seed only an env's first reset")
            self._last_game = result.number
            self.earned.update((key, result.rewards[agent]) for agent, key in self._moves)
        return None


def _key(observation, action):
    return hash((np.asarray(observation, np.int8).tobytes(), int(action)))


def check_returns(observations, actions, returns):
    """The usual trap in turn-based games: a move must be judged by its own seat's final reward."""
    rows = zip(np.asarray(observations), actions.tolist(), returns.flatten().tolist(), strict=True)
    wrong = sum((_key(seen, action), round(value, 2)) not in Audited.earned for seen, action, value in rows)
    if wrong or not len(actions):
        raise AssertionError(f"{wrong} of {len(actions)} returns are not the final reward of the seat that moved")


def report(arguments, actor, moves):
    def policy(observation, action_mask):
        with torch.no_grad():
            return masked(actor(observation), action_mask).softmax(-1).numpy()

    print(f"{moves:,} moves, none illegal, and every return was its own seat's reward")
    for against in ("random", "scripted"):
        result = evaluate(
            arguments.game, policy, against=against, games=arguments.games, seed=EVALUATION_SEED, **arguments.options
        )
        print(f"lift against {against}: {result.lift:+.3f}")
