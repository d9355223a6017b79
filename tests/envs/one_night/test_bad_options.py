"""A bad option or deal is one clear ValueError, and changes nothing."""

import pytest

from hiddenroles.envs import one_night_v0
from support import play

DEAL = ["seer", "thief", "villager", "werewolf", "werewolf"]


def snapshot(env):
    return env.view("all"), env.state().tolist(), env.agent_selection, env.legal_moves()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 2}, "players.*3 to 10"),
        ({"players": 11}, "players.*3 to 10"),
        ({"talk_rounds": -1}, "talk_rounds.*0 to 8"),
        ({"talk_rounds": 9}, "talk_rounds.*0 to 8"),
        ({"edition": "haloween"}, "edition.*halloween"),
        ({"vocabulary": "role"}, "vocabulary.*roles"),
        ({"talk": True}, "talk.*honest"),
        ({"scattered_vote": "village"}, "scattered_vote.*draw"),
        ({"deck": DEAL}, "deck has 5 cards.*players=5 needs 6 or 7"),
        ({"deck": []}, "deck has 0 cards"),
        ({"deck": [*DEAL, "cia"], "players": 3}, "deck has 6 cards.*4 or 5"),
        ({"deck": [*DEAL, "warewolf"]}, "deck.*warewolf.*werewolf"),
        ({"deck": [*DEAL, "ninja"], "edition": "superhuman"}, "deck.*ninja.*thief"),
        ({"deck": "werewolf"}, "deck must be a list"),
        ({"fixed_deal": DEAL}, "fixed_deal has 5 cards.*6 or 7"),
        ({"fixed_deal": DEAL, "deck": DEAL, "players": 3}, "fixed_deal.*beside deck"),
    ],
)
def test_a_bad_option_is_named_with_what_is_allowed(options, message):
    with pytest.raises(ValueError, match=message) as raised:
        one_night_v0.env(**options)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("options", "deal", "message"),
    [
        ({}, DEAL[:4], "1 werewolf too few"),
        ({}, [*DEAL, "seer"], "1 seer too many"),
        ({}, ["tanner", *DEAL[1:]], "1 tanner too many and 1 seer too few"),
        ({}, [], "too few"),
        ({}, ["sear", *DEAL[1:]], "deal.*sear.*seer"),
        ({}, [0, 1, 2, 3, 4], "role in deal"),
        ({}, "seer", "deal must be a list"),
        ({"fixed_deal": DEAL}, DEAL[::-1], "fixed_deal.*another deal"),
    ],
)
def test_a_bad_deal_leaves_the_game_and_the_next_one_as_they_were(options, deal, message):
    env, twin = (one_night_v0.raw_env(players=3, **options) for _ in range(2))
    for each in (env, twin):
        each.reset(seed=0)
        play(each, "pass")
    with pytest.raises(ValueError, match=message):
        env.reset(seed=1, options={"deal": deal})
    assert snapshot(env) == snapshot(twin)
    env.reset()
    twin.reset()
    assert snapshot(env) == snapshot(twin)
