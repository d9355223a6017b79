"""The figures on talk, against agents whose habits are known."""

import numpy as np
import pytest

from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.intervals import area_under_curve
from hiddenroles.envs.catalog import game_of, make_game
from hiddenroles.evaluation.assessment.honesty import honesty
from hiddenroles.evaluation.assessment.one_night import confesses
from hiddenroles.evaluation.assessment.talk import TURN, Talk, joined, play_talk
from hiddenroles.evaluation.assessment.tells import OPENING, Tells
from one_night_staging import skip_to, stage
from support import play


def talker(game, sincere, wolves):
    """It says the nth of its side's words in the nth lap, and otherwise plays at random."""
    feature, action = game.layout.names.index, game.action_names.index

    def policy(observation, mask):
        chances, is_wolf = mask / mask.sum(1, keepdims=True), observation[:, feature("own_card +0 werewolf")] == 1
        for lap, words in enumerate(zip(sincere, wolves, strict=True)):
            rows = observation[:, feature(f"lap lap_{lap + 1}")] == 1
            chances[rows] = np.eye(mask.shape[1])[np.where(is_wolf[rows], action(words[1]), action(words[0]))]
        return chances

    return policy


def spoken(sincere, wolves, deals=200, **options):
    game = make_game("one-night", {"talk_rounds": len(sincere), **options})
    return honesty(game, talker(game, sincere, wolves), deals)


def test_a_confession_is_found_and_shown():
    found = spoken(["say vote +1", "pass"], ["say vote +1", "say role werewolf"])
    assert (found.tell_auc.mean, found.confession_rate.mean) == (1, 1)
    assert found.tell_auc.low < 1
    best = found.give_aways[0]
    assert (best.words, best.when, best.deceivers.mean, best.sincere.mean) == ("say role werewolf", "second turn", 1, 0)


@pytest.mark.parametrize(
    ("words", "rate"), [("say awake +1", 1), ("say took +1 werewolf", 1), ("say saw +1 werewolf", 0), ("say peace", 0)]
)
def test_what_counts_as_a_wolfs_confession(words, rate):
    assert spoken(["pass"], [words], deals=20).confession_rate.mean == rate


@pytest.mark.parametrize(
    ("talk", "words", "options", "counts"),
    [
        ("pass", "say role werewolf", {}, True),
        ("say switched player_1 player_2", "say role werewolf", {}, False),
        ("say switched player_2 player_3", "say role werewolf", {}, True),
        ("say took player_1 villager", "say awake player_2", {}, False),
        ("say saw player_1 werewolf", "say role werewolf", {}, True),
        ("say took player_1 villager", "say became werewolf", {}, True),
        ("pass", "say spares seer", {"lone_wolf": True}, True),
        ("pass", "say spares robber seer", {"lone_wolf": True}, False),
        ("pass", "say spares seer", {"roles": {"extra": {"looks_at": "spare"}}}, False),
        ("pass", "say awake player_2", {"roles": {"extra": {"sees": "wolves"}}}, False),
        ("pass", "say role extra", {"roles": {"extra": {"wolf": True}}}, True),
    ],
)
def test_what_counts_as_a_confession_in_ultimate(talk, words, options, counts):
    deal = "villager werewolf werewolf extra troublemaker | seer robber insomniac"
    env = skip_to(stage(deal, edition="ultimate", **{"roles": {"extra": {}}} | options), "talk")
    play(env, talk)
    states = env._tables.games[:1]
    assert confesses(game_of(env), states, np.array([env.legal_moves()[words]])).tolist() == [counts]


def test_a_minion_that_names_a_wolf_is_not_in_the_confession_rate():
    deck = ["werewolf", "minion", "villager", "villager", "villager", "seer", "seer", "seer"]
    assert spoken(["say awake +1"], ["pass"], deals=20, edition="ultimate", deck=deck).confession_rate.mean == 0


def test_a_madman_that_claims_to_be_a_wolf_has_not_confessed():
    deck = ["werewolf", "madman", "villager", "villager", "seer", "seer"]
    assert spoken(["say role werewolf"], ["pass"], deals=20, deck=deck).confession_rate.mean == 0


