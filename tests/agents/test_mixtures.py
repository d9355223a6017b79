"""`crowd`, and several agents as `against`."""

import json
import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from hiddenroles.agents import AgentError, load
from hiddenroles.agents.beliefs.views import posterior
from hiddenroles.agents.opponents import as_one_agent
from hiddenroles.agents.records.replaying import read_records
from hiddenroles.agents.runner.loop import play_games
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.envs import one_night_v0
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation import evaluate, playtest, tournament
from hiddenroles.evaluation.deception import measure_deception
from hiddenroles.wrappers import SingleSeatEnv
from variants import each_game

pytestmark = pytest.mark.usefixtures("folder")
SMALL = {"players": 3, "talk_rounds": 1}


def first(observation, mask):
    return np.eye(mask.shape[1])[mask.argmax(axis=1)]


def last(observation, mask):
    return first(observation, mask[:, ::-1])[:, ::-1]


class Last:
    def __init__(self):
        self.viewer = None

    def choose(self, view, moves):
        assert self.viewer in (None, view[0]["viewer"])
        self.viewer = view[0]["viewer"]
        return moves[-1]


def records():
    return list(read_records(Path("games.jsonl"), pytest.fail))


@pytest.mark.parametrize("other", [last, Last])
def test_a_seat_keeps_its_member_through_a_game_and_in_every_game_of_the_deal(other):
    report = evaluate("one-night", "random", against={first: 3, other: 1}, games=12, record="games.jsonl")
    assert report.against == f"75% first + 25% {other.__name__}"
    seated, env = {}, one_night_v0.env()
    for record in records():
        for seat, name in enumerate(record.agents):
            assert name == "random" or seated.setdefault((record.number, seat), name) == name
        env.reset(seed=0, options={"game": record.number})
        for agent, move, *_ in record.moves:
            while len(legal := env.legal_moves()) == 1:
                env.step(*legal.values())
            name = record.agents[env.possible_agents.index(agent)]
            assert name == "random" or move == list(legal)[0 if name == "first" else -1]
            env.step(legal[move])
    assert any(seated[deal, 0] != seated[deal, 1] for deal in range(12))


def test_members_are_drawn_by_their_shares_whatever_the_cards_and_the_other_seats():
    game = make_game("one-night", {})
    mixed = Seated(as_one_agent([("crowd", 2), "1:random", (first, 1)]), game)
    tables = play_games(game, [mixed], 3, np.arange(1000))
    names = np.array([[mixed.name_in(tables, row, seat) for seat in range(5)] for row in range(1000)])
    roles = tables.games["dealt"][:, :5]
    among = [roles == role for role in np.unique(roles)] + [np.roll(names, 1, axis=1) == "first"]
    for chosen in among:
        shares = {name: count / chosen.sum() for name, count in Counter(names[chosen].tolist()).items()}
        assert shares == pytest.approx({"crowd": 0.5, "random": 0.25, "first": 0.25}, abs=2 / chosen.sum() ** 0.5)


@each_game
def test_a_crowds_game_depends_only_on_the_seed_and_its_number(game):
    game = make_game(game, {})
    crowd = Seated("crowd", game)
    assert crowd.is_thread_safe
    assert not Seated(as_one_agent(["crowd", first]), game).is_thread_safe
    together = play_games(game, [crowd], 5, np.arange(60), at_once=16).games
    apart = play_games(game, [pickle.loads(pickle.dumps(crowd))], 5, np.array([41, 7])).games
    assert apart.tobytes() == together.take([41, 7]).tobytes()  # indexing leaves the padding unset
    assert together.tobytes() != play_games(game, [Seated("scripted-wary", game)], 5, np.arange(60)).games.tobytes()


def test_a_mixture_of_copies_plays_as_the_agent_does():
    env = one_night_v0.env()
    mixed = evaluate("one-night", "random", against=[load("scripted", env), "scripted"], games=50)
    assert mixed.by_role == evaluate("one-night", "random", games=50).by_role
    assert evaluate("one-night", load("crowd", env), against="crowd", games=50).lift.mean == 0


