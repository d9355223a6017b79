"""Each ruling of the Ultimate edition, on a staged deal."""

import itertools
from collections import Counter

import pytest

from hiddenroles.envs import one_night_v0
from one_night_staging import executed, knows, outcome, phase, sights, skip_to, stage, vote
from support import events, play

ALL = "werewolf minion mason seer robber troublemaker drunk insomniac | villager hunter tanner"


def ultimate(deal, *moves, **options):
    """With three villagers as spares, unless the deal names them."""
    return stage(deal if "|" in deal else f"{deal} | villager villager villager", *moves, edition="ultimate", **options)


def final(env):
    """The seats' cards after the night."""
    vote(env, *range(1, env.max_num_agents), 0)
    return " ".join(env.result().roles.values())


def true_statements(deal, moves, seat, *kinds, **options):
    """Under honest talk, exactly the statements that are not lies are legal."""
    env = skip_to(ultimate(deal, *moves, talk="honest", **options), "talk", seat)
    return {move.removeprefix("say ") for move in env.legal_moves() if move.split()[1:2] in ([kind] for kind in kinds)}


@pytest.mark.parametrize("players", range(3, 11))
def test_the_default_deck(players):
    cards = "werewolf werewolf seer robber troublemaker villager villager villager insomniac drunk minion hunter tanner"
    deck = one_night_v0.env(edition="ultimate", players=players).options["deck"]
    assert Counter(deck) == Counter(cards.split()[: players + 3])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"edition": "ultimate", "deck": ["villager"] * 7}, "deck has 7 cards.*needs 8 in ultimate"),
        ({"deck": ["villager"] * 8}, 'three spares need edition="ultimate"'),
        ({"edition": "ultimate", "fixed_deal": ["gj_hunter"] * 8}, "gj_hunter.*good_job"),
        ({"lone_wolf": True}, 'lone_wolf.*edition="ultimate"'),
        ({"edition": "ultimate", "lone_wolf": "yes"}, "lone_wolf must be true or false"),
    ],
)
def test_what_cannot_be_played_is_refused_with_the_reason(options, message):
    with pytest.raises(ValueError, match=message):
        one_night_v0.env(**options)


def test_other_editions_options_are_those_of_the_first_release():
    options = one_night_v0.env(lone_wolf=False, roles={}).options
    assert " ".join(options) == "players edition deck talk_rounds vocabulary talk fixed_deal scattered_vote"


@pytest.mark.parametrize("lone_wolf", [False, True])
def test_the_hours_run_in_order_and_those_with_a_choice_ask_every_seat(lone_wolf):
    env, turns = ultimate(ALL, lone_wolf=lone_wolf), []
    while phase(env) != "talk":
        turns.append((phase(env), env.agent_selection))
        play(env, next(iter(env.legal_moves())))
    asked = ["wolves"] * lone_wolf + ["look", "robber", "troublemaker", "drunk"]
    assert turns == [(hour, agent) for hour in asked for agent in env.possible_agents]
    hours = [event["hour"] for event in events(env, "public", "hour")]
    assert hours == ["wolves", "minion", "mason", "look", "robber", "troublemaker", "drunk", "insomniac"]


def test_an_hour_is_held_for_a_spare():
    assert phase(ultimate("villager villager villager | troublemaker villager villager")) == "troublemaker"


@pytest.mark.parametrize(
    ("role", "moves"),
    [
        ("seer", "pass,look player_0,look player_2,look spare_0 spare_1,look spare_0 spare_2,look spare_1 spare_2"),
        ("robber", "pass,swap player_0,swap player_2"),
        ("troublemaker", "pass,switch player_0 player_2"),
        ("drunk", "swap spare_0,swap spare_1,swap spare_2"),
        ("werewolf", "pass,look spare_0,look spare_1,look spare_2"),
    ],
)
def test_each_roles_moves(role, moves):
    assert set(ultimate(f"villager {role} villager", "pass", lone_wolf=True).legal_moves()) == set(moves.split(","))


def test_the_lower_seat_is_named_first_and_both_are_exchanged():
    for seat in range(4):
        cards = ["werewolf", "tanner", "hunter"]
        cards.insert(seat, "troublemaker")
        others = [other for other in range(4) if other != seat]
        env = ultimate(" ".join(cards), f"switch player_{others[0]} player_{others[2]}")
        cards[others[0]], cards[others[2]] = "hunter", "werewolf"
        assert final(env) == " ".join(cards)


def test_the_seer_sees_the_two_spares_that_it_chose():
    env = ultimate("seer villager villager | werewolf tanner hunter", "look spare_0 spare_2")
    assert sights(env, 0) == [("spare_0", "werewolf"), ("spare_2", "hunter")]
    assert knows(env, 0, "spares_seen") == {"+0 spare_0 werewolf", "+0 spare_1 none", "+0 spare_2 hunter"}


def test_only_a_wolf_that_wakes_alone_looks_and_only_under_the_variant():
    deal = "werewolf minion villager | werewolf tanner villager"
    assert sights(ultimate(deal, "look spare_1", lone_wolf=True), 0) == [("spare_1", "tanner")]
    assert phase(ultimate(deal)) == "talk"
    pair = ultimate("werewolf werewolf villager", lone_wolf=True)
    assert (phase(pair), list(pair.legal_moves())) == ("wolves", ["pass"])


