"""Steps 2 and 3: action cards, consent, searching and the instants."""

import pytest

from hiddenroles.envs.mastermind.cards import CARDS
from mastermind_staging import (
    abandon,
    ask,
    block,
    call_execution,
    choices,
    hand,
    phase,
    record,
    skip_to,
    stage,
    told,
    witnesses,
)
from support import play

DECK = "pistol hammer knife golf_club ice_pick brick glass_shard rope iron_plate pot_lid"
EVERY_CARD = (
    "suspect check_body mercy true_mastermind hero close_door break_obstacle confiscate reshuffle "
    "smart_search quick_search desperate_search knife"
)


def discards(env):
    return {card: copies for card, copies in zip(CARDS, record(env).discards, strict=False) if copies}


def test_the_instants_are_exactly_these():
    env = abandon(stage(f"| {EVERY_CARD}"), 4)
    assert choices(env, "instant", 1) == {
        "pass",
        "play smart_search hint",
        "play smart_search weapon",
        "play quick_search",
        "play desperate_search",
        "play confiscate player_0",
        "play confiscate player_2",
        "play confiscate player_3",
        "play reshuffle",
        "play close_door",
        "play bluff",
    }


def test_an_execution_needs_a_party_of_three():
    env = abandon(stage(players=4), 0)
    assert choices(env, "act", 1) == {"act barricade", "act search", "act execute"}
    assert choices(abandon(env, 1), "act", 2) == {"act barricade", "act search"}


def test_plans_are_sealed_until_all_are_in():
    env = skip_to(stage("quick_search"), "act")
    play(env, "act barricade", "play quick_search")
    assert (block(env, 0, "action"), block(env, 0, "face_down")) == ({"+0 barricade": 1}, {"+0 quick_search": 1})
    assert (hand(env, 0), block(env, 1, "hand_size")["+4"]) == ([], 4)
    assert (block(env, 1, "action"), block(env, 1, "mark laid_instant")) == ({"+0 none": 1}, {})
    assert witnesses(env, "secret_move") == [0]
    ask(env, "act")
    assert block(env, 1, "action +4") == {"barricade": 1}
    assert block(env, 1, "mark laid_instant") == block(env, 1, "mark barricading") == {"+4": 1}
    assert told(env, "public", "unsealed")[0] == ("player_0", "act barricade", "act")
    assert told(env, "public", "face_down") == [(["player_0"],)]
    assert "quick_search" not in str(env.view("player_1"))


@pytest.mark.parametrize(
    ("plans", "draws"),
    [
        ({}, [1, 1, 1, 1, 1]),
        ({1: "act barricade"}, [2, 0, 2, 2, 2]),
        ({1: "act barricade", 3: "act barricade"}, [2, 1, 2, 1, 2]),
        (dict.fromkeys(range(5), "act barricade"), [1, 1, 1, 1, 1]),
        ({0: "act execute"}, [0, 1, 1, 1, 1]),
    ],
)
def test_seats_draw_in_order_by_their_action_cards(plans, draws):
    env = stage(search=DECK)
    ask(env, "act", plans)
    skip_to(env, "card")
    deck = iter(DECK.split())
    assert [hand(env, seat) for seat in range(5)] == [sorted(next(deck) for _ in range(number)) for number in draws]
    assert list(block(env, 0, "hand_size").values()) == [3 + number for number in draws]
    assert block(env, 0, "deck_size")["search"] == 10 - sum(draws)


def test_the_leader_draws_first_and_an_empty_deck_gives_nothing():
    env = stage(search="suspect suspect suspect mercy mercy pistol rope")
    ask(env, "act")
    ask(env, "act")
    assert [hand(env, seat)[:-1] for seat in range(5)] == [[], ["pistol"], ["rope"], [], []]


@pytest.mark.parametrize(("players", "ayes", "held"), [(4, 2, False), (4, 3, True), (5, 2, False), (5, 3, True)])
def test_an_execution_needs_yes_from_more_than_half(players, ayes, held):
    env = stage(players=players)
    ask(env, "act", {3: "act execute"})
    play(env, "consent yes")
    assert block(env, 1, "consent") == {"+0 none": 1}
    ask(env, "consent", dict.fromkeys(range(1, ayes), "consent yes"))
    assert (told(env, "public", "execution"), phase(env)) == ([(held,)], "debate" if held else "card")
    assert set(block(env, 0, "consent")) == {f"+{seat} {'yes' if seat < ayes else 'no'}" for seat in range(players)}


def test_an_execution_loses_every_action_and_face_down_card():
    env = stage("| quick_search | close_door", search=DECK)
    call_execution(env, {1: "play quick_search", 2: "play close_door", 3: "act barricade"})
    assert [hand(env, seat) for seat in range(5)] == [[]] * 5
    assert discards(env) == {"close_door": 1, "quick_search": 1}
    ask(env, "vote", {seat: f"vote player_{4 if seat < 4 else 0}" for seat in range(5)})
    skip_to(env, "return")
    assert told(env, "all", "closers") == told(env, "all", "locked") == []


@pytest.mark.parametrize(
    ("instant", "card"), [("smart_search hint", "hero"), ("smart_search weapon", "rope"), ("quick_search", "pistol")]
)
def test_a_search_card_draws_one_after_the_searchers(instant, card):
    env = stage(
        instant.split()[0], search="mercy mercy mercy suspect suspect pistol", hints="hero", weapons_on_top="rope"
    )
    ask(env, "act", {0: f"play {instant}"})
    assert hand(env, 0) == sorted(["mercy", card])
    assert told(env, 0, "gain")[-1][:2] == ("player_0", card)
    assert discards(env) == {instant.split()[0]: 1}


