import copy
import pickle

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, ismcts, mcts
from open_spiel.python.algorithms.exploitability import nash_conv

from hiddenroles.envs import IllegalMoveError, one_night_v0
from hiddenroles.evaluation.exact import exploitability
from hiddenroles.wrappers.openspiel import load_game, to_policy
from random_policy import patternless
from variants import ALL_VARIANTS

JIN = {"players": 3, "talk_rounds": 0, "fixed_deal": ["werewolf", "werewolf", "thief", "villager"]}
ROLE_CLAIMS = {"players": 3, "talk_rounds": 1, "vocabulary": "roles"}
SMALL_GAMES = {
    "silent": {"players": 3, "talk_rounds": 0},
    "talk": ROLE_CLAIMS | {"deck": ["werewolf", "werewolf", "werewolf", "seer"]},
    "two-laps": ROLE_CLAIMS | {"talk_rounds": 2, "talk": "honest", "fixed_deal": JIN["fixed_deal"]},
    "promises": {"players": 3, "talk_rounds": 1, "talk": "honest", "fixed_deal": ["werewolf", *["villager"] * 3]},
    "shots": {"players": 3, "talk_rounds": 0, "deck": ["hunter", "hunter", "werewolf", "zombie"]},
    "shots-after-talk": ROLE_CLAIMS | {"fixed_deal": ["hunter", "werewolf", "hunter", "werewolf"]},
    "ultimate": {
        "edition": "ultimate",
        "players": 3,
        "talk_rounds": 0,
        "fixed_deal": ["troublemaker", "drunk", "insomniac", "werewolf", "hunter", "minion"],
    },
    "house": {
        "players": 3,
        "talk_rounds": 0,
        "deck": ["werewolf", "x", "villager", "villager"],
        "roles": {"x": {"name": "<b>McCoy</b>, (見習い)", "looks_at": "spare", "switches": True}},
    },
}


@pytest.mark.parametrize("variant", [name for name, (game, _) in ALL_VARIANTS.items() if game == "one-night"])
def test_it_passes_openspiels_own_test(variant):
    pyspiel.random_sim_test(load_game(**ALL_VARIANTS[variant][1]), num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize(
    ("name", "agent"),
    [
        ("silent", "random"),
        ("silent", "scripted"),
        ("talk", "scripted-noisy"),
        *((name, patternless) for name in SMALL_GAMES),
    ],
)
def test_openspiel_finds_the_same_gain_for_every_seat(name, agent):
    game = load_game(**SMALL_GAMES[name])
    theirs = nash_conv(game, to_policy(agent, game), return_only_nash_conv=False)
    ours = exploitability("one-night", agent, **SMALL_GAMES[name])
    assert [seat.gain for seat in ours.by_seat.values()] == pytest.approx(theirs.player_improvements, abs=1e-9, rel=0)
    assert ours.nash_conv == pytest.approx(theirs.nash_conv, abs=1e-9, rel=0)
    assert ours.nash_conv > 0.01


def test_openspiels_cfr_learns():
    game = load_game(**JIN)
    solver = cfr.CFRPlusSolver(game)
    assert nash_conv(game, solver.average_policy()) == pytest.approx(1 / 2)
    for _ in range(30):
        solver.evaluate_and_update_policy()
    assert nash_conv(game, solver.average_policy()) < 0.05


def test_it_plays_the_same_game_as_the_env():
    deal = ["thief", "werewolf", "seer", "werewolf", "villager"]
    env, generator = one_night_v0.env(players=3), np.random.default_rng(0)
    env.reset(options={"deal": deal})
    state = pyspiel.load_game("hiddenroles_one_night(players=3)").new_initial_state()
    for role in deal:
        state.apply_action(state.string_to_action(f"deal {role}"))
    while moves := env.legal_moves():
        assert {state.action_to_string(action): action for action in state.legal_actions()} == moves
        assert state.information_state_tensor() == env.observe(env.agent_selection)["observation"].tolist()
        action = generator.choice(state.legal_actions())
        env.step(action)
        state = pickle.loads(pickle.dumps(state)).child(action)
    assert state.returns() == list(env.result().rewards.values())


def test_a_games_string_carries_its_house_roles():
    again = pyspiel.load_game(str(load_game(**SMALL_GAMES["house"])))
    assert again.rules.options == one_night_v0.env(**SMALL_GAMES["house"]).options


def test_mistakes_are_refused():
    with pytest.raises(ValueError, match="did you mean 'players'"):
        load_game(player=3)
    with pytest.raises(ValueError, match="expected a game from load_game"):
        to_policy("random", pyspiel.load_game("kuhn_poker"))
    for options, action in (({}, 14), (JIN, 4), (JIN, -2)):
        state = load_game(**options).new_initial_state()
        with pytest.raises(IllegalMoveError):
            state.apply_action(action)
        assert state.history() == []


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_copied_game_state_or_policy_plays_on(clone):
    game = load_game(**JIN)
    state = game.new_initial_state()
    for copied in (clone(game).new_initial_state(), clone(state), clone(state).get_game().new_initial_state()):
        assert str(copied.get_game()) == str(game)
        assert copied.information_state_tensor() == state.information_state_tensor()
        assert str(copied.child(copied.legal_actions()[0])) == str(state.child(state.legal_actions()[0]))
    policy = clone(to_policy("random", game))
    assert nash_conv(policy.game, policy) == pytest.approx(1 / 2)


@pytest.mark.parametrize("name", SMALL_GAMES)
def test_a_resampled_state_looks_the_same_to_its_seat(name):
    state, generator = load_game(**SMALL_GAMES[name]).new_initial_state(), np.random.default_rng(0)
    while True:
        for seat in range(3):
            other = state.resample_from_infostate(seat, generator.random)
            assert other.information_state_string(seat) == state.information_state_string(seat)
            assert (other.current_player(), len(other.history())) == (state.current_player(), len(state.history()))
        if state.is_terminal():
            break
        state.apply_action(generator.choice(state.legal_actions()))


def test_resampling_keeps_no_secret_of_the_true_state():
    game, drawn = load_game(**SMALL_GAMES["silent"]), []
    for others, ballot in (
        (["werewolf", "werewolf", "seer", "thief"], 0),
        (["seer", "thief", "werewolf", "werewolf"], 1),
    ):
        state, generator = game.new_initial_state(), np.random.default_rng(0)
        for role in ("villager", *others):
            state.apply_action(game.rules.roles.index(role))
        while not state.action_to_string(state.legal_actions()[-1]).startswith("vote") or state.current_player() != 2:
            state.apply_action(state.legal_actions()[-ballot if state.current_player() else 0])
        drawn.append([tuple(state.resample_from_infostate(0, generator.random).history()) for _ in range(40)])
    assert drawn[0] == drawn[1]
    assert len(set(drawn[0])) > 20


def test_ismcts_finds_the_wolf_that_it_saw():
    game, generator = load_game(**SMALL_GAMES["silent"]), np.random.RandomState(0)
    state = game.new_initial_state()
    for role in ("seer", "villager", "werewolf", "werewolf", "thief"):
        state.apply_action(game.rules.roles.index(role))
    state.apply_action(state.string_to_action("look player_2"))
    while len(state.legal_actions()) == 1:
        state.apply_action(state.legal_actions()[0])
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, generator), 1.4, 200, random_state=generator)
    assert bot.step(state) in state.legal_actions()
    bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, generator.random))
    assert state.action_to_string(bot.step(state)) == "vote player_2"