def test_the_minion_sees_the_werewolves_who_do_not_see_it():
    env = ultimate("minion werewolf werewolf minion")
    assert events(env, "player_0", "watch") == [
        {"kind": "watch", "agent": "player_0", "agents": ["player_1", "player_2"]}
    ]
    assert knows(env, 0, "awake") == {"+0 no", "+1 yes", "+2 yes", "+3 no"}
    assert knows(env, 1, "awake") == {"+0 yes", "+1 yes", "+2 no", "+3 no"}
    assert events(env, "player_1", "watch") == []


def test_masons_see_each_other_or_that_there_are_none():
    env = ultimate("mason villager mason")
    assert [knows(env, seat, "masons") for seat in (0, 1)] == [{"+0 yes", "+1 no", "+2 yes"}, {"+0 no"}]
    alone = ultimate("mason villager villager | mason villager villager")
    assert events(alone, "player_0", "masons") == [{"kind": "masons", "agents": ["player_0"]}]


def test_a_chain_of_swaps_goes_by_dealt_cards_and_the_insomniac_sees_its_end():
    deal = "insomniac drunk troublemaker robber werewolf | tanner villager villager"
    env = ultimate(deal, "swap player_4", "switch player_0 player_3", "swap spare_0", "pass", "pass", "pass")
    assert sights(env, 3, "swap") == [("player_4", "werewolf")]
    assert [knows(env, seat, "own_card") for seat in (0, 3, 4)] == [{"+0 werewolf"}] * 3
    assert [event["role"] for event in events(env, "player_0", "own_card")] == ["werewolf"]
    assert final(env) == "werewolf tanner troublemaker insomniac robber"


def test_a_robbed_troublemaker_still_acts():
    env = ultimate("robber troublemaker werewolf", "swap player_1", "switch player_0 player_2")
    assert final(env) == "werewolf robber troublemaker"


def test_the_drunk_sees_nothing_and_counts_as_sincere():
    env = skip_to(ultimate("drunk villager villager | werewolf villager villager", "swap spare_0"), "talk")
    assert sights(env, 0, "swap") == [("spare_0", None)]
    assert knows(env, 0, "own_card") == {"+0 drunk"}
    play(env, "say peace")
    assert final(env) == "werewolf villager villager"
    assert env.result().statements[0].label == "mistake"
    assert env._game.roles[env._game.believed_roles(env._tables.games)[0, 0]] == "drunk"


REPORTS = ("saw", "spares", "took", "switched", "awake", "partner", "became")
SPARES = "| werewolf tanner villager"


@pytest.mark.parametrize(
    ("deal", "moves", "truths"),
    [
        (f"seer villager villager {SPARES}", ["look spare_0 spare_1"], {"spares tanner werewolf"}),
        (f"seer werewolf werewolf {SPARES}", ["look player_1"], {"saw player_1 werewolf"}),
        (f"werewolf seer villager {SPARES}", ["look spare_1"], {"spares tanner"}),
        (f"robber werewolf werewolf {SPARES}", ["swap player_1"], {"took player_1 werewolf"}),
        ("troublemaker hunter tanner villager", ["switch player_1 player_3"], {"switched player_1 player_3"}),
        ("troublemaker seer robber villager", [], set()),
        ("werewolf minion werewolf", [], {"awake player_2"}),
        ("minion minion werewolf", [], {"awake player_2"}),
        ("mason villager mason", [], {"partner player_2"}),
        ("mason villager villager | mason villager villager", [], {"partner nobody"}),
        ("villager mason insomniac minion werewolf", [], set()),
        ("insomniac robber villager", ["swap player_0"], {"became robber"}),
        ("robber insomniac villager", ["swap player_1"], {"took player_1 insomniac"}),
        ("drunk villager villager | seer robber werewolf", ["swap spare_0"], set()),
    ],
)
def test_a_report_is_true_only_of_what_the_speaker_did_and_saw(deal, moves, truths):
    assert true_statements(deal, moves, 0, *REPORTS, lone_wolf=True) == truths


def test_reports_join_the_vocabulary_with_their_roles():
    def kinds(deal, **options):
        return {name.split()[1] for name in ultimate(deal, **options).action_names if name.startswith("say")}

    assert kinds("werewolf drunk hunter").isdisjoint(REPORTS)
    assert kinds("werewolf drunk hunter", lone_wolf=True) & set(REPORTS) == {"spares"}
    assert kinds(ALL) >= set(REPORTS)


def test_opinions_are_judged_by_what_the_minion_and_the_masons_know():
    deal, opinions = "minion werewolf mason mason", ("accuse", "vouch", "peace")
    assert true_statements(deal, [], 0, *opinions) == {"accuse player_1", "vouch player_2", "vouch player_3"}
    unknown = {f"{kind} player_{seat}" for kind in ("accuse", "vouch") for seat in (0, 1)}
    assert true_statements(deal, [], 2, *opinions) == {*unknown, "vouch player_3", "peace"}