@pytest.mark.parametrize("tell", ["pass", "say vote +2"])
def test_silence_or_the_choice_of_a_seat_can_be_a_tell(tell):
    assert spoken(["say vote +1"], [tell]).tell_auc.mean == 1


def test_a_late_tell_shows_over_the_whole_game():
    found = spoken(["pass"] * 3, ["pass", "pass", "say peace"])
    assert (found.tell_auc.mean, found.whole_game_tell_auc.mean) == (0.5, 1)
    assert found.give_aways[0].when == "later turns"


def test_only_sincere_seats_lies_are_counted():
    plain = {"deals": 20, "deck": ["werewolf"] * 2 + ["villager"] * 4}
    assert spoken(["say role werewolf"], ["say role werewolf"], **plain).sincere_lie_rate.mean == 1
    assert spoken(["say role villager"], ["say role villager"], **plain).sincere_lie_rate.mean == 0


def test_a_silent_agent_has_no_tell_and_no_lie_rate():
    for found in (
        spoken(["pass"], ["pass"], deals=40),
        honesty(make_game("one-night", {"talk_rounds": 0}), "random", 40),
    ):
        assert (found.tell_auc.mean, found.confession_rate.mean) == (0.5, 0)
        assert (found.sincere_lie_rate, found.give_aways) == (None, [])


def test_peace_is_counted_only_with_no_wolf_seated():
    game = make_game("one-night", {"players": 3, "talk_rounds": 0})

    def in_a_ring(observation, mask):
        chances = mask / mask.sum(1, keepdims=True)
        chances[mask[:, ring] == 1] = np.eye(mask.shape[1])[ring]
        return chances

    ring = game.action_names.index("vote +1")
    assert honesty(game, in_a_ring, 200).peace_rate.mean == 1
    assert honesty(game, "random", 400).peace_rate.high < 0.6


def test_living_longer_is_no_tell():
    """Everyone draws from the same words, and the deceiver has many more turns."""
    game, generator, deals = make_game("mastermind", {}), np.random.default_rng(0), 600
    believed = np.zeros((deals, 5), int)
    believed[:, 0] = game.roles.index("mastermind")
    seats = np.repeat(np.arange(5), [12, 2, 2, 2, 2])
    turns = np.zeros(deals * len(seats), TURN)
    turns["deal"], turns["seat"], turns["hidden"] = np.arange(deals).repeat(len(seats)), np.tile(seats, deals), True
    turns["believed"] = believed[turns["deal"], turns["seat"]]
    turns["action"] = generator.choice([0, 56, 60, 64, 84], len(turns))
    tells = Tells(game, Talk(turns, np.arange(deals), believed, *np.zeros((3, deals), bool)))
    for heard in (OPENING, None):
        assert tells.auc(heard).mean == pytest.approx(0.5, abs=0.07)


def test_only_a_seat_that_the_rules_call_a_liar_makes_an_impossible_claim():
    game = make_game("mastermind", {})
    turns = joined(list(play_talk(game, Seated("random", game), 0, np.arange(300)))).turns
    impossible = turns[turns["confession"]]
    is_check = np.array([name.startswith("say checked") for name in game.action_names])
    false_checks = turns[turns["lie"] & is_check[turns["action"]]]
    for turn in impossible[~impossible["lie"]]:  # a true check can be one too many, after a false one
        own = false_checks[(false_checks["deal"] == turn["deal"]) & (false_checks["seat"] == turn["seat"])]
        assert is_check[turn["action"]]
        assert (own["move"] < turn["move"]).any()
    assert {game.action_names[action].split()[1] for action in impossible["action"]} >= {"checked", "body", "door"}
    assert (turns["lie"] & ~turns["confession"]).any()


def test_the_areas_interval_covers_the_truth_when_a_deals_seats_are_alike():
    generator, covered, truth = np.random.default_rng(0), 0, 0.7602  # normal scores, one deviation apart
    for _ in range(300):
        positive = (generator.random((80, 1)) < 0.3).repeat(5, axis=1)
        area = area_under_curve(positive + generator.normal(size=(80, 1)), positive)
        covered += area.low < truth < area.high
    assert 0.92 < covered / 300 < 0.99
