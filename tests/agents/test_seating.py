import numpy as np
import pytest

from hiddenroles.agents import AgentError
from hiddenroles.evaluation import evaluate


def uniform(observation, mask):
    return mask / mask.sum(axis=1, keepdims=True)


def unmasking(observation, mask):
    mask[:] = 1
    return uniform(observation, mask)


def crashing(observation, mask):
    raise KeyError("oops")


class Mumbler:
    def choose(self, view, moves):
        return "I vote for player_1"


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        (
            lambda seen, mask: uniform(seen, mask) * np.nan,
            r"returned NaN or infinity \(as player_2, in the thief phase of game 0",
        ),
        (lambda seen, mask: np.where(mask, uniform(seen, mask), np.nan), "returned NaN"),
        (unmasking, "unmasking put probability 0.0133 on the illegal move '"),
        (lambda seen, mask: -uniform(seen, mask), "negative probability"),
        (lambda seen, mask: mask, r"sum to \d+, not 1"),
        (lambda seen, mask: mask.argmax(axis=1), r"returned shape \[\d+\], not \[\d+, 75\]"),
        (lambda seen, mask: "pass", "returned 'pass', not probabilities"),
        (crashing, "crashing raised KeyError: 'oops'"),
        (Mumbler, "Mumbler chose 'I vote for player_1', which is not one of its legal moves"),
    ],
)
def test_a_bad_answer_is_named_and_never_replaced(agent, message):
    with pytest.raises(AgentError, match=message):
        evaluate("one-night", agent, games=20)


def test_moves_are_drawn_with_the_given_probabilities():
    def leaning(observation, mask):
        return mask * np.array([0, 0.8, 0.2])  # pass, vote +1, vote +2

    deck = ["villager"] * 4
    report = evaluate("one-night", leaning, against=leaning, games=4000, players=3, deck=deck, talk_rounds=0)
    peace = report.by_ending["peace"].share
    assert peace.low < 0.8**3 + 0.2**3 < peace.high


def test_a_player_gets_an_instance_for_each_seat_and_game_and_only_its_own_view():
    players = []

    class Recorder:
        def __init__(self):
            self.views = []
            players.append(self)

        def choose(self, view, moves):
            assert len(moves) > 1
            self.views.append(view)
            return moves[-1]

    evaluate("one-night", Recorder, games=3)
    assert len(players) == 3 * 5
    for player in players:
        last = player.views[-1]
        assert all(view == last[: len(view)] for view in player.views)
        assert [event["place"] for event in last if event["kind"] == "dealt"] == [last[0]["viewer"]]


def test_both_forms_of_one_strategy_score_alike():
    class LastMove:
        def choose(self, view, moves):
            return moves[-1]

    def last_move(observation, mask):
        return np.eye(mask.shape[1])[mask.shape[1] - 1 - mask[:, ::-1].argmax(axis=1)]

    assert evaluate("one-night", LastMove, games=20).by_role == evaluate("one-night", last_move, games=20).by_role