@pytest.mark.parametrize(
    ("deal", "ballots", "dead"),
    [
        ("hunter werewolf villager villager", (1, 0, 0, 0), [0, 1]),
        ("hunter hunter werewolf villager villager", (1, 2, 0, 0, 0), [0, 1, 2]),  # a hunter taken along
        ("hunter hunter werewolf villager", (1, 0, 0, 1), [0, 1]),  # each voted for the dead
        ("hunter werewolf villager villager", (1, 2, 3, 2), [2]),
    ],
)
def test_a_dead_hunter_takes_along_the_seat_that_it_voted_for(deal, ballots, dead):
    env = vote(ultimate(deal), *ballots)
    assert env.result() is not None
    assert executed(env) == dead
    assert not any(name.startswith("shoot") for name in env.action_names)


def test_the_hunter_goes_by_the_final_card():
    deal = "robber hunter werewolf villager"
    assert executed(vote(ultimate(deal, "swap player_1"), 2, 0, 0, 0)) == [0, 2]
    assert executed(vote(ultimate(deal, "swap player_1"), 1, 2, 1, 1)) == [1]


@pytest.mark.parametrize(
    ("deal", "ballots", "ending", "winners"),
    [
        ("werewolf werewolf minion villager tanner", (1, 0, 0, 0, 0), "village", [3]),
        ("werewolf tanner minion villager", (1, 0, 0, 1), "village", [1, 3]),
        ("tanner werewolf minion tanner", (1, 0, 0, 0), "tanner", [0]),
        ("tanner villager minion villager", (1, 0, 0, 0), "tanner", [0, 2]),
        ("minion werewolf villager tanner", (1, 0, 0, 0), "wolves", [0, 1]),
        ("minion werewolf villager", (1, 2, 0), "wolves", [0, 1]),
        ("minion tanner villager", (1, 2, 0), "peace", [2]),
        ("villager minion villager", (1, 0, 0), "wolves", [1]),
        ("villager minion villager villager", (1, 0, 0, 1), "wolves", [1]),
        ("minion minion villager", (1, 0, 0), "all_lose", []),
        ("villager villager tanner", (1, 0, 0), "all_lose", []),
    ],
)
def test_the_endings(deal, ballots, ending, winners):
    assert outcome(vote(ultimate(deal), *ballots)) == (ending, winners)


def test_the_endings_go_by_final_cards_and_count_a_seat_that_the_hunter_took():
    assert outcome(vote(ultimate("robber werewolf villager", "swap player_1"), 1, 0, 0)) == ("village", [1, 2])
    drunk = ultimate("drunk werewolf villager | tanner villager villager", "swap spare_0")
    assert outcome(vote(drunk, 1, 0, 0)) == ("tanner", [0])
    assert outcome(vote(ultimate("hunter werewolf villager"), 1, 0, 0)) == ("village", [0, 2])
    assert outcome(vote(ultimate("hunter tanner werewolf"), 1, 0, 0)) == ("tanner", [1])


def test_a_minion_that_wins_with_no_wolf_seated_is_not_called_a_wolf():
    env = vote(ultimate("villager minion villager", render_mode="ansi"), 1, 0, 0)
    assert env.render().endswith("== The wolves' side wins. Winners: player_1 ==")


def test_statements_name_the_lower_seat_first_whoever_speaks():
    for seat in range(4):
        env = skip_to(ultimate("villager villager villager villager | troublemaker seer seer"), "talk", seat)
        pairs = itertools.combinations([other for other in range(4) if other != seat], 2)
        switched = {move for move in env.legal_moves() if move.startswith("say switched")}
        assert switched == {f"say switched player_{first} player_{second}" for first, second in pairs}


def test_a_scattered_vote_can_be_a_draw():
    env = vote(ultimate("werewolf villager villager", scattered_vote="draw"), 1, 2, 0)
    assert (env.result().ending, set(env.result().rewards.values())) == ("draw", {0})


def test_in_a_mixed_deck_the_edition_sets_the_endings_and_each_card_keeps_its_ability():
    assert outcome(vote(ultimate("villager madman villager"), 1, 0, 0)) == ("wolves", [1])
    assert outcome(vote(stage("villager minion villager | villager"), 1, 0, 0)) == ("all_lose", [])
    env = ultimate("great_wolf villager villager | seer tanner hunter", lone_wolf=True)
    assert (len(sights(env, 0)), phase(env)) == (3, "look")
    env = ultimate("zombie werewolf tanner | troublemaker seer seer", "swap spare_0", "switch player_1 player_2")
    assert final(env) == "troublemaker tanner werewolf"


def test_the_picture_follows_unseen_swaps():
    def labels(viewer):
        return [card.label for card in env._game.scene(env.view(viewer), "en").seats]

    env = ultimate(f"troublemaker drunk seer {SPARES}", *["pass"] * 3, "switch player_1 player_2", "swap spare_1")
    assert labels("all") == ["Troublemaker", "Tanner", "Drunk"]
    assert labels("player_1") == ["?"] * 3
