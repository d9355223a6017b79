"""The recipe `robust` on Ultimate and house roles."""

import numpy as np
import pytest

from hiddenroles.agents import load
from hiddenroles.envs import one_night_v0
from hiddenroles.envs.catalog import make_game
from hiddenroles.training import train
from hiddenroles.training.algorithm.ppo import make_model
from hiddenroles.training.algorithm.rollout import collect_rollout
from hiddenroles.training.isolation import isolated
from hiddenroles.training.recipes import LEARNER, UpdateConfig
from hiddenroles.training.settings import check_settings

SMALL = {"seat_units": 3, "table_units": 4}


@pytest.mark.parametrize("edition", ["ultimate", "classic"])
def test_in_ultimate_the_tell_fine_spares_a_deceiver_that_is_said_to_be_moved(edition):
    game = make_game("one-night", {"edition": edition})
    config = UpdateConfig(np.full((60, 5), LEARNER), (), 0.0, tell_fine=1.0)
    with isolated():
        actor = make_model(game, check_settings(game.name, {"network": SMALL})).agent()
        rollout = collect_rollout(game, actor, [], config, 0, np.arange(60))
    said, words = rollout.observation[:, game.layout.slices["said"]], game.layout.axes["word"]
    said = said.reshape(len(said), -1, len(words))
    moves = said[:, :, [column for column, word in enumerate(words) if word in ("took", "switched")]].any(axis=2)
    moved = (moves & (said[:, :, words.index("seat +0")] == 1)).any(axis=1)
    deceiving = ~rollout.sincere & (rollout.legal[:, game.action_names.index("say peace")] == 1)
    assert (deceiving & moved).sum() > 10
    assert (rollout.tell_costs.any(axis=1) == deceiving & ~(moved & (edition == "ultimate"))).all()


def test_robust_trains_a_bot_for_a_house_role(folder, plain_tracer):
    deck = ["werewolf", "apprentice", "hunter", "villager", "villager", "villager"]
    options = {"players": 3, "talk_rounds": 1, "edition": "ultimate", "deck": deck}
    options["roles"] = {"apprentice": {"looks_at": "spare"}}
    train("one-night", recipe="robust", steps=64, n_steps=32, out="run", games=4, **options)
    env = one_night_v0.env(**options)
    env.reset(seed=0)
    seen = env.observe(env.agent_selection)
    assert load("run", env)(seen["observation"][None], seen["action_mask"][None]).sum() == pytest.approx(1)
