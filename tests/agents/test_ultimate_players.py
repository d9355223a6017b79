"""How the rule-based players handle Ultimate and house roles."""

import itertools

import numpy as np
import pytest

from hiddenroles.agents import load
from hiddenroles.agents.runner.loop import play_games
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.scripted.styles import NAMED_STYLES, WARY
from hiddenroles.agents.simple import draw_habits, simple_policy
from hiddenroles.agents.simple.one_night.habits import Habits
from hiddenroles.agents.strangers import RULE_BASED
from hiddenroles.envs.catalog import game_of, make_game
from hiddenroles.envs.core.events import LIE
from hiddenroles.evaluation.sides import believed_sides
from one_night_staging import skip_to, stage, vote
from support import play

pytestmark = pytest.mark.usefixtures("plain_tracer")
VILLAGER = "say role villager"
HOUSE = {
    "gossip": {"looks_at": ["seat", "spare"], "hour": "after robber"},
    "juggler": {"switches": True, "swaps_with": "seat", "sees_new_card": False, "hour": "before robber"},
    "scout": {"sees": ["wolves", "own_card"]},
    "prowler": {"wolf": True, "swaps_with": "spare"},
}
DECKS = {
    "masons": {"players": 4, "deck": "werewolf minion mason mason drunk insomniac troublemaker", "lone_wolf": True},
    "house": {"players": 4, "deck": "werewolf prowler gossip juggler scout robber tanner", "roles": HOUSE},
    "boxed": {"players": 3, "deck": "werewolf gossip zombie hunter juggler", "roles": HOUSE, "edition": "classic"},
}


def talking(deal, *night, **options):
    """The night's moves are made by whoever can make them first."""
    env = stage(deal, **{"edition": "ultimate", **options})
    for move in night:
        while move not in env.legal_moves():
            play(env, "pass")
        play(env, move)
    return skip_to(env, "talk")


def voting(env, *talk, voter=0):
    play(env, *talk)
    return vote(env, *range(1, voter + 1))


def chance(env, *beginnings, agent=WARY):
    seen, policy = env.observe(env.agent_selection), load(agent, env) if isinstance(agent, str) else agent
    [row] = policy(seen["observation"][None], seen["action_mask"][None])
    return sum(row[action] for move, action in env.legal_moves().items() if move.startswith(beginnings))


def simple_with(env, *habits):
    """The first simple player that has these habits, and tells its story at once."""
    drawn = ((number, draw_habits(Habits, number)) for number in itertools.count())
    prompt = ((number, own) for number, own in drawn if not own["role_first"] and not own["holds_back"])
    return simple_policy(game_of(env), next(number for number, own in prompt if all(map(own.get, habits))))


@pytest.mark.parametrize(
    ("deal", "night", "report"),
    [
        ("troublemaker seer werewolf", ["switch player_1 player_2"], "say switched player_1 player_2"),
        ("insomniac robber werewolf", ["swap player_0"], "say became robber"),
        ("mason werewolf mason", [], "say partner player_2"),
        ("mason werewolf villager", [], "say partner nobody"),
        ("seer werewolf villager", ["look spare_0 spare_1"], "say spares hunter villager"),
        ("drunk werewolf villager", ["swap spare_2"], "say role drunk"),
        ("gossip werewolf villager", ["look spare_0"], "say spares villager"),
        ("scout villager werewolf", [], ("say awake player_2", "say became scout")),
        ("troublemaker" + " villager" * 9, ["switch player_8 player_9"], "say switched player_8 player_9"),
    ],
)
def test_a_sincere_seat_opens_with_its_night(deal, night, report):
    env = talking(f"{deal} | villager hunter werewolf", *night, roles=HOUSE)
    reports = [report] if isinstance(report, str) else report
    assert chance(env, "say spares villager villager", agent=simple_with(env)) == 0
    assert chance(env, *reports) == chance(env, *reports, agent=simple_with(env)) == 1
    assert chance(env, *reports, agent="stranger-suspicious") > 0.7


def test_it_follows_a_wolf_card_through_a_robbery_and_a_switch():
    deal = "villager troublemaker robber werewolf villager | seer villager werewolf"
    env = talking(deal, "swap player_3", "switch player_2 player_4", talk_rounds=1)
    talk = VILLAGER, "say switched player_2 player_4", "say took player_3 werewolf", "say role werewolf", VILLAGER
    env = voting(env, *talk)
    assert chance(env, "vote player_4") > 0.9
    assert chance(env, "vote player_4", agent="scripted") > 0.9


@pytest.mark.parametrize(("hour", "holder"), [("before troublemaker", 4), ("after troublemaker", 1)])
def test_the_declared_hour_decides_where_a_card_ends(hour, holder):
    """The seer's wolf goes from 2 to 1 and on to 4, or stays at 1 if the switch came first."""
    night = ["swap player_2", "switch player_1 player_4"][:: 1 if holder == 4 else -1]
    roles = {"fox": {"swaps_with": "seat", "hour": hour}}
    deal = "seer fox werewolf troublemaker villager | villager villager villager"
    env = talking(deal, "look player_2", *night, roles=roles, talk_rounds=1)
    talk = "say saw player_2 werewolf", "say took player_2 werewolf", VILLAGER, "say switched player_1 player_4"
    assert chance(voting(env, *talk, VILLAGER), f"vote player_{holder}") > 0.9


