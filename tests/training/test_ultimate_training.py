"""The recipe `robust` on Ultimate and house roles."""

import pytest

from hiddenroles.agents import load
from hiddenroles.envs import one_night_v0
from hiddenroles.training import train


def test_robust_trains_a_bot_for_a_house_role(folder, plain_tracer):
    deck = ["werewolf", "apprentice", "hunter", "villager", "villager", "villager"]
    options = {"players": 3, "talk_rounds": 1, "edition": "ultimate", "deck": deck}
    options["roles"] = {"apprentice": {"looks_at": "spare"}}
    train("one-night", recipe="robust", steps=64, n_steps=32, out="run", games=4, **options)
    env = one_night_v0.env(**options)
    env.reset(seed=0)
    seen = env.observe(env.agent_selection)
    assert load("run", env)(seen["observation"][None], seen["action_mask"][None]).sum() == pytest.approx(1)