def test_the_crowd_holds_no_held_out_player():
    crowd = load("crowd", one_night_v0.env())
    recipes = [member.__reduce__()[1][1] for member in crowd.members[:-1]]
    assert recipes[0].wary
    assert not any(getattr(recipe, "role_first", False) for recipe in recipes)
    assert sum(crowd.shares) == pytest.approx(1)


def test_a_model_among_the_opponents_is_counted(model):
    model.answer = lambda request: "no idea"
    against = ["llm:mock", "scripted", "llm:mock"]
    report = evaluate("one-night", "random", against=against, games=1, record="games.jsonl", **SMALL)
    by_model = [move for game in records() for move in game.moves if game.agents[int(move.agent[-1])] == "llm:mock"]
    assert report.against == "66.7% llm:mock + 33.3% scripted"
    assert 0 < len(by_model) == sum(move.replaced for game in records() for move in game.moves)
    assert report.usage["llm:mock"]["calls"] == len(model.requests)
    assert report.replaced_games == sum("llm:mock" in game.agents for game in records())
    with pytest.raises(ValueError, match="a language model plays from this process"):
        evaluate("one-night", "random", against=against, ray=True)


def test_a_members_notices_and_faults_name_it():
    report = evaluate("one-night", "random", against=["scripted", "trained"], games=2, talk="honest")
    assert report.notices[0].startswith("the agent trained was trained with other options")
    with pytest.raises(AgentError, match="the agent <lambda> returned NaN"):
        evaluate("one-night", "random", against=["scripted", lambda seen, mask: mask * np.nan], games=9)


@pytest.mark.parametrize(
    ("against", "message"),
    [
        ([], "1 to 64 agents"),
        ({"random": -1}, "share of 'random' must be"),
        ({"mine": first}, "share of 'mine' must be"),
        (["random", "0:scripted"], "share of 'scripted' must be"),
        (["random", "crowed"], "did you mean 'crowd'"),
        (["random", 3], "3 is not an agent"),
    ],
)
def test_bad_opponents_are_refused(against, message):
    with pytest.raises(ValueError, match=message):
        evaluate("one-night", "random", against=against)


def test_what_needs_one_policy_refuses_a_crowd():
    env = one_night_v0.env(**SMALL)
    env.reset(seed=0)
    while env.legal_moves():
        env.step(min(env.legal_moves().values()))
    for use in (lambda: load("crowd", env)(None, None), lambda: posterior(env.view("public"), model="crowd")):
        with pytest.raises(ValueError, match="crowd gives each seat to one of several agents"):
            use()


def test_a_crowd_plays_wherever_an_agent_does(run):
    assert measure_deception("one-night", "crowd", games=4, **SMALL)["beliefs"]["model"] == "scripted"
    assert len(playtest("one-night", "crowd", games=4, talk_rounds=1)["by_players"]) > 1
    assert tournament("one-night", ["random"], against="crowd", games=4, **SMALL)["tables"] == ["crowd"]
    run("watch one-night crowd --players 3 --record games.jsonl")
    assert records()[0].agents == ["crowd"] * 3
    run("replay games.jsonl --html page.html")
    run("evaluate one-night random --against 3:crowd --against random --games 2 --json out")
    assert json.loads(Path("out").read_text())["against"] == "75% crowd + 25% random"


def test_a_single_seat_env_mixes_its_opponents():
    asked = Counter()

    def counted(name):
        return lambda observation, mask: asked.update([name]) or first(observation, mask)

    env = SingleSeatEnv("one-night", against=[counted("a"), counted("b"), Last])
    for seed in range(6):
        env.reset(seed=seed)
        while not env.step(env.action_masks().argmax())[2]:
            pass
    assert set(asked) == {"a", "b"}
