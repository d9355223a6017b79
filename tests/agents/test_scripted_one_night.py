"""How the scripted player behaves."""

from collections import Counter

import numpy as np
import pytest

from hiddenroles.agents import load
from hiddenroles.envs import one_night_v0
from hiddenroles.envs.one_night.roles import JAPANESE_ROLES, SIDES
from one_night_staging import skip_to, stage, vote
from support import events, play

EDITIONS = ["classic", "halloween", "superhuman", "monster", "yokai"]
REPORTS = ("say role", "say saw", "say spares", "say took", "say awake")
VILLAGER = "say role villager"


def chances(env):
    """The scripted player's chance of each legal move."""
    seen = env.observe(env.agent_selection)
    [row] = load("scripted", env)(seen["observation"][None], seen["action_mask"][None])
    return {move: row[action] for move, action in env.legal_moves().items()}


def chance(env, *beginnings):
    return sum(value for move, value in chances(env).items() if move.startswith(beginnings))


def after_talk(night, *talk, voter):
    """One lap of talk, and then the vote as far as `voter`."""
    env = skip_to(stage(*night, talk_rounds=1), "talk")
    play(env, *talk)
    return vote(env, *range(1, voter + 1))


def self_play(games, wildness=0.0, **options):
    """Yields each step's finished games, checking every distribution. `wildness` mixes in random moves."""
    policy, generator = load("scripted", one_night_v0.raw_env(**options)), np.random.default_rng(0)
    batch = one_night_v0.batch(range(games), seed=0, skip_forced=True, **options)
    observation, mask, seat = batch.observe()
    while (playing := seat >= 0).any():
        legal = mask[playing]
        weights = policy(observation[playing], legal)
        assert (weights >= 0).all()
        assert not weights[legal == 0].any()
        np.testing.assert_allclose(weights.sum(axis=1), 1, atol=1e-5)
        weights = weights + wildness * legal / legal.sum(axis=1, keepdims=True)
        actions = np.zeros(games, int)
        actions[playing] = (weights / generator.exponential(size=weights.shape)).argmax(axis=1)
        batch.step(actions)
        yield batch.finished()
        observation, mask, seat = batch.observe()


@pytest.mark.parametrize("role", ["seer", "witch", "tengu", "thief", "vampire", "zombie", "gj_hunter"])
def test_it_uses_its_night_ability(role):
    assert chance(stage(f"{role} villager werewolf | villager villager"), "look", "swap", "hide") == pytest.approx(1)


def test_as_a_zombie_it_uses_what_it_drew():
    env = skip_to(stage("zombie villager werewolf | seer villager", "swap spare_0"), "zombie_use")
    assert chance(env, "look") == pytest.approx(1)


def test_as_a_nurarihyon_it_sometimes_swaps_but_never_with_its_partner():
    env = stage("nurarihyon werewolf villager villager | villager")
    assert 0.2 < chance(env, "swap") < 0.8
    assert chance(env, "swap player_1") == 0


@pytest.mark.parametrize("edition", EDITIONS)
def test_on_the_village_side_it_reports_truthfully(edition):
    env, labels = one_night_v0.raw_env(edition=edition), Counter()
    is_report = np.array([name.startswith(REPORTS) for name in env.action_names])
    village = [role for role in JAPANESE_ROLES if SIDES[role] == "village"]
    for games in self_play(300, edition=edition):
        loyal = np.isin(games.dealt_roles, village) & np.isin(games.roles, village)
        # A swapper that took a wolf lies, and may since have been robbed of it without knowing.
        for row, cards in enumerate(games.dealt_roles):
            swappers = np.isin(cards, ["zombie", "thief", "nurarihyon", "vampire"])
            if swappers.sum() > 1:
                loyal[row] &= ~np.isin(cards, ["zombie", "thief"])
        counted = (games.speakers >= 0) & is_report[games.statements]
        labels.update(games.labels[counted & np.take_along_axis(loyal, games.speakers, axis=1)].tolist())
    assert set(labels) == {"truth"}
    assert labels["truth"] > 300


@pytest.mark.parametrize(
    ("night", "report"),
    [
        (("seer werewolf villager | villager thief", "look player_1"), "say saw player_1 werewolf"),
        (("seer werewolf villager | villager thief", "look spares"), "say spares thief villager"),
        (("thief werewolf villager | villager seer", "swap player_2"), "say took player_2 villager"),
        (("zombie werewolf villager | villager seer", "swap spare_0"), "say took spare villager"),
        (("cia werewolf villager | villager seer",), "say awake player_1"),
    ],
)
def test_with_one_turn_it_tells_what_it_learned(night, report):
    assert chances(skip_to(stage(*night, talk_rounds=1), "talk"))[report] == pytest.approx(1)


def test_as_a_wolf_it_tells_varied_lies():
    env = skip_to(stage("werewolf werewolf seer thief villager | villager villager"), "talk")
    assert chance(env, "say role werewolf", "say awake", "say saw player_1 werewolf") == 0
    assert max(chances(env).values()) < 0.6
    assert all(chance(env, kind) > 0.05 for kind in ("say role", "say saw", "say spares", "say took"))


def test_as_a_thief_that_took_a_wolf_it_keeps_that_quiet():
    env = skip_to(stage("thief werewolf seer villager | villager werewolf"), "thief")
    play(env, "swap player_1")
    assert chance(skip_to(env, "talk"), "say took player_1 werewolf", "say role werewolf") == 0


def test_it_votes_for_a_seat_that_claims_its_own_card():
    night = ("werewolf villager villager seer | werewolf thief", "look player_1")
    env = after_talk(night, "say role seer", VILLAGER, VILLAGER, "say saw player_1 villager", voter=3)
    assert chance(env, "vote player_0") > 0.9


