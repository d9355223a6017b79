"""What every role needs. A new one that lacks something fails here by name."""

import re
from pathlib import Path

import pytest

from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.one_night import roles, state
from hiddenroles.envs.one_night.words import lexicon
from hiddenroles.ui.table.one_night import guide
from one_night_staging import knows, phase, stage
from support import events, play

ROOT = Path(__file__).parents[3]
CAST = make_game("one-night", {}).cast


def members(group):
    return {name for role, name in enumerate(roles.ROLES) if group >> role & 1}


def found(path, pattern):
    return re.findall(pattern, (ROOT / path).read_text("utf-8"), re.MULTILINE)


def test_every_role_has_its_words_art_and_row():
    places = {
        "ABILITIES in lexicon.py": lexicon.ABILITIES,
        "cards in guide.toml": guide._TEXTS["cards"],
        "art.svg": found("ui/table/assets/art.svg", r'id="art-(\w+)"'),
        "docs/one-night.md": found("docs/one-night.md", r"^\| `(\w+)` \|"),
    }
    missing = [f"{role}: {place}" for place in places for role in roles.JAPANESE_ROLES if role not in places[place]]
    rows = places["docs/one-night.md"] + found("docs/ultimate.md", r"\| `(\w+)` \|")
    assert missing + [f"{role}: a row in the docs" for role in roles.ROLES if role not in rows] == []


def test_the_constants_follow_the_order_of_sides():
    assert [getattr(roles, name.upper()) for name in roles.ROLES] == list(range(len(roles.ROLES)))


def test_a_role_with_a_night_move_is_asked_in_one_hour():
    """The record has room for one move a seat, and for the zombie's second."""
    hours = [acting for hour, acting in enumerate(CAST.acting) if hour != state.USE_HOUR]
    asked = sorted(role for acting in hours for role in members(acting))
    assert asked == sorted(members(CAST.groups.may_decline | CAST.groups.must_act | CAST.groups.shown_spares))


def test_no_card_moves_before_the_zombie_draws():
    """A house role that only looks does so by default at the end of those hours."""
    for hour in range(state.DRAW_HOUR):
        assert not members(CAST.acting[hour] & CAST.group(lambda role: role.moves_cards))


@pytest.mark.parametrize("role", roles.ROLES)
def test_a_pass_is_remembered_and_shown_exactly_when_it_was_a_choice(role):
    env, choices = stage(f"{role} villager villager | villager"), 0
    while phase(env) != "talk" and "pass" in (legal := env.legal_moves()):
        choices += len(legal) > 1
        play(env, "pass")
    assert len(events(env, "player_0", "decline")) == choices
    assert ("+0 pass" in knows(env, 0, "night_move")) == bool(choices)