def test_every_kind_of_player_follows_a_switch_of_a_wolf_that_it_saw():
    deal = "seer troublemaker werewolf villager villager | villager robber werewolf"
    env = talking(deal, "look player_2", "switch player_2 player_4", talk_rounds=1)
    env = voting(env, "say saw player_2 werewolf", "say switched player_2 player_4", *[VILLAGER] * 3)
    for agent in (WARY, "scripted", *RULE_BASED, simple_with(env, "follows_switches")):
        assert chance(env, "vote player_4", agent=agent) > 0.9, agent


@pytest.mark.parametrize(
    ("pair", "owns_up"), [("player_1 player_2", 1), ("player_1 player_4", 0), ("player_2 player_3", 0)]
)
def test_a_wolf_owns_up_only_when_its_card_has_gone_to_the_village(pair, owns_up):
    env = talking("troublemaker werewolf villager villager werewolf | seer robber villager", f"switch {pair}")
    play(env, f"say switched {pair}")
    assert chance(env, "say role werewolf", "say awake") == owns_up


def test_a_wolf_does_not_own_up_on_its_partners_word():
    env = talking("werewolf werewolf villager villager villager | seer robber troublemaker")
    play(env, "say switched player_1 player_2")
    assert chance(env, "say role werewolf", "say awake") == 0


def test_a_villager_that_was_switched_with_a_wolf_votes_as_one():
    deal = "villager troublemaker werewolf werewolf seer | villager villager robber"
    env = talking(deal, "look player_3", "switch player_0 player_2", talk_rounds=1)
    talk = VILLAGER, "say switched player_0 player_2", "say role werewolf", VILLAGER, "say saw player_3 werewolf"
    assert chance(voting(env, *talk), "vote player_3") < 0.01


def test_a_drunk_may_have_drawn_the_wolf_that_the_seer_saw():
    env = talking("seer drunk villager | werewolf werewolf villager", "look spare_0 spare_1", "swap spare_0")
    env = voting(env, "say spares werewolf werewolf", "say role drunk", VILLAGER)
    assert chance(env, "vote player_1", agent="scripted") > 0.99
    env = talking("seer villager drunk | werewolf werewolf villager", "look spare_0 spare_1", "swap spare_0")
    env = voting(env, "say spares werewolf werewolf", VILLAGER, "say role drunk")
    assert chance(env, "vote player_2", agent="scripted") > 0.99


def test_a_mason_knows_a_false_mason():
    env = talking("mason villager werewolf mason villager | villager seer werewolf", talk_rounds=1)
    talk = "say partner player_3", VILLAGER, "say partner nobody", "pass", VILLAGER
    assert chance(voting(env, *talk), "vote player_2") > 0.95


def test_a_minion_shields_the_wolves_and_wants_a_death_without_them():
    env = talking("minion werewolf villager villager seer | villager robber werewolf", talk_rounds=1)
    assert chance(env, "say awake", "say role minion", "say saw player_1 werewolf", "pass") == 0
    assert chance(voting(env, VILLAGER, "pass", VILLAGER, VILLAGER, "say role seer"), "vote player_1") < 0.01
    env = talking("minion villager villager villager | seer werewolf werewolf", talk_rounds=1)
    assert chance(voting(env, "say spares werewolf werewolf", *[VILLAGER] * 3), "vote player_1") < 0.5


def test_it_goes_for_peace_when_the_stories_leave_no_room_for_a_wolf():
    deal = "villager seer villager robber troublemaker | villager werewolf werewolf"
    env = talking(deal, "look player_3", "swap player_1", "switch player_0 player_2")
    play(env, VILLAGER, "say saw player_3 robber", VILLAGER, "say took player_1 seer", "say switched player_0 player_2")
    for _ in range(5):
        assert chance(env, "say peace") == 1
        play(env, "say peace")
    for voter in range(5):
        assert chance(env, f"vote player_{(voter + 1) % 5}") == 1
        play(env, f"vote player_{(voter + 1) % 5}")


def test_a_wolf_tells_varied_lies_that_a_village_role_could():
    env = talking("werewolf villager seer mason | robber troublemaker insomniac", lone_wolf=True)
    kinds = VILLAGER, "say saw", "say spares", "say took", "say switched", "say became insomniac", "say partner"
    assert all(chance(env, kind) > 0.02 for kind in kinds)
    singles = [move for move in env.legal_moves() if move.startswith("say spares") and len(move.split()) == 3]
    seen = env.observe("player_0")
    [row] = load(WARY, env)(seen["observation"][None], seen["action_mask"][None])
    assert not row[[env.legal_moves()[move] for move in (*singles, "say role werewolf", "say became werewolf")]].any()


@pytest.mark.parametrize("deck", DECKS)
@pytest.mark.parametrize("family", ["scripted", "simple", "strangers"])
def test_whole_games_are_legal_and_only_deceivers_lie(family, deck):
    game = make_game("one-night", {"edition": "ultimate", **DECKS[deck], "deck": DECKS[deck]["deck"].split()})
    names = [name for name, style in NAMED_STYLES.items() if not style.noise] if family == "scripted" else RULE_BASED
    players = [simple_policy(game, number) for number in range(6)] if family == "simple" else names
    agents, deals = [Seated(agent, game) for agent in ("random", *players)], 4 if family == "scripted" else 150
    seating = np.random.default_rng(0).integers(len(agents), size=(deals, game.players))
    tables = play_games(game, agents, 0, np.arange(deals), seating)
    said, sincere = tables.statements, (believed_sides(game, tables.games) == 0) & (seating > 0)
    counted = np.arange(said.shape[1]) < tables.games["statements"][:, None]
    counted &= sincere[tables.rows[:, None], said["speaker"]]
    assert counted.sum() > deals
    assert not (said["label"][counted] == LIE).any()
