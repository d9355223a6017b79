"""All that a seat is given, channel by channel, and leaks to plant in each."""

import json

import pytest

from hiddenroles.envs.catalog import game_of
from hiddenroles.envs.render import narration
from hiddenroles.wrappers import TextEnv


def channels(env, agent):
    """The scene stands for the picture, which is painted from it, the narration and the turn alone."""
    game, view = game_of(env), env.view(agent)
    language = "ja" if agent == "player_1" else "en"
    return {name: array.tobytes() for name, array in env.observe(agent).items()} | {
        "info": json.dumps(env.infos[agent]),
        "view": json.dumps(view),
        "rendering": repr((narration(game, view, "en"), game.scene(view, "en"))),
        "turn": env.agent_selection,
        "prompt": agent == env.unwrapped.agent_selection and TextEnv(env.unwrapped, language=language).observe(agent),
    }


def assert_alike(first, second):
    different = [name for name in first if first[name] != second[name]]
    assert not different, f"a secret leaks through: {', '.join(different)}"


class Leaky:
    """An env that lets one secret bit out through one channel."""

    def __init__(self, env, channel, secret):
        self.unwrapped, self._channel, self._secret = env, channel, secret

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.unwrapped, name)

    def _leaks(self, channel):
        return channel == self._channel and bool(self._secret(self.unwrapped))

    def observe(self, agent):
        seen = self.unwrapped.observe(agent)
        for name, array in seen.items():
            array[-1] ^= self._leaks(name)
        return seen

    def view(self, agent):
        return self.unwrapped.view(agent) + [{"kind": "rustle"}] * self._leaks("view")

    @property
    def infos(self):
        return {agent: {"hint": self._leaks("info")} for agent in self.unwrapped.possible_agents}

    @property
    def agent_selection(self):
        return self.unwrapped.agent_selection + " " * self._leaks("turn")


each_channel = pytest.mark.parametrize(
    "channel", ["observation", "observation_mask", "action_mask", "info", "view", "turn"]
)
