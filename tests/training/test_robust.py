import json

import numpy as np
import pytest

from hiddenroles.agents.runner.loop import Runner, play_games
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.speech import is_statement
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.evaluation.sides import dealt_sides
from hiddenroles.training import exploit
from hiddenroles.training.algorithm import collector
from hiddenroles.training.algorithm.erratic import ErraticTalker
from hiddenroles.training.algorithm.ppo import make_model
from hiddenroles.training.algorithm.rollout import collect_rollout
from hiddenroles.training.algorithm.tells import tell_costs
from hiddenroles.training.isolation import isolated
from hiddenroles.training.recipes import ERRATIC, LEARNER, Iteration, UpdateConfig, robust
from hiddenroles.training.settings import check_settings
from variants import each_known_game

SMALL = {"seat_units": 3, "table_units": 4}


@pytest.fixture(autouse=True)
def _isolated():
    with isolated():
        yield


def learner_of(game, **settings):
    return make_model(game, check_settings(game.name, {"network": SMALL, **settings}))


def self_play(game, actor, tables, **weights):
    config = UpdateConfig(np.full((tables, game.players), LEARNER), (), 0.0, **weights)
    return collect_rollout(game, actor, [], config, 0, np.arange(tables))


def only(**weights):
    """A recipe that learns from nothing else."""
    return lambda now: UpdateConfig(np.full((now.tables, now.players), LEARNER), (), 0.02, 0.0, 0.0, **weights)


HUNTERS = {"edition": "ultimate", "deck": ["werewolf", "werewolf", "minion", "tanner", "drunk", *["hunter"] * 3]}


@pytest.mark.parametrize("options", [{}, {"edition": "superhuman"}, HUNTERS], ids=["classic", "superhuman", "ultimate"])
def test_each_ballot_is_worth_what_it_earns_when_the_game_is_played_again_with_it(options):
    game, deals = make_game("one-night", options), np.arange(40)
    actor, first = learner_of(game).agent(), game.action_names.index("vote +1")
    rollout = self_play(game, actor, len(deals), all_ballots=1.0)
    votes = rollout.legal[:, first] == 1
    gains = rollout.ballot_gains[votes, first : first + 4].reshape(len(deals), 5, 4)
    assert not rollout.ballot_gains[~votes].any()

    def earned(seat, ballot):
        tables = Tables(game, len(deals), logged=False, skip_forced=True)

        def dictate(rows):
            return np.where((tables.seats[rows] == seat) & (tables.legal[rows, first] == 1), first + ballot, NONE)

        Runner(tables, [Seated(actor, game)], dictate=dictate).start(tables.rows, 0, deals).play()
        return tables.games["reward"][:, seat]

    for seat in (0, 4):
        rewards = np.stack([earned(seat, ballot) for ballot in range(4)], axis=1)
        assert np.allclose(np.diff(gains[:, seat]), np.diff(rewards), atol=1e-5)
        assert np.diff(rewards).any()


def test_a_statement_costs_a_deceiver_the_log_of_how_much_it_marks_one_on_that_turn():
    names = ("pass", "say accuse +1", "say accuse +2", "vote +1")
    talk, vote = [1, 1, 1, 0], [0, 0, 0, 1]
    sincere_seat = [[0.8, 0.2, 0, 0], [0.5, 0.5, 0, 0], vote]
    deceiver = [[0.2, 0, 0.8, 0], [0.5, 0, 0.5, 0], vote]
    legal, last = np.array([talk, talk, vote] * 2), np.array([False, False, True] * 2)
    costs = tell_costs(names, np.array(sincere_seat + deceiver, np.float32), legal, np.arange(6) < 3, last)
    assert np.allclose(costs[3, :3], np.log([1 / 4, 4, 4]), atol=1e-4)
    assert np.allclose(np.delete(costs, 3, axis=0), 0)


