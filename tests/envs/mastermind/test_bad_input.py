"""A bad option or deal is one clear ValueError, and changes nothing."""

import pytest

from hiddenroles.envs import mastermind_v0
from hiddenroles.envs.mastermind.cards import COUNTS, FAMILIES, WEAPONS
from mastermind_staging import outcome, record, skip_to, stage


def hands(*first):
    return {"hands": [*first, *[[]] * (5 - len(first))]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 3}, "players.*4 to 8"),
        ({"players": 9}, "players.*4 to 8"),
        ({"talk_rounds": 5}, "talk_rounds.*0 to 4"),
        ({"max_rounds": 0}, "max_rounds.*1 to 30"),
        ({"max_rounds": 31}, "max_rounds.*1 to 30"),
        ({"chase_rounds": 11}, "chase_rounds.*1 to 10"),
        ({"chase_rooms": 0}, "chase_rooms.*1 to 10"),
        ({"chase_rooms": 2.0}, "chase_rooms.*whole"),
        *(({"obstacle_chance": bad}, "obstacle_chance.*0 to 1") for bad in (-0.1, 2, "7/6", "1/0", True, float("nan"))),
        ({"cards": {"tentacle": 1}}, "tentacles"),
        ({"cards": {"suspect": 10}}, "cards.suspect.*0 to 9"),
        ({"cards": {"suspect": -1}}, "cards.suspect.*0 to 9"),
        ({"cards": {"bluff": 6}}, "cards.bluff.*0 to 5"),
        ({"cards": {"pistol": 2}}, "cards.pistol.*0 to 1"),
        ({"cards": {"true_mastermind": 2}}, "cards.true_mastermind.*0 to 1"),
        ({"cards": ["suspect"]}, "cards must be a dict"),
        ({"weapons": {"pistl": {}}}, "pistol"),
        ({"weapons": {"rope": 3}}, "weapons.rope must be a dict"),
        ({"weapons": {"rope": {"defense": 1}}}, "defence"),
        ({"weapons": {"rope": {"attack": 10}}}, "weapons.rope.attack.*0 to 9"),
        ({"weapons": {"rope": {"frees": 1}}}, "weapons.rope.frees.*true or false"),
        ({"search_deck": {"hints": 1}}, "hint"),
        ({"search_deck": {"hint": 100}}, "search_deck.hint.*0 to 99"),
        ({"monster_spares_mastermind": "no"}, "monster_spares_mastermind.*true or false"),
        ({"spirits_score": "teams"}, "team"),
        ({"max_round": 3}, "max_rounds"),
    ],
)
def test_a_bad_option_is_named_with_what_is_allowed(options, message):
    with pytest.raises(ValueError, match=message):
        mastermind_v0.raw_env(**options)


@pytest.mark.parametrize(
    ("deal", "message"),
    [
        (["pistol"], "deal must be a dict"),
        ({"hand": []}, "hands"),
        ({"mastermind": 5}, "mastermind.*0 to 4"),
        ({"mastermind": "player_0"}, "mastermind.*0 to 4"),
        ({"hands": [[]] * 4}, "each of the 5 seats"),
        (hands("pistol"), r"hands\[0\] must be a list"),
        (hands(["pistl"]), "pistol"),
        (hands([["pistol"]]), r"hands\[0\]"),
        (hands([], ["tentacles"]), r"hands\[1\].*tentacles"),
        (hands(["bluff"] * 6), "at most 5 bluffs"),
        (hands(["suspect"] * 4), "4 copies of suspect, but the game has 3"),
        (hands(["suspect"] * 200), "200 cards"),
        (hands(["pistol"], ["pistol"]), "2 copies of pistol"),
        (hands(["hero"]) | {"hint_deck": ["hero"]}, "2 copies of hero"),
        ({"search_deck": ["rope"], "weapon_deck": ["rope"]}, "2 copies of rope"),
        ({"mastermind_deck": ["heal"] * 3}, "3 copies of heal"),
        ({"search_deck": ["bluff"]}, "search_deck.*bluff"),
        ({"search_deck": ["heal"]}, "search_deck.*heal"),
        ({"hint_deck": ["rope"]}, "hint_deck.*rope"),
        ({"weapon_deck": ["hero"]}, "weapon_deck.*hero"),
        ({"mastermind_deck": ["suspect"]}, "mastermind_deck.*suspect"),
    ],
)
def test_a_bad_deal_leaves_the_game_and_the_next_one_as_they_were(deal, message):
    env, twin = (skip_to(stage("knife | mercy"), "card", 2) for _ in range(2))
    with pytest.raises(ValueError, match=message):
        env.reset(seed=7, options={"deal": deal})
    assert (record(env).tobytes(), env.view("all")) == (record(twin).tobytes(), twin.view("all"))
    assert (env.agent_selection, env.legal_moves()) == (twin.agent_selection, twin.legal_moves())
    env.reset()
    twin.reset()
    assert env.view("all") == twin.view("all")


def test_a_deal_cannot_use_a_card_that_the_options_removed():
    with pytest.raises(ValueError, match="hero, but the game has 0"):
        stage("hero", cards={"hero": 0})


@pytest.mark.parametrize("place", ["hands", "search"])
def test_every_card_at_its_limit_fits_in_one_hand_or_the_search_deck(place):
    limits = dict.fromkeys(COUNTS, 9) | dict.fromkeys([*WEAPONS, "true_mastermind"], 1) | {"bluff": 5}
    everything = " ".join(card for family in FAMILIES.values() for card in family for _ in range(limits[card]))
    env = stage(players=8, cards=limits, max_rounds=1, **{place: everything})
    assert env.state_space.contains(env.state())
    assert outcome(env)[0] == "monster"
