import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer
from stable_baselines3.common.logger import Logger

from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.scripted.styles import HELD_OUT
from hiddenroles.envs.catalog import game_type, make_game
from hiddenroles.envs.core.events import LIE
from hiddenroles.evaluation.sides import believed_sides
from hiddenroles.training.algorithm import rollout as rollouts
from hiddenroles.training.algorithm.ppo import make_model
from hiddenroles.training.isolation import isolated
from hiddenroles.training.lies import lie_rates
from hiddenroles.training.recipes import LEARNER, RECIPES, Iteration, UpdateConfig
from hiddenroles.training.settings import Network, check_settings
from variants import each_game, each_known_game

SMALL = Network(seat_units=3, table_units=4)


@pytest.fixture(autouse=True)
def _isolated():
    with isolated():
        yield


def learner_of(game, network=SMALL, **settings):
    model = make_model(game, check_settings(game.name, {"network": network._asdict(), **settings}))
    model.set_logger(Logger(None, []))
    return model


def update(model, rollout, config, teacher=None):
    """One iteration of `learn`, on these games. Returns the logged figures."""
    played = rollout._replace(teacher=None if teacher is None else teacher.astype(np.float32))
    model._collector.play = lambda actor: (played, config, np.random.default_rng(0))
    return model.learn(1).logger.name_to_value


def self_play(game, model, monkeypatch, **config):
    """A rollout of 30 games with the learner in every seat, and their tables."""
    made, play_games = [], rollouts.play_games
    monkeypatch.setattr(rollouts, "play_games", lambda *args: made.append(play_games(*args)) or made[0])
    config = UpdateConfig(np.full((30, game.players), LEARNER), (), 0.1, **config)
    return rollouts.collect_rollout(game, model.agent(), [], config, 0, np.arange(30)), made[0], config


@each_known_game
def test_each_seat_has_its_own_trajectory_and_return(game, monkeypatch):
    game = make_game(game, {})
    rollout, tables, _ = self_play(game, learner_of(game), monkeypatch)
    rewards = tables.games["reward"][:, : game.players].ravel()
    trajectory = np.cumsum(rollout.last) - rollout.last
    returns = rollout.advantages(np.zeros(len(trajectory), np.float32), 1.0)
    assert (returns == rewards[trajectory]).all()
    assert (returns < 0).any()
    assert (rollout.observation[:, game.layout.slices["place"]].argmax(1) == trajectory % game.players).all()
    assert (rollout.legal.sum(1) > 1).all()


@each_game
def test_only_the_lies_of_the_honest_side_are_fined(game, monkeypatch):
    game = make_game(game, {})
    rollout, tables, _ = self_play(game, learner_of(game), monkeypatch, lie_fine=0.25)
    lies = np.zeros((30, game.players))
    for row in range(30):
        for statement in tables.statements[row, : tables.games[row].statements]:
            lies[row, statement["speaker"]] += statement["label"] == LIE
    honest = believed_sides(game, tables.games) == 0
    assert lies[honest].any() and lies[~honest].any()  # noqa: PT018
    paid = np.bincount(np.cumsum(rollout.last) - rollout.last, rollout.reward)
    assert (paid == (tables.games["reward"][:, : game.players] - 0.25 * lies * honest).ravel()).all()


CHANGED = {"gamma": 0.8, "gae_lambda": 0.5, "clip_range": 0.1, "clip_range_vf": 0.01, "vf_coef": 2, "n_epochs": 3}


