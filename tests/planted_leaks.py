"""What the secrecy tests give to the leak check: an env with all our words, and leaks to plant."""

import pytest
from pettingzoo.utils import BaseWrapper

from hiddenroles.envs.catalog import game_of
from hiddenroles.envs.rendering.renderer import narration
from hiddenroles.evaluation import LeakError, check_leaks
from hiddenroles.wrappers import TextEnv


class Worded(BaseWrapper):
    """Each seat's view also holds its narration, its prompt, and the scene from which its picture is painted."""

    def view(self, agent):
        game, view = game_of(self), self.env.view(agent)
        language = "ja" if agent == "player_1" else "en"
        prompt = agent == self.agent_selection and TextEnv(self.env, language=language).observe(agent)
        return [*view, narration(game, view, "en"), game.scene(view, "en"), prompt]


class Leaky(BaseWrapper):
    """An env that lets one secret bit out through one channel."""

    def __init__(self, env, channel, secret):
        super().__init__(env)
        self._channel, self._secret = channel, secret

    def _leaks(self, channel):
        return channel == self._channel and bool(self._secret(self.env))

    def observe(self, agent):
        seen = self.env.observe(agent)
        for name, array in seen.items():
            array[-1] ^= self._leaks(f"observation.{name}")
        return seen

    def view(self, agent):
        return self.env.view(agent) + [{"kind": "rustle"}] * self._leaks("view")

    @property
    def infos(self):
        return {agent: {"hint": self._leaks("info")} for agent in self.agents}

    @property
    def rewards(self):
        return dict.fromkeys(self.agents, 0.1 * self._leaks("reward"))

    @property
    def truncations(self):
        return dict.fromkeys(self.agents, self._leaks("done"))

    def step(self, action):
        """A seat that has no choice is skipped, but only while the secret holds."""
        self.env.step(action)
        while self._leaks("turn") and len(legal := self.env.legal_moves()) == 1:
            self.env.step(*legal.values())


each_channel = pytest.mark.parametrize(
    "channel",
    [
        "observation.observation",
        "observation.observation_mask",
        "observation.action_mask",
        "info",
        "view",
        "reward",
        "done",
        "turn",
    ],
)


def assert_caught(make_env, channel, secret):
    with pytest.raises(LeakError, match=rf"through: {channel.split('.')[0]}\n.* but {channel}\b"):
        check_leaks(lambda: Leaky(make_env(), channel, secret), pairs=100)