def test_desperate_search_finds_what_resolved_before_it_but_never_itself():
    env = stage("desperate_search | desperate_search | quick_search")
    ask(env, "act", {0: "play desperate_search", 1: "play desperate_search", 2: "play quick_search"})
    assert [hand(env, 0), hand(env, 1)] == [[], ["desperate_search"]]
    assert discards(env) == {"desperate_search": 1, "quick_search": 1}


def test_a_waiting_close_door_is_not_yet_in_the_discards():
    env = stage("close_door | desperate_search")
    ask(env, "act", {0: "play close_door", 1: "play desperate_search"})
    assert hand(env, 1) == []
    ask(env, "card")
    assert discards(env) == {"close_door": 1, "desperate_search": 1}


@pytest.mark.parametrize("step", ["act", "card"])
def test_a_bluff_only_shows_that_a_card_was_put_down(step):
    env = stage()
    ask(env, step, {2: "play bluff"})
    assert (block(env, 2, "hand"), discards(env)) == ({"+0 bluff": 2}, {"bluff": 1})
    assert told(env, "public", "face_down")[-1] == (["player_2"],)


@pytest.mark.parametrize("step", ["act", "card"])
def test_confiscate_takes_a_hidden_weapon_and_only_the_two_know(step):
    env = stage("knife rope hero | confiscate")
    play(env, "show knife")
    ask(env, step, {1: "play confiscate player_0"})
    assert [hand(env, 0), hand(env, 1)] == [["hero", "knife"], ["rope"]]
    assert witnesses(env, "confiscate") == [0, 1]
    assert told(env, 0, "confiscate") == [("player_1", "player_0", "rope")]
    assert [block(env, seat, "learned") for seat in range(3)] == [{"+0 robbed_by +1": 1}, {"+0 robbed +4": 1}, {}]
    assert block(env, 0, "shown") == {"+0 knife": 1}


def test_confiscate_cannot_take_a_joker_and_a_miss_is_not_felt():
    env = stage("hero true_mastermind | confiscate")
    ask(env, "act", {1: "play confiscate player_0"})
    assert (hand(env, 1), witnesses(env, "confiscate")) == ([], [1])


def test_confiscate_picks_at_random():
    taken = set()
    for seed in range(10):
        env = stage("knife rope | confiscate", seed=seed)
        ask(env, "act", {1: "play confiscate player_0"})
        taken.update(hand(env, 1))
    assert taken == {"knife", "rope"}


@pytest.mark.parametrize("step", ["act", "card"])
def test_reshuffle_deals_the_party_back_hidden_at_the_same_sizes(step):
    env = abandon(stage("knife rope pistol | reshuffle | true_mastermind | brick | hammer"), 4)
    ask(env, "discuss", {0: "show knife"})
    ask(env, step, {1: "play reshuffle"})
    assert block(env, 0, "hand_size") == {"+0": 6, "+1": 3, "+2": 4, "+3": 4}
    held = sorted(card for seat in range(4) for card in hand(env, seat))
    assert held == ["brick", "knife", "pistol", "rope", "true_mastermind"]
    assert ("true_mastermind" in hand(env, 2), hand(env, 4), block(env, 0, "shown")) == (True, ["hammer"], {})
    assert (told(env, "public", "reshuffle"), block(env, 4, "clock")["reshuffles"]) == ([()], 1)


def test_a_reshuffled_joker_converts_whoever_gets_it():
    holders = set()
    for seed in range(10):
        env = stage("true_mastermind | reshuffle", seed=seed)
        ask(env, "act", {1: "play reshuffle"})
        (holder,) = [seat for seat in range(5) if hand(env, seat)]
        assert [seat for seat in range(5) if "+0 convert" in block(env, seat, "role")] == [holder] * (holder != 0)
        holders.add(holder)
    assert len(holders) > 2


def test_drawing_true_mastermind_converts_at_once_and_in_secret():
    env = stage(search="rope true_mastermind")
    ask(env, "act")
    assert (block(env, 1, "role"), block(env, 1, "dealt")) == ({"+0 convert": 1}, {"+0 explorer": 1})
    assert told(env, 1, "role")[-1] == ("player_1", "convert")
    assert told(env, 0, "role") == [("player_0", "mastermind")]


def test_a_failed_proposal_leaves_the_instants_to_resolve():
    env = stage("smart_search", weapons_on_top="rope")
    ask(env, "act", {0: "act execute, play smart_search weapon"})
    ask(env, "consent")
    assert (told(env, "public", "execution"), hand(env, 0)) == ([(False,)], ["rope"])


def test_a_face_down_card_escapes_a_reshuffle_and_sizes_are_announced_once_at_the_end():
    env = stage("reshuffle | smart_search", weapons_on_top="rope", cards={"bluff": 0})
    before = len(told(env, "public", "holding"))
    ask(env, "act", {0: "play reshuffle", 1: "play smart_search weapon"})
    assert [hand(env, 0), hand(env, 1)] == [[], ["rope"]]
    assert told(env, "public", "holding")[before:] == [("player_0", 0, [])]


def test_salvaging_a_spent_joker_converts():
    env = stage("true_mastermind | desperate_search", obstacle_chance=1)
    ask(env, "obstacle", {0: "use true_mastermind"})
    ask(env, "act", {1: "play desperate_search"})
    assert block(env, 1, "role +0") == {"convert": 1}
