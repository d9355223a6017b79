"""Twin games that differ in their secrets are played side by side, and must look alike until a rule tells."""

import itertools
from collections import Counter

import numpy as np
import pytest

from hiddenroles.agents import load
from hiddenroles.envs import mastermind_v0
from hiddenroles.envs.mastermind.cards import FAMILIES
from hiddenroles.envs.tables import Tables
from leaks import Leaky, assert_alike, channels, each_channel
from support import random_moves

CARDS = [card for family in FAMILIES.values() for card, copies in family.items() for _ in range(copies)]
OWN = {"role", "gain", "drop", "secret_move", "suspect", "body", "lurks", "died"}

# The events by which the rules tell a secret. No others may be the first to differ between twins:
# not whose turn it is, which phase comes next, or who is left behind.
TELLING = OWN | {"confiscate", "hero", "closers", "holding", "decks", "reshuffle", "rescue", "locked", "exposed"}
TELLING |= {"showdown", "armed", "reveal"}


def entitled(agent, event, previous):
    """Who witnesses what, from the rules page."""
    kind = event["kind"]
    if kind == "died" and previous.get("phase") == "tentacles":
        return True
    if kind == "hero" or (kind == "confiscate" and event["card"]):
        return agent in (event["agent"], event["target"])
    if kind == "closers":
        return agent in event["agents"]
    return event["agent"] == agent if kind in OWN or kind == "confiscate" else True


def knowledge(whole, agent):
    witnessed = [event for previous, event in itertools.pairwise(whole) if entitled(agent, event, previous)]
    return [{k: v for k, v in event.items() if k != "label"} if "label" in event else event for event in witnessed]


def twin_deals(players, generator):
    cards = generator.permutation(CARDS).tolist()
    other = list(cards)
    masterminds = generator.choice(players, 2, replace=False).tolist()
    if generator.random() < 0.4:  # the same mastermind, but a convert in one game only
        masterminds[1] = masterminds[0]
        cards.append(cards.pop(cards.index("true_mastermind")))
        other, place = list(cards), generator.integers(4 * players)
        other[place], other[-1] = other[-1], other[place]
    for mastermind, order in zip(masterminds, (cards, other), strict=True):
        hands = [order[4 * seat : 4 * seat + 4] for seat in range(players)]
        yield {"mastermind": mastermind, "hands": hands, "search_deck": order[4 * players :]}


def step_twins(twins, policy, generator):
    """The same move in both, but perhaps another secret one. Returns False if no open move suits both."""
    legal = [env.legal_moves() for env in twins]
    seen = twins[0].unwrapped.observe(twins[0].unwrapped.agent_selection)
    weights = policy(seen["observation"][None], seen["action_mask"][None])[0]
    phase = next(event["phase"] for event in reversed(twins[0].unwrapped.view("public")) if event["kind"] == "phase")

    def choose(moves):
        odds = np.array([weights[legal[0].get(move, 0)] + 0.1 / len(moves) for move in moves])
        return moves[generator.choice(len(moves), p=odds / odds.sum())]

    common = [move for move in legal[0] if move in legal[1]]
    quiet = [[move for move in moves if move in ("pass", "lurk")] for moves in legal]
    if phase == "return" and all(quiet):
        chosen = [quiet[0][0], quiet[1][0]]
    elif not common:
        return False
    else:
        chosen = [choose(common)] * 2
    if phase == "card" and "play bluff" in common and generator.random() < 0.6:
        covers = [move for move in legal[1] if move == "play close_door" and generator.random() < 0.5]
        chosen = ["play close_door" if "play close_door" in legal[0] else "play bluff", (covers or ["play bluff"])[0]]
    steered = {"vote": f"vote player_{twins[0].unwrapped._tables.games[0].mastermind}", "strike_vote": "bind"}
    if steered.get(phase) in common and generator.random() < 0.7:  # toward a mastermind that plays dead
        chosen = [steered[phase]] * 2
    if phase in ("armour", "untie"):
        chosen[1] = choose(list(legal[1]))
    for env, moves, move in zip(twins, legal, chosen, strict=True):
        env.step(moves[move])
    return True