def test_the_tell_fine_brings_a_deceivers_talk_closer_to_the_others():
    game = make_game("one-night", {})
    model = learner_of(game, recipe=only(tell_fine=1.0), network={}, n_steps=1024, learning_rate=1e-3)
    model.policy.set_actor(Seated("stranger-league", game).agent)

    def divergence():
        rollout = self_play(game, actor := model.agent(), 200, tell_fine=1.0)
        return (actor(rollout.observation, rollout.legal) * rollout.tell_costs).sum() / (~rollout.sincere).sum()

    before = divergence()
    model.learn(16_000)
    assert divergence() < before / 2


def test_the_confession_fine_stops_impossible_claims_and_no_others():
    game = make_game("mastermind", {})
    model = learner_of(game, recipe=only(confession_fine=1.0), n_steps=512, batch_size=64)
    rollout = self_play(game, model.agent(), 20, confession_fine=1.0)
    marked, named = rollout.confessions, game.action_names.index
    opening = ~rollout.sincere & np.roll(rollout.last, 1) & marked.any(axis=1)
    assert opening.sum() >= 10
    assert marked[opening, named("say checked +1 guilty")].all()
    assert not marked[:, named("say accuse +1")].any()

    def chance():
        return (model.agent()(rollout.observation, rollout.legal) * marked)[opening].sum(axis=1).mean()

    assert chance() > 0.2
    model.learn(4_000)
    assert chance() < 0.01


def test_an_erratic_talker_may_say_anything_but_votes_as_the_learner_does():
    game = make_game("one-night", {})
    bot = Seated("stranger-league", game).agent
    rollout = self_play(game, bot, 10)
    usual, erratic = (policy(rollout.observation, rollout.legal) for policy in (bot, ErraticTalker(bot)))
    sayable = (rollout.legal * [is_statement(name) for name in game.action_names]) == 1
    assert np.allclose(erratic.sum(axis=1), 1)
    assert erratic[sayable].min() > 0.005 > usual[sayable].min()
    assert (erratic == usual)[~sayable.any(axis=1)].all()


@each_known_game
def test_robust_seats_no_stranger_and_keeps_its_words_anchored_to_the_end(game):
    game, generator = make_game(game, {}), np.random.default_rng(0)
    deceivers = dealt_sides(game, 0, np.arange(400)) > 0
    for progress in np.linspace(0, 1, 11):
        config = robust(Iteration(progress, 400, 5, generator, game.parts.training.schedule, deceivers))
        assert not any(agent.startswith("stranger") for agent in config.others)
    assert min(config.sincere_imitation, config.lie_fine, config.entropy) > 0
    erratic = config.seats == 1 + config.others.index(ERRATIC)
    assert erratic[deceivers].mean() > 3 * erratic[~deceivers].mean()


def test_a_team_exploiter_plays_the_dealt_deceivers_and_only_they_count(folder, monkeypatch):
    game, played = make_game("one-night", {}), []

    def collect(*arguments):
        played.append(arguments[3:6])
        return collect_rollout(*arguments)

    monkeypatch.setattr(collector, "collect_rollout", collect)
    report = exploit("one-night", "scripted", seats="team", steps=600, n_steps=256, games=60, out="run")
    config, seed, numbers = played[-1]
    assert ((config.seats == LEARNER) == (dealt_sides(game, seed, numbers) > 0)).all()
    assert (report.seats, list(report.by_role)) == ("team", ["werewolf"])

    wolves, numbers = dealt_sides(game, 0, np.arange(60)) > 0, np.arange(60)
    agents = [Seated("scripted", game), Seated("run", game)]
    with_it, without = (play_games(game, agents, 0, numbers, wolves * n).games["reward"][:, :5] for n in (1, 0))
    assert report.gain.mean == pytest.approx((with_it - without)[wolves].mean())

    assert json.loads((folder / "run" / "run.json").read_text())["seats"] == "team"
    with pytest.raises(ValueError, match="seats='team', which cannot be changed"):
        exploit("one-night", "scripted", seats="one", out="run", resume=True)


def test_the_command_takes_a_team_and_refuses_other_seats(folder, run):
    assert "one, team" in run("exploit one-night scripted --seats all", 2).err
    run("exploit one-night scripted --seats team --steps 1 --games 20 --json found.json")
    assert json.loads((folder / "found.json").read_text())["seats"] == "team"
