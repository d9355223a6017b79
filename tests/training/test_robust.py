import json

import numpy as np
import pytest

from hiddenroles.agents.runner.loop import play_games
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.speech import is_statement
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation.sides import dealt_sides
from hiddenroles.training import exploit
from hiddenroles.training.algorithm import collector
from hiddenroles.training.algorithm.erratic import ErraticTalker
from hiddenroles.training.algorithm.ppo import make_model
from hiddenroles.training.algorithm.rollout import collect_rollout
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


def test_a_config_can_ask_for_a_team(folder, run):
    (folder / "game.toml").write_text('[exploit]\nseats = "Team"\nsteps = 1\ngames = 2\n')
    run("exploit one-night random --config game.toml --json found.json")
    assert json.loads((folder / "found.json").read_text())["seats"] == "team"