@pytest.mark.parametrize(
    "settings",
    [{}, CHANGED, {"normalize_advantage": False, "max_grad_norm": 0.1}, {"n_epochs": 3, "target_kl": 1e-9}],
    ids=str,
)
def test_without_its_extras_an_update_is_stock_maskable_ppo(monkeypatch, settings):
    game, plain = make_game("one-night", {"players": 3}), SMALL._replace(shared_seats=False, state_critic=False)
    model, stock = (learner_of(game, plain, batch_size=10_000, **settings) for _ in range(2))
    rollout, _, config = self_play(game, model, monkeypatch)
    if "target_kl" not in settings:  # so that some are clipped
        rollout.log_probability[:] += np.random.default_rng(0).normal(0, 0.3, len(rollout.last))
    for each in (model, stock):
        each.policy.optimizer = torch.optim.SGD(each.policy.parameters())
    before = torch.nn.utils.parameters_to_vector(model.policy.parameters()).detach()
    logged = update(model, rollout, config)

    buffer = MaskableRolloutBuffer(
        len(rollout.last), stock.observation_space, stock.action_space, "cpu", stock.gae_lambda, stock.gamma
    )
    values = stock.policy.predict_values(torch.tensor(rollout.observation)).detach()
    for row, starts in enumerate(np.roll(rollout.last, 1)):
        step = rollout.observation[row], rollout.action[row : row + 1], rollout.reward[row], starts, values[row]
        buffer.add(*step, torch.tensor(rollout.log_probability[row]), action_masks=rollout.legal[row])
    buffer.compute_returns_and_advantage(torch.zeros(1), np.ones(1))
    stock.rollout_buffer, stock.lr_schedule = buffer, lambda _: config.learning_rate
    stock.ent_coef = config.entropy
    MaskablePPO.train(stock)
    assert [name for name, value in settings.items() if getattr(stock, name) != value and "clip" not in name] == []
    for name in ("approx_kl", "clip_fraction", "explained_variance", "entropy_loss", "value_loss"):
        if name != "approx_kl" or stock.n_epochs == 1:  # SB3 logs only the last epoch's
            assert logged[f"train/{name}"] == pytest.approx(stock.logger.name_to_value[f"train/{name}"], abs=1e-5)
    ours, theirs = (torch.nn.utils.parameters_to_vector(each.policy.parameters()).detach() for each in (model, stock))
    assert (ours - before).abs().max() > 1e-3
    assert torch.allclose(ours, theirs, atol=1e-6)


def test_the_anchor_pulls_only_on_sincere_seats(monkeypatch):
    game = make_game("one-night", {})
    rollout, _, config = self_play(game, learner_of(game), monkeypatch, sincere_imitation=1.0)
    uniform = rollout.legal / rollout.legal.sum(1, keepdims=True)
    first = np.eye(len(game.action_names))[rollout.legal.argmax(1)]

    def taught(teacher):
        model = learner_of(game)
        update(model, rollout, config, teacher)
        return model.agent()(rollout.observation, rollout.legal)

    sincere = rollout.sincere[:, None]
    assert (taught(np.where(sincere, uniform, first)) == taught(uniform)).all()
    assert (taught(np.where(sincere, first, uniform)) != taught(uniform)).any()


def test_the_critic_sees_the_state_and_the_actor_never_does(monkeypatch):
    game = make_game("one-night", {})
    rollout, _, config = self_play(game, learner_of(game), monkeypatch)
    config = config._replace(reinforcement=0.0, imitation=1.0)
    teacher = rollout.legal / rollout.legal.sum(1, keepdims=True)
    losses = [
        update(learner_of(game, batch_size=10_000), given, config, teacher)
        for given in (rollout, rollout._replace(state=rollout.observation))
    ]
    assert losses[0]["train/value_loss"] != losses[1]["train/value_loss"]
    assert losses[0]["train/imitation_loss"] == losses[1]["train/imitation_loss"] > 0


@each_known_game
def test_a_new_network_treats_the_other_seats_alike(game, monkeypatch):
    game = make_game(game, {})
    model = learner_of(game)
    rollout, policy = self_play(game, model, monkeypatch)[0], model.agent()

    def swapped(names):
        return [names.index(name.replace("+1", "+x").replace("+3", "+1").replace("+x", "+3")) for name in names]

    features, actions = swapped(game.layout.names), swapped(game.action_names)
    plain = policy(rollout.observation, rollout.legal)
    assert np.allclose(
        policy(rollout.observation[:, features], rollout.legal[:, actions]), plain[:, actions], atol=1e-6
    )
    assert not np.allclose(policy(rollout.observation[:, features], rollout.legal), plain, atol=1e-6)


@pytest.mark.parametrize("recipe", RECIPES)
def test_every_table_has_a_learner_and_the_held_out_style_never_sits(recipe):
    generator = np.random.default_rng(0)
    for progress in np.linspace(0, 0.99, 100):
        config = RECIPES[recipe](Iteration(progress, 50, 5, generator, game_type("one-night").parts.training.schedule))
        assert (config.seats == LEARNER).any(axis=1).all()
        assert config.seats.max() <= len(config.others)
        assert HELD_OUT not in (*config.others, config.teacher)


def test_lie_rates_tell_the_sides_apart():
    game = make_game("one-night", {})
    rates = lie_rates(game, Seated("scripted", game), Seated("random", game), 0, 300)
    assert rates["village"].high < 0.1 < 0.4 < rates["wolves"].low
