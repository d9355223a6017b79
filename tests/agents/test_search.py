import itertools
import json
import pickle
import shutil

import numpy as np
import pytest

from hiddenroles.agents import load
from hiddenroles.agents.beliefs.reading import CheckedView
from hiddenroles.agents.lookup import name_of
from hiddenroles.agents.policies.shipped import BOTS
from hiddenroles.agents.provenance import fingerprint
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.search import Worlds, observation_of
from hiddenroles.agents.search.lookahead import Tuning, improved, values_of
from hiddenroles.agents.search.player import Search
from hiddenroles.agents.simple import simple_policy
from hiddenroles.envs import IllegalMoveError, mastermind_v0, one_night_v0
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.evaluation import evaluate
from support import play, random_moves

SMALL = {"players": 3, "talk_rounds": 1}
DEAL = ["seer", "villager", "werewolf", "werewolf", "thief"]
GAMES = {"one-night": lambda: one_night_v0.env(**SMALL), "mastermind": lambda: mastermind_v0.env(players=4)}


def seer_who_saw_a_wolf(deal=DEAL, talk_rounds=1):
    env = one_night_v0.env(players=3, talk_rounds=talk_rounds)
    env.reset(options={"deal": deal})
    play(env, "look player_2")
    while list(env.legal_moves()) == ["pass"]:
        play(env, "pass")
    return env


def votes_for_the_first(observation, mask):
    return np.eye(mask.shape[1])[mask.argmax(axis=1)]


@pytest.mark.parametrize("game", GAMES)
def test_a_view_gives_the_seats_own_observation(game):
    env = GAMES[game]()
    env.reset(seed=2)
    for turn, (agent, _) in enumerate(random_moves(env, 2)):
        for viewer in (agent, "player_1") if game == "one-night" or turn in (0, 7, 30) else ():
            for key, value in observation_of(env.view(viewer)).items():
                np.testing.assert_array_equal(value, env.observe(viewer)[key])
    with pytest.raises(ValueError, match="only a seat has an observation"):
        observation_of(env.view("public"))


def test_worlds_step_as_a_batch_and_leave_out_no_seat():
    env = seer_who_saw_a_wolf()
    worlds = Worlds(env.view("player_0"), 50)
    observations, masks, seats = worlds.observe()
    assert (observations == env.observe("player_0")["observation"]).all()
    assert (seats == worlds.seat).all()
    assert len(np.unique(worlds.state(), axis=0)) > 1
    worlds.step(masks.argmax(axis=1))
    assert (worlds.observe()[2] == 1).all()


def test_branches_share_their_luck_and_leave_the_worlds_alone():
    worlds = Worlds(seer_who_saw_a_wolf(talk_rounds=0).view("player_0"), 200)
    before = worlds.state()
    rewards = worlds.branch(["vote player_2", "vote player_1", "vote player_2"]).play_out("random")
    wolf, other, again = rewards[:, 0].reshape(3, -1)
    assert (wolf == again).all()
    assert wolf.mean() > other.mean() + 0.1
    np.testing.assert_array_equal(worlds.state(), before)
    assert (worlds.play_out([votes_for_the_first, "random", "random"]) != worlds.play_out("random")).any()


@pytest.mark.parametrize(
    ("use", "error", "message"),
    [
        (lambda worlds: worlds.branch("pass"), ValueError, "a list of 1 to"),
        (lambda worlds: worlds.branch(["vote player_1"]), IllegalMoveError, "cannot play action 'vote player_1'"),
        (lambda worlds: worlds.play_out(["random"]), ValueError, "one for each of the 3 seats"),
        (lambda worlds: worlds.play_out("search,policy=random"), ValueError, "reads views"),
    ],
)
def test_worlds_refuse_what_they_cannot_do(use, error, message):
    with pytest.raises(error, match=message):
        use(Worlds(seer_who_saw_a_wolf().view("player_0"), 2))


def test_search_leans_to_the_better_move():
    env = seer_who_saw_a_wolf(talk_rounds=0)
    prior, chances = load("search,policy=random,worlds=200", env)(0).think(CheckedView(env.view("player_0")))
    wolf = env.legal_moves()["vote player_2"]
    assert prior[wolf] <= 0.5 < 0.9 < chances[wolf] <= 1
    assert ((chances > 0) == (prior > 0)).all()


@pytest.mark.parametrize("own", [True, False])
def test_it_works_out_from_the_talk_whether_it_sits_with_its_own_kind(own):
    game, generator, due = make_game("one-night", {}), np.random.default_rng(0), []
    companies, players = (
        load("search", game)(0)._companies,
        Seated("trained" if own else simple_policy(game, 100), game),
    )
    for number in range(10):
        tables = Tables(game, 1, logged=True)
        tables.start(tables.rows, 0, np.array([number]))
        while game.phases[tables.games["phase"][0]] != "vote":
            tables.move(tables.rows, players.choose(tables, tables.rows))
        shares = companies.shares(CheckedView(tables.view(0, "player_0")), tables, 100, generator)
        due.append(dict(shares).get(companies.own, 0))
    assert np.mean(due) > 80 if own else np.mean(due) < 30