def lurks(game):
    return game.mastermind != game.victim and not game.party >> game.mastermind & 1


def hidden_differences(twins):
    first, second = (env.unwrapped._tables.games[0] for env in twins)
    return {
        "dead or lurking": first.alive != second.alive and (lurks(first) or lurks(second)),
        "dead or alive": first.alive != second.alive,
        "convert or explorer": first.mastermind == second.mastermind and (first.role != second.role).any(),
        "who shut the door": first.closers != second.closers and first.locked > 0,
    }


def check_secrecy(make_env, games):
    generator, twins, kept = np.random.default_rng(0), [make_env(), make_env()], Counter()
    policy = load("scripted", twins[0])
    for seed in range(games):
        for env, deal in zip(twins, twin_deals(twins[0].max_num_agents, generator), strict=True):
            env.reset(seed=seed, options={"deal": deal})
        blind, moves = list(twins[0].possible_agents), 0
        while blind:
            wholes = [env.unwrapped.view("all") for env in twins]
            for agent in list(blind):
                first, second = (knowledge(whole, agent) for whole in wholes)
                if first != second or wholes[0][-1]["kind"] == "end":
                    blind.remove(agent)
                    differing = next(((a, b) for a, b in zip(first, second, strict=False) if a != b), None)
                    assert not differing or {event["kind"] for event in differing} & TELLING, f"told by {differing}"
            assert not blind or twins[0].unwrapped.agent_selection == twins[1].unwrapped.agent_selection
            if blind:
                agent, moves = blind[moves % len(blind)], moves + 1
                secrets = [name for name, differs in hidden_differences(twins).items() if differs]
                if moves % 7 == 0 or set(secrets) - {"convert or explorer"}:  # every move would be slow
                    assert_alike(*(channels(env, agent) for env in twins))
                    kept.update(secrets)
            if blind and not step_twins(twins, policy, generator):
                break
    return kept


def table(**options):
    return mastermind_v0.env(search_deck=dict.fromkeys(FAMILIES, 0), max_rounds=5, **options)


@pytest.mark.parametrize(
    ("options", "games"), [({}, 110), ({"players": 6, "talk_rounds": 0, "obstacle_chance": 0.5}, 40)], ids=str
)
def test_a_seat_cannot_tell_twin_games_apart(options, games):
    kept = check_secrecy(lambda: table(**options), games)
    assert min(kept[name] for name in hidden_differences([table(), table()])) >= 10


@pytest.mark.parametrize(
    "options", [{}, {"cards": {"check_body": 9, "mercy": 6}, "search_deck": {"hint": 20}}], ids=str
)
def test_each_seat_witnesses_exactly_what_the_rules_say(options):
    env, kinds = mastermind_v0.env(**options), set()
    for seed in range(100):
        env.reset(seed=seed)
        list(random_moves(env, seed))
        whole = env.view("all")
        kinds |= {event["kind"] for event in whole}
        for viewer in (*env.possible_agents, "public"):
            assert env.view(viewer)[1:] == knowledge(whole, viewer)
    assert kinds >= TELLING


@each_channel
def test_a_planted_leak_is_caught(channel):
    def someone_lurks(env):
        game = env._tables.games[0]
        return game.alive != game.party

    with pytest.raises(AssertionError, match=f"leaks through: {channel}"):
        check_secrecy(lambda: Leaky(table(), channel, someone_lurks), 60)


def test_a_public_event_that_depends_on_a_secret_is_caught(monkeypatch):
    honest = Tables.view

    def only_the_dead_are_left_behind(tables, row, viewer):
        lurker = [f"player_{tables.games[row].mastermind}"]
        return [e for e in honest(tables, row, viewer) if e != {"kind": "left_behind", "agents": lurker}]

    monkeypatch.setattr(Tables, "view", only_the_dead_are_left_behind)
    with pytest.raises(AssertionError, match=r"told by .*left_behind"):
        check_secrecy(table, 60)
