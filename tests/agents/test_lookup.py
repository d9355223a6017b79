import pickle
import sys

import numpy as np
import pytest

from hiddenroles.agents import load
from hiddenroles.envs import one_night_v0
from variants import each_variant, module


@each_variant
@pytest.mark.parametrize("name", ["random", "scripted"])
def test_built_in_policies_are_pure_distributions_over_legal_moves(game, options, name):
    batch = module(game).batch(12, on_illegal="random", **options)
    policy = pickle.loads(pickle.dumps(load(name, batch)))
    for _ in range(60):
        observation, mask, _ = batch.observe()
        probabilities = policy(observation, mask)
        assert probabilities.min() >= 0
        assert not probabilities[mask == 0].any()
        np.testing.assert_allclose(probabilities.sum(axis=1), 1)
        # No row is coloured by the rows before it.
        np.testing.assert_equal(policy(observation[::-1], mask[::-1] == 1)[::-1], probabilities)
        batch.step(np.full(12, -1))


def test_a_policy_refuses_another_layout():
    policy = load("scripted", one_night_v0.env())
    with pytest.raises(ValueError, match=r"takes arrays of shape \[n, \d+\] and \[n, 75\]"):
        policy(*one_night_v0.batch(2, players=4).observe()[:2])


def test_objects_are_imported_from_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))
    (tmp_path / "local_bot.py").write_text("class Bots:\n    def first(observation, mask):\n        return 7\n")
    assert load("local_bot:Bots.first", one_night_v0.env())(None, None) == 7


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("scriptd", "did you mean 'scripted'"),
        ("runs/nothing", "no such file or folder"),
        ("no_such_module:bot", "ModuleNotFoundError: No module named 'no_such_module'"),
        ("math:nothing", "has no attribute 'nothing'"),
        ("math:pi", "math:pi is not an agent"),
        ("fractions:Fraction", r"or a class with a method choose\(view, moves\)"),
        ("", "unknown agent"),
    ],
)
def test_what_is_not_an_agent_is_refused(agent, message, folder):
    with pytest.raises(ValueError, match=message):
        load(agent, one_night_v0.env())
