import json

import numpy as np
import pytest

from hiddenroles.common.checks import check_flag, check_number, check_sweep, check_whole
from hiddenroles.envs import one_night_v0
from hiddenroles.evaluation import playtest
from hiddenroles.evaluation.beliefs import posterior


@pytest.mark.parametrize("kind", [np.int8, np.uint64, np.float16, np.float32, np.longdouble, np.array])
def test_numpy_scalars_become_plain_numbers(kind):
    assert json.dumps(check_number("x", kind(2), 0, 1e300)) == "2.0"
    assert json.dumps(check_sweep({"x": [kind(2)]})["x"]) in ("[2]", "[2.0]")


def test_they_are_held_to_the_same_rules():
    assert json.dumps([check_whole("x", np.array(3), 0, 2**64), check_flag("x", np.True_)]) == "[3, true]"
    for value in (np.True_, np.float32("nan"), np.float32(1.5), np.timedelta64(1), np.complex64(1), np.ones(1)):
        with pytest.raises(ValueError, match="must be a number"):
            check_number("x", value, 0, 1)
    with pytest.raises(ValueError, match="must be a whole number"):
        check_whole("x", np.float32(1), 0, 1)


def test_they_give_the_same_results():
    env = one_night_v0.env(players=3)
    env.reset(seed=0)
    while "say role seer" not in env.legal_moves():
        env.step(max(env.legal_moves().values()))
    env.step(env.legal_moves()["say role seer"])
    np.testing.assert_equal(*(posterior(env.view("public"), noise=x).cards for x in (np.float32(0.25), 0.25)))
    ours = playtest("one-night", agent="random", games=np.int16(4), sweep={"talk_rounds": np.arange(2)})
    assert json.dumps(ours) == json.dumps(playtest("one-night", agent="random", games=4, sweep={"talk_rounds": [0, 1]}))
