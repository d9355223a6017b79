"""The editions' decks and names, the moves that a deck brings, and fixed deals."""

from collections import Counter

import pytest

from hiddenroles.envs import one_night_v0
from one_night_staging import knows, sights, skip_to, stage

LISTS = {
    "classic": "werewolf werewolf seer thief",
    "halloween": "werewolf werewolf seer thief tanner",
    "superhuman": "werewolf werewolf seer thief cia madman hunter",
    "monster": "great_wolf great_wolf witch vampire zombie gj_hunter tanner",
    "yokai": "tengu nurarihyon seer thief",
}


def dealt(env):
    return [event["role"] for event in env.view("all") if event["kind"] == "dealt"]


@pytest.mark.parametrize("edition", LISTS)
def test_a_deck_is_the_editions_list_filled_up_with_villagers(edition):
    for players in range(3, 11):
        size = 8 if (edition, players) in [("classic", 7), ("halloween", 7)] else players + 2
        env = one_night_v0.raw_env(edition=edition, players=players)
        env.reset(seed=0)
        assert Counter(dealt(env)) == Counter((LISTS[edition].split() + ["villager"] * 8)[:size])


@pytest.mark.parametrize(
    ("edition", "role", "english", "japanese"),
    [
        ("classic", "villager", "Villager", "村人"),
        ("classic", "werewolf", "Werewolf", "人狼"),
        ("classic", "seer", "Seer", "占い師"),
        ("classic", "thief", "Thief", "怪盗"),
        ("halloween", "villager", "Skeleton", "骸骨"),
        ("halloween", "seer", "Witch", "魔女"),
        ("halloween", "werewolf", "Wolf Man", "狼男"),
        ("halloween", "thief", "Vampire", "吸血鬼"),
        ("halloween", "tanner", "Tanner", "吊人"),
        ("superhuman", "seer", "Psychic", "超能力者"),
        ("superhuman", "thief", "Ninja", "忍者"),
        ("superhuman", "hunter", "Hunter", "狩人"),
        ("superhuman", "cia", "CIA", "CIA"),
        ("superhuman", "madman", "Madman", "狂人"),
        ("monster", "great_wolf", "Great Wolf", "大狼"),
        ("monster", "witch", "Witch", "魔女"),
        ("monster", "vampire", "Vampire", "吸血鬼"),
        ("monster", "gj_hunter", "GJ Hunter", "GJハンター"),
        ("monster", "zombie", "Zombie", "ゾンビ"),
        ("yokai", "seer", "Onmyoji", "陰陽師"),
        ("yokai", "thief", "Goemon", "五右衛門"),
        ("yokai", "tengu", "Tengu", "てんぐ"),
        ("yokai", "nurarihyon", "Nurarihyon", "ぬらりひょん"),
    ],
)
def test_an_edition_names_its_roles_for_display_only(edition, role, english, japanese):
    for language, line in [("en", f"player_0 is dealt the {english}."), ("ja", f"player_0に{japanese}が配られた。")]:
        options = {"edition": edition, "language": language, "render_mode": "ansi", "viewer": "player_0"}
        env = stage(f"{role} villager villager | villager", **options)
        assert line in env.render().splitlines()
        assert f"say role {role}" in env.action_names


def test_two_roles_with_one_display_name_are_told_apart():
    env = stage("seer witch villager | werewolf", edition="halloween", render_mode="ansi")
    assert "Witch (seer), Witch (witch)" in env.render()


def test_the_default_game_is_classic_at_five_with_75_moves():
    env = one_night_v0.raw_env()
    assert env.max_num_agents == 5
    assert len(set(env.action_names)) == env.action_space("player_0").n == 75


@pytest.mark.parametrize(
    ("cards", "brought"),
    [
        ("madman tanner", set()),
        ("werewolf madman", set()),
        ("werewolf cia", {"say awake +1"}),
        ("werewolf werewolf", {"say awake +1"}),
        ("seer madman", {"look +1", "look spares", "say saw +1 villager", "say spares villager"}),
        ("tengu madman", {"look +1", "look spares", "say saw +1 villager", "say spares villager"}),
        ("witch madman", {"look +1", "say saw +1 villager"}),
        ("great_wolf madman", {"say spares villager"}),
        ("thief madman", {"swap +1", "say took +1 villager"}),
        ("nurarihyon madman", {"swap +1", "say took +1 villager"}),
        ("vampire madman", {"swap +1", "swap spare_0", "say took +1 villager", "say took spare villager"}),
        ("zombie madman", {"swap spare_0", "say took spare villager"}),
        ("gj_hunter madman", {"hide spare_0"}),
        ("hunter madman", {"shoot +1"}),
    ],
)
def test_a_move_exists_only_if_the_deck_has_its_ability(cards, brought):
    always = {"pass", "say role villager", "say accuse +1", "say vouch +1", "say vote +1", "say peace", "vote +1"}
    names = stage(f"{cards} villager | villager").action_names
    assert {name for name in names if not {"+2", *cards.split()} & set(name.split())} == always | brought


@pytest.mark.parametrize(
    ("deal", "reports"),
    [
        ("seer werewolf werewolf | werewolf", {"seer", "werewolf"}),
        ("seer werewolf werewolf | werewolf gj_hunter", {"seer", "werewolf", "gj_hunter"}),
        ("seer werewolf werewolf | werewolf cia", {"cia seer", "cia werewolf", "seer werewolf", "werewolf werewolf"}),
    ],
)
def test_a_spares_report_names_what_the_spares_could_be(deal, reports):
    moves = skip_to(stage(deal), "talk").legal_moves()
    assert {move.removeprefix("say spares ") for move in moves if move.startswith("say spares")} == reports


def test_a_fixed_deal_is_used_in_every_game_and_shown_to_every_seat():
    deal = ["werewolf", "thief", "villager", "tanner"]
    env = one_night_v0.raw_env(players=3, fixed_deal=deal)
    for seed in (0, None, 1):
        env.reset(seed=seed)
        assert all([role for _, role in sights(env, seat, "dealt")] == deal for seat in range(3))
        assert knows(env, 1, "dealt") == {"+0 thief", "+1 villager", "+2 werewolf", "spare_0 tanner"}


def test_a_stated_deal_lasts_for_one_game():
    env, fresh = one_night_v0.raw_env(), one_night_v0.raw_env()
    deal = ["villager", "villager", "villager", "werewolf", "werewolf", "seer", "thief"]
    env.reset(seed=0, options={"deal": deal})
    assert dealt(env) == deal
    env.reset(seed=0)
    fresh.reset(seed=0)
    assert dealt(env) == dealt(fresh) != deal
