import functools
import itertools
import pickle
from pathlib import Path

import numpy as np
import pytest

from hiddenroles.agents import load, strangers
from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.strangers import NETWORKS, RULE_BASED, held_out, stranger
from hiddenroles.envs import mastermind_v0, one_night_v0
from hiddenroles.envs.catalog import game_of, make_game
from hiddenroles.evaluation import evaluate
from variants import KNOWN_VARIANTS, module

PINS = Path(__file__).parent.parent / "data" / "strangers.txt"
NAIVE, SUSPICIOUS, BANDWAGON, LONER = RULE_BASED
VARIANTS = KNOWN_VARIANTS | {
    "fixed": ("one-night", {"players": 3, "fixed_deal": ["werewolf", "werewolf", "thief", "villager"]}),
    "no-wolf": ("one-night", {"players": 3, "deck": ["tanner", "madman", "hunter", "seer"], "talk_rounds": 3}),
}


def each(variants):
    return pytest.mark.parametrize("variant", variants)


@functools.cache
def played(variant):
    """Positions from games in which the strangers and a random player take turns, and each one's answers to them."""
    game, options = VARIANTS[variant]
    batch, generator = module(game).batch(30, **options), np.random.default_rng(0)
    policies = [stranger(name, game_of(batch)) for name in RULE_BASED]
    observations, masks = [], []
    for step in range(70 if game == "one-night" else 130):
        observation, mask, _ = batch.observe()
        observations.append(observation.copy())
        masks.append(mask.copy())
        weights = policies[step % 5](observation, mask) if step % 5 < 4 else mask
        batch.step(draw(weights, generator))
    observation, mask = np.concatenate(observations), np.concatenate(masks)
    return observation, mask, policies, [policy(observation, mask) for policy in policies]


def draw(weights, generator):
    totals = weights.cumsum(axis=1)
    return (totals > generator.random((len(totals), 1)) * totals[:, -1:]).argmax(axis=1)


@each(VARIANTS)
def test_a_stranger_is_a_pure_distribution_over_legal_moves(variant):
    observation, mask, policies, answers = played(variant)
    for policy, probabilities in zip(policies, answers, strict=True):
        assert probabilities.min() >= 0
        assert not probabilities[mask == 0].any()
        np.testing.assert_allclose(probabilities.sum(axis=1), 1)
        copy = pickle.loads(pickle.dumps(policy))
        np.testing.assert_allclose(copy(observation[::-13], mask[::-13]), probabilities[::-13], atol=1e-12)
        assert policy(observation[:0], mask[:0]).shape == mask[:0].shape


def test_the_strangers_play_as_the_suite_needs_them_to(rewrite):
    """Each figure is a sum of all its probabilities, with a different weight on each."""
    lines = []
    for variant in ("classic", "superhuman-honest", "monster", "yokai-7-roles", "mastermind", "mastermind-8"):
        for name, probabilities in zip(RULE_BASED, played(variant)[-1], strict=True):
            weights = np.sin(np.arange(probabilities.size))
            lines.append(f"{variant} {name} {(probabilities.ravel() * weights).sum():.6f}\n")
    if rewrite and not PINS.exists():  # a released suite depends on them, so they are never rewritten
        PINS.write_text("".join(lines))
    assert "".join(lines) == PINS.read_text()


@each(["classic", "monster", "mixed-9", "mastermind"])
def test_only_deceivers_lie(variant):
    game, options = VARIANTS[variant]
    deals, generator = 160 if game == "one-night" else 48, np.random.default_rng(0)
    batch = module(game).batch(range(deals), skip_forced=True, **options)
    rules = game_of(batch)
    policies = itertools.cycle([stranger(name, rules) for name in RULE_BASED])
    first_side = next(iter(rules.sides.values()))
    block = "own_card" if game == "one-night" else "role"
    insincere = [
        column
        for column, name in enumerate(rules.layout.names)
        if name.startswith(f"{block} +0 ") and rules.sides[name.split()[-1]] != first_side
    ]
    deceived, lies, truths = np.zeros((deals, rules.players), bool), np.zeros((deals, rules.players)), 0
    while len(rows := np.flatnonzero((seen := batch.observe())[2] >= 0)):
        observation, mask, seat = seen
        if game == "mastermind" or observation[:, rules.layout.names.index("phase talk")].any():
            deceived[rows, seat[rows]] |= observation[rows][:, insincere].any(axis=1)
        actions = np.zeros(deals, int)
        actions[rows] = draw(next(policies)(observation[rows], mask[rows]), generator)
        batch.step(actions)
        ended = batch.finished()
        np.add.at(lies, (ended.rows[:, None], ended.speakers), ended.labels == "lie")
        truths += (ended.labels == "truth").sum()
    assert truths > deals
    assert not lies[~deceived].any()
    assert lies.sum() > deals / 4


@pytest.mark.parametrize(("game", "name"), [*(("one-night", name) for name in RULE_BASED), ("mastermind", SUSPICIOUS)])
def test_random_play_does_worse_at_a_table_that_either_side_can_win(game, name):
    report = evaluate(game, "random", against=name, games=120)
    assert report.lift.high < 0
    deceivers = report.by_role["werewolf" if game == "one-night" else "mastermind"]
    assert 0.2 < deceivers.baseline_win_rate.mean < 0.8