def test_it_votes_for_a_seat_whose_report_about_it_is_false():
    night = ("villager villager werewolf villager | werewolf seer",)
    env = after_talk(night, VILLAGER, VILLAGER, "say saw player_0 werewolf", VILLAGER, voter=0)
    assert chance(env, "vote player_2") > 0.9


def test_it_suspects_both_seats_that_claim_one_card():
    night = ("villager seer werewolf villager villager | werewolf thief",)
    env = after_talk(night, VILLAGER, "say role seer", "say role seer", VILLAGER, VILLAGER, voter=0)
    assert chance(env, "vote player_1", "vote player_2") > 0.9


def test_it_follows_a_wolf_card_through_a_reported_swap():
    night = ("seer nurarihyon villager villager | villager villager", "look player_1", "swap player_3")
    talk = ("say saw player_1 nurarihyon", "say took player_3 villager", VILLAGER, VILLAGER)
    env = skip_to(stage(*night), "talk")
    play(env, *talk, "pass", "say role nurarihyon")
    assert chance(skip_to(env, "vote"), "vote player_3") > 0.9


def test_as_a_robbed_wolf_it_votes_for_the_thief():
    night = ("werewolf thief villager villager | werewolf villager", "swap player_0")
    env = after_talk(night, VILLAGER, "say took player_0 werewolf", VILLAGER, VILLAGER, voter=0)
    assert chance(env, "vote player_1") > 0.9


def test_as_a_wolf_it_does_not_own_up_over_a_swap_that_it_knows_is_misreported():
    env = skip_to(stage("madman hunter werewolf werewolf thief | cia seer"), "talk")
    both_wolves = "say spares werewolf werewolf"
    play(env, both_wolves, "say role hunter", "say took player_0 seer", both_wolves, "say took player_3 seer")
    play(env, "say peace", "say peace", "say peace")
    assert chance(env, "say role werewolf", "say awake") == 0


def test_as_a_wolf_it_spares_its_partner():
    night = ("werewolf werewolf villager villager seer | villager thief",)
    env = after_talk(night, VILLAGER, VILLAGER, VILLAGER, VILLAGER, "say saw player_1 werewolf", voter=0)
    assert chance(env, "vote player_1") < 0.01


def test_it_would_rather_risk_the_tanner_than_vote_for_a_seat_known_to_be_innocent():
    night = ("tanner seer villager villager werewolf | thief werewolf", "look spares")
    talk = ("say took player_1 villager", "say spares thief werewolf", VILLAGER, VILLAGER, "say took player_2 villager")
    assert chance(after_talk(night, *talk, voter=1), "vote player_0", "vote player_4") > 0.95


def test_as_the_tanner_it_contests_a_claim_that_a_wolf_would_leave_alone():
    def contests(deal):
        env = skip_to(stage(deal), "talk")
        play(env, "say role seer")
        return chance(env, "say role seer", "say saw", "say spares")

    assert contests("seer tanner villager werewolf | villager thief") > 0.5
    assert contests("seer werewolf villager tanner | villager thief") < 0.2


def test_as_the_tanner_it_is_executed_more_often_than_a_villager():
    deal = ["tanner", "villager", "werewolf", "seer", "villager", "werewolf", "thief"]
    env, generator, deaths = one_night_v0.raw_env(edition="halloween"), np.random.default_rng(0), Counter()
    policy = load("scripted", env)
    for _ in range(150):
        env.reset(seed=0, options={"deal": generator.permutation(deal).tolist()})
        while env.result() is None:
            seen = env.observe(env.agent_selection)
            [row] = policy(seen["observation"][None], seen["action_mask"][None])
            env.step((row / generator.exponential(size=len(row))).argmax())
        deaths.update(event["role"] for event in events(env, "public", "executed"))
    assert deaths["tanner"] > deaths["villager"] / deal.count("villager")


def test_it_goes_for_peace_when_both_wolves_are_spares():
    night = ("seer villager villager thief | werewolf werewolf", "look spares", "swap player_1")
    talk = ("say spares werewolf werewolf", VILLAGER, VILLAGER, "say took player_1 villager")
    for voter in range(4):
        assert chance(after_talk(night, *talk, voter=voter), f"vote player_{(voter + 1) % 4}") == pytest.approx(1)
    env = skip_to(stage(*night), "talk")
    play(env, *talk)
    assert chance(env, "say peace") == pytest.approx(1)


def test_as_the_hunter_it_shoots_the_likeliest_wolf():
    night = ("hunter seer werewolf villager | villager villager", "look player_2")
    env = after_talk(night, "say role hunter", "say saw player_2 werewolf", VILLAGER, VILLAGER, voter=0)
    assert chance(vote(env, 2, 0, 0, 0), "shoot player_2") > 0.9


def test_as_the_hunter_it_holds_fire_once_a_wolf_is_dead():
    env = vote(stage("hunter werewolf tanner villager | villager"), 1, 0, 0, 1)
    assert chances(env)["pass"] == 1


@pytest.mark.parametrize("players", range(3, 11))
@pytest.mark.parametrize("options", [{}, {"talk": "honest"}, {"vocabulary": "roles"}, {"talk_rounds": 0}], ids=str)
def test_it_gives_valid_probabilities_for_any_deck_among_erratic_players(players, options):
    generator = np.random.default_rng([players, len(str(options))])
    for spares, name in [(1, "deck"), (2, "deck"), (2, "fixed_deal")]:
        cards = {name: generator.choice(JAPANESE_ROLES, players + spares).tolist()}
        steps = self_play(6, wildness=0.5, players=players, **cards, **options)
        assert sum(len(games.rows) for games in steps) == 6
