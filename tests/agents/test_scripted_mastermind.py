import functools
from collections import Counter

import pytest

from hiddenroles.agents import load
from hiddenroles.envs import mastermind_v0
from hiddenroles.envs.catalog import game_of
from hiddenroles.evaluation import playtest
from hiddenroles.evaluation.watching import play_one

pytestmark = pytest.mark.xdist_group("self-play")  # so that only one worker plays those games


@functools.cache
def self_play():
    """For each role, how often it made each kind of move, and what its statements were labelled."""
    game, counts = game_of(mastermind_v0.env()), Counter()
    for seed in range(250):
        roles = {}
        for event in play_one(game, ["scripted"], seed, "all").view:
            if event["kind"] == "role":
                roles[event["agent"]] = event["role"]
            elif event["kind"] in ("say", "move", "secret_move"):
                words = [word for word in event["move"].split() if not word.startswith("player_")]
                for key in {words[0], " ".join(words[:2]), (" ".join(words[:2]), event.get("label"))}:
                    counts[roles[event["agent"]], key] += 1
    return counts


def test_every_card_is_used():
    cards = playtest("mastermind", games=600)["cards"]
    assert len(cards) == 30
    assert [card for card, found in cards.items() if not found["used"]["mean"]] == []


@pytest.mark.parametrize(
    ("role", "moves"),
    [
        ("explorer", ["play suspect", "say checked", "play check_body", "say body", "show", "give", "offer", "strike"]),
        ("mastermind", ["play close_door", "lurk", "play bluff", ("say checked", "lie"), "play tentacles"]),
        ("convert", ["play close_door", ("say checked", "lie")]),
    ],
)
def test_each_role_has_its_repertoire(role, moves):
    assert [move for move in moves if not self_play()[role, move]] == []


def test_explorers_do_not_invent_reports():
    counts = self_play()
    assert counts["explorer", ("say checked", "truth")] > 100
    assert not any(counts["explorer", (report, "lie")] for report in ("say checked", "say body", "say have"))


def test_a_guilty_check_is_reported_and_the_mastermind_is_voted_down():
    env = mastermind_v0.env(
        obstacle_chance=0, search_deck=dict.fromkeys(("hint", "interference", "search", "weapon"), 0)
    )
    env.reset(options={"deal": {"mastermind": 3, "hands": [[], ["suspect"], ["pistol"], [], []]}})
    policy, made = load("scripted", env), []
    while legal := env.legal_moves():
        seen = env.last()[0]
        probabilities = policy(seen["observation"][None], seen["action_mask"][None])[0]
        move = max(legal, key=lambda name: (name == "play suspect player_3", probabilities[legal[name]]))
        made.append((env.agent_selection, move))
        env.step(legal[move])
    assert {("player_1", "say checked player_3 guilty"), ("player_2", "offer pistol")} <= set(made)
    assert env.result().ending == "slain"