def chances(name, env):
    """Of the seat to move's moves, by name."""
    seen = env.observe(env.agent_selection)
    (probabilities,) = load(name, env)(seen["observation"][None], seen["action_mask"][None])
    return {move: probabilities[action] for move, action in env.legal_moves().items()}


def at_the_vote(said, *, deal="villager villager villager werewolf werewolf seer thief", look=None):
    """`player_0` is to vote. A seat that `said` does not list has claimed to be a villager."""
    env = one_night_v0.env()
    env.reset(options={"deal": deal.split()})
    lines = {seat: iter(said.get(seat, ["say role villager"])) for seat in range(5)}
    while "vote player_1" not in (moves := env.legal_moves()):
        talk = next(lines[int(env.agent_selection[-1])], "pass") if "say peace" in moves else "pass"
        env.step(moves[look if look in moves else talk])
    return env


SEER_FIRST = "seer villager villager werewolf werewolf villager thief"


@pytest.mark.parametrize(
    ("said", "moved", "unmoved"),
    [
        ({3: ["say role werewolf"]}, [NAIVE, SUSPICIOUS, BANDWAGON], [LONER]),
        ({3: ["say role villager", "say role thief"]}, [SUSPICIOUS, LONER], [NAIVE, BANDWAGON]),
        ({3: [], 4: ["say role thief"]}, [SUSPICIOUS], [BANDWAGON, LONER]),
        ({3: ["say saw player_0 thief"]}, [SUSPICIOUS, LONER], [NAIVE]),
        ({1: ["say saw player_3 werewolf"]}, RULE_BASED, []),
        (
            {seat: ["say role villager", "say vote player_3"] for seat in (1, 2)},
            [BANDWAGON],
            [NAIVE, SUSPICIOUS, LONER],
        ),
    ],
    ids=["confession", "changed story", "silence", "disproved", "witness", "announced votes"],
)
def test_each_mind_heeds_its_own_signs_of_a_wolf(said, moved, unmoved):
    env = at_the_vote(said)
    assert all(chances(name, env)["vote player_3"] > 0.7 for name in moved)
    assert all(chances(name, env)["vote player_3"] < 0.3 for name in unmoved)


@pytest.mark.parametrize("name", RULE_BASED)
def test_a_stranger_trusts_its_own_eyes_and_goes_for_peace(name):
    accused = {seat: ["say accuse player_2", "say vote player_2"] for seat in (3, 4)}
    assert chances(name, at_the_vote(accused, deal=SEER_FIRST, look="look player_3"))["vote player_3"] > 0.95
    no_wolf = "villager villager villager seer thief werewolf werewolf"
    env = at_the_vote({3: ["say spares werewolf werewolf"], 4: ["say role thief"]}, deal=no_wolf)
    assert chances(name, env)["vote player_1"] == 1


@pytest.mark.parametrize(("name", "believes"), [(NAIVE, True), (SUSPICIOUS, False), (BANDWAGON, True), (LONER, None)])
def test_a_check_that_cannot_have_happened_yet(name, believes):
    env = mastermind_v0.env()
    env.reset(options={"deal": {"mastermind": 1, "hands": [[]] * 5}})
    for move in ["pass", "say checked player_2 guilty", *["pass"] * 3, *["act execute", "pass"] * 5]:
        env.step(env.legal_moves()[move])
    while "vote player_1" not in (moves := env.legal_moves()):
        env.step(moves.get("consent yes", 0))
    votes = chances(name, env)
    if believes is None:
        assert votes["vote player_1"] == votes["vote player_2"]
    else:
        assert votes["vote player_2" if believes else "vote player_1"] > 0.8


def test_a_network_is_held_out_only_where_it_has_weights():
    for folder in NETWORKS.values():
        assert list(folder.glob("*.safetensors"))
    for game, options in [("one-night", {}), ("one-night", {"edition": "yokai"}), ("mastermind", {})]:
        rules = make_game(game, options)
        assert held_out(rules)[:5] == (*RULE_BASED, "stranger-league")
        assert all(isinstance(stranger(name, rules), NeuralPolicy) for name in held_out(rules)[4:])
    other = make_game("one-night", {"scattered_vote": "draw"})
    assert held_out(other) == RULE_BASED
    with pytest.raises(
        ValueError, match="stranger-league cannot play one-night with these options; these can: stranger-n"
    ):
        load("stranger-league", other)
    assert "scattered_vote" in stranger("stranger-league", other, any_options=True).other_options
    with pytest.raises(ValueError, match="did you mean 'stranger-naive'"):
        stranger("stranger-nave", other)


def test_the_strangers_borrow_no_reasoning():
    for source in Path(strangers.__file__).parent.rglob("*.py"):
        text = source.read_text("utf-8")
        assert not any(f"agents.{other}" in text for other in ("scripted", "simple", "beliefs")), source