def test_an_advantage_counts_for_less_the_fewer_worlds_show_it():
    prior, tried, tuning = np.array([0.5, 0.4, 0.1]), np.array([0, 1]), Tuning(2, 0, 0.05, 0.1)
    few, many = (improved(prior, tried, np.tile([[1, -1, -1, -1], [-1, 1, 1, -1]], n), tuning) for n in (1, 100))
    assert prior[1] < few[1] < 0.6 < 0.95 < many[1]
    assert improved(prior, tried, np.ones((2, 8)), tuning) == pytest.approx(prior)


def test_a_sincere_seat_gains_nothing_by_a_lie_and_a_wolf_is_not_fined():
    def values(env, moves):
        worlds = Worlds(env.view(env.agent_selection), 30)._tables
        actions = np.array([env.legal_moves()[move] for move in moves])
        return values_of(worlds, actions, *[Seated("scripted", worlds.game)] * 2)

    env = seer_who_saw_a_wolf()
    truth, lie = values(env, ["say role seer", "say role villager"])
    assert lie.max() <= -1 <= truth.min()
    play(env, "pass", "pass")
    assert values(env, ["say role villager"]).min() >= -1


def test_equal_views_give_equal_moves_whatever_the_deal_and_seeds_differ():
    moves = []
    for deal in (DEAL, ["seer", "werewolf", "werewolf", "villager", "thief"]):
        env = seer_who_saw_a_wolf(deal)
        search = pickle.loads(pickle.dumps(load("search,policy=scripted-noisy,worlds=2", env)))
        moves.append([search(seed).choose(env.view("player_0"), list(env.legal_moves())) for seed in range(40)])
    assert moves[0] == moves[1]
    assert len(set(moves[0])) > 1


def test_a_seats_seed_repeats_and_is_neither_anothers_nor_the_games(monkeypatch, folder):
    seeds, make = [], Search.__call__
    monkeypatch.setattr(Search, "__call__", lambda self, seed=None: (seeds.append(seed), make(self, seed))[1])
    for name in "ab":
        evaluate("one-night", "search,policy=scripted,worlds=4", games=3, record=f"{name}.jsonl", **SMALL)
    assert (folder / "a.jsonl").read_bytes() == (folder / "b.jsonl").read_bytes()
    assert seeds[:9] == seeds[9:]
    assert len(set(seeds)) == 9
    assert min(seeds) > 2**32


def test_search_plays_mastermind(monkeypatch):
    monkeypatch.setattr("hiddenroles.agents.search.company._FIT_GAMES", 200)
    env = mastermind_v0.env()
    env.reset(seed=0)
    player, moved = load("search,worlds=3", env)(0), 0
    for _ in itertools.islice(random_moves(env, 0), 40):
        if env.agent_selection == "player_1":
            prior, chances = player.think(CheckedView(env.view("player_1")))
            assert ((chances > 0) <= env.observe("player_1")["action_mask"]).all()
            moved += (prior != chances).any()
    assert moved


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Search", "search"),
        ("search, Worlds = 8 ,policy=trained", "search,worlds=8"),
        ("search,worlds=8,policy=Runs/a,b", "search,policy=Runs/a,b,worlds=8"),
    ],
)
def test_it_has_one_name_however_it_is_typed(typed, name):
    assert name_of(typed) == name


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("search,8", "only settings"),
        ("search,world=8", "unknown search setting 'world'"),
        ("search,worlds=0", "worlds must be"),
        ("search,policy=", "unknown agent ''"),
        ("search,policy=search", "gives no probabilities"),
        ("search,policy=crowd", "crowd"),
    ],
)
def test_bad_settings_get_one_clear_message(agent, message):
    with pytest.raises(ValueError, match=message):
        load(agent, one_night_v0.env())


def test_it_refuses_a_view_of_other_options_or_of_anothers_turn():
    env = seer_who_saw_a_wolf()
    with pytest.raises(ValueError, match="other options"):
        load("search", one_night_v0.env())(0).choose(env.view("player_0"), ["a", "b"])
    with pytest.raises(ValueError, match="not the turn of player_1"):
        load("search,policy=scripted", env)(0).choose(env.view("player_1"), ["a", "b"])


def test_its_policy_brings_its_options_and_its_fingerprint(run, folder):
    agent, other, prints = "search,policy=bot.safetensors,worlds=2", "search,policy=random,worlds=2", []
    for source in (BOTS / "one-night-classic-3.safetensors", BOTS / "one-night-classic-4.safetensors"):
        shutil.copy(source, "bot.safetensors")
        run(f"evaluate one-night {agent} --against 1:scripted --against 1:{other} --games 1 --json r.json")
        report = json.loads((folder / "r.json").read_text("utf-8"))
        prints.append(fingerprint(agent, load(agent, one_night_v0.env(**report["options"]))))
    assert report["options"]["players"] == 4
    assert report["against"] == "50% scripted + 50% search,policy=random,worlds=2"
    assert None not in prints
    assert prints[0] != prints[1]


def test_a_users_bot_that_was_saved_as_search_still_loads(folder):
    (folder / "search").mkdir()
    shutil.copy(BOTS / "one-night-classic-5.safetensors", "search/weights.safetensors")
    assert not isinstance(load("search", one_night_v0.env()), Search)
    assert isinstance(load("search,worlds=96", one_night_v0.env()), Search)


def test_a_config_cannot_name_code_through_search(run, folder):
    (folder / "c.toml").write_text('[train]\nagainst = "search,policy=os:getcwd"\n')
    assert "cannot name code" in run("train one-night --config c.toml", 2).err
