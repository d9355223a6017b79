import functools

import numpy as np
import pytest
import torch

from hiddenroles.agents import AgentError, Reply
from hiddenroles.agents.lookup import name_of
from hiddenroles.envs import one_night_v0
from hiddenroles.evaluation import evaluate
from hiddenroles.wrappers import SingleSeatEnv, TextEnv


class Picker:
    def __init__(self, index=0, tool=None):
        self.index = index

    def choose(self, view, moves):
        return moves[self.index]


def make_last():
    return Picker(-1)


def with_defaults(index=-1, tool=None):
    return Picker(index, tool)


def last(observation=None, mask=None, power=1):
    return np.eye(mask.shape[1])[(mask * np.arange(mask.shape[1])).argmax(axis=1)] ** power


class Network(torch.nn.Module):
    def __init__(self, dtype):
        super().__init__()
        self.scale = torch.nn.Parameter(torch.ones(1, dtype=dtype))

    def forward(self, observation, mask):
        return torch.as_tensor(last(observation, mask), dtype=self.scale.dtype) * self.scale


def game_against(agent):
    env = SingleSeatEnv("one-night", against=agent)
    env.reset(seed=0)
    while not env.step(env.action_masks().argmax())[2]:
        pass
    return env.result()


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        (functools.partial(Picker, index=np.int64(-1)), "Picker(index=-1)"),
        (functools.partial(Picker, -1, tool=object()), "Picker(-1, tool=object)"),
        (functools.partial(with_defaults, tool=make_last), "with_defaults(tool=make_last)"),
        (lambda: Picker(-1), "Picker"),
        (make_last, "make_last"),
        (with_defaults, "with_defaults"),
        (functools.partial(last, power=2), "partial"),
        (Network(torch.float32), "Network"),
        (Network(torch.bfloat16), "Network"),
    ],
)
def test_factories_and_policies_of_any_form_play_alike(agent, name):
    assert game_against(agent) == game_against(last) != game_against(Picker)
    assert name_of(agent) == name


def test_what_makes_no_new_player_is_explained(notices):
    with pytest.raises(AgentError, match="made 3, not a player"):
        game_against(lambda: 3)
    with pytest.raises(ValueError, match=r"Picker is one player.*functools\.partial\(Picker"):
        game_against(shared := Picker())
    (notice,) = notices(lambda: game_against(lambda: shared))
    assert "gives every seat one player" in notice


@pytest.fixture
def notices(caplog):
    def given_by(play):
        play()
        return caplog.messages

    return given_by


def talker(move, speech, heard):
    class Talker:
        def choose(self, view, moves):
            heard.update(event["speech"] for event in view if "speech" in event)
            return Reply(move, speech) if move in moves else moves[-1]

    return Talker


@pytest.mark.parametrize(
    ("move", "speech", "expected", "said"),
    [
        ("pass", "I am the seer", set(), ["nobody hears it"]),
        ("say role seer", "x" * 301, {"x" * 299 + "…"}, ["cut to 300 characters"]),
        ("say role seer", "Hello", {"Hello"}, []),
        ("pass", " ", set(), []),
    ],
)
def test_speech_that_goes_unheard_is_mentioned_once(move, speech, expected, said, notices):
    heard = set()
    agent = talker(move, speech, heard)
    given = notices(lambda: evaluate("one-night", agent, against=agent, games=2))
    assert heard == expected
    assert all("Talker" in notice and part in notice for notice, part in zip(given, said, strict=True))


def test_a_training_env_says_that_it_passes_no_speech_on(notices):
    (notice,) = notices(lambda: game_against(talker("say role seer", "Hello", set())))
    assert "nobody hears in games for training" in notice


def test_the_text_env_mentions_what_it_drops_once(notices):
    env = TextEnv(one_night_v0.env())
    env.reset(seed=0)

    def play():
        while "pass" in env.legal_moves():
            env.step('{"move": "pass", "speech": "Hm", "speach": "Hm"}')

    unheard, ignored = notices(play)
    assert "nobody hears it" in unheard
    assert "fields other than" in ignored
