"""Valid options and deals, with the extremes made likely, and a check on whatever was accepted."""

import json

import numpy as np

from hiddenroles.envs.catalog import game_of
from hiddenroles.envs.mastermind.cards import CARDS, FAMILIES, HAND_CARDS, MASTERMIND_CARDS, WEAPONS
from hiddenroles.envs.mastermind.config import counts_of, most_copies
from hiddenroles.envs.one_night.config import EDITIONS
from hiddenroles.envs.one_night.roles import ROLES
from variants import module


def _between(mutator, low, high):
    return mutator.choice([low, high, mutator.randint(low, high)])


def _one_night(mutator):
    players = _between(mutator, 3, 10)
    pool, size = mutator.sample(ROLES, _between(mutator, 1, len(ROLES))), players + mutator.randint(1, 2)
    return {
        "players": players,
        "edition": mutator.choice(list(EDITIONS)),
        mutator.choice(["deck", "deck", "fixed_deal"]): (pool * size)[:size],
        "talk_rounds": _between(mutator, 0, 8),
        "vocabulary": mutator.choice(["full", "full", "roles"]),
        "talk": mutator.choice(["free", "honest"]),
        "scattered_vote": mutator.choice(["wolves", "draw"]),
    }


def _mastermind(mutator):
    fullness = mutator.choice([0, 1, 1, None])  # every count at the same end, or each anywhere

    def count(most):
        return _between(mutator, 0, most) if fullness is None else fullness * most

    return {
        "players": _between(mutator, 4, 8),
        "talk_rounds": _between(mutator, 0, 4),
        "max_rounds": _between(mutator, 1, 30),
        "obstacle_chance": mutator.choice([0.0, 0.25, 1.0]),
        "chase_rounds": _between(mutator, 1, 10),
        "chase_rooms": _between(mutator, 1, 10),
        "cards": {card: count(most_copies(card)) for card in CARDS},
        "weapons": {
            weapon: {"attack": _between(mutator, 0, 9), "defence": count(9), "breaks": mutator.chance(0.5)}
            for weapon in mutator.sample(list(WEAPONS), 3)
        },
        "search_deck": {family: _between(mutator, 0, 99) for family in FAMILIES},
        "monster_spares_mastermind": mutator.chance(0.5),
        "spirits_score": mutator.choice(["backed", "team"]),
    }


def any_game(mutator):
    """A game's name and valid options."""
    return ("one-night", _one_night(mutator)) if mutator.chance(0.5) else ("mastermind", _mastermind(mutator))


def any_deal(mutator, name, options):
    """`options` are an env's, with defaults filled in."""
    if name == "one-night":
        deck = options["deck"] or options["fixed_deal"]
        return mutator.sample(deck, len(deck))
    hands = [["bluff"] * _between(mutator, 0, 5) for _ in range(options["players"])]
    deal = {"search_deck": [], "hint_deck": [], "weapon_deck": [], "mastermind_deck": []}
    hoard, share = mutator.choice([hands[0], deal["search_deck"], None]), mutator.choice([0.2, 1])
    for card, copies in counts_of(options).items():
        places = [*hands, deal["search_deck"]] if hoard is None else [hoard]
        places += [deal[f"{family}_deck"] for family in ("hint", "weapon") if card in FAMILIES[family]]
        for _ in range(copies if card != "bluff" and mutator.chance(share) else 0):
            (deal["mastermind_deck"] if card in MASTERMIND_CARDS else mutator.choice(places)).append(card)
    assert all(card in CARDS[:HAND_CARDS] for hand in hands for card in hand)
    hands[-1] = mutator.choice([hands[-1], None])
    return deal | {"mastermind": mutator.randrange(options["players"]), "hands": hands}


def accepted_env(name, options):
    """Options that are accepted must be plain data that gives the same game again, and be the ones that were given."""
    env = module(name).env(**options)
    assert module(name).env(**json.loads(json.dumps(env.options, allow_nan=False))).options == env.options
    for key, value in options.items():
        if isinstance(env.options.get(key), int):
            assert isinstance(value, int | np.integer | np.bool_)
            assert env.options[key] == value
    return env


def play_to_the_end(env, mutator, most_moves=None):
    """Each seat has fixed tastes, so that games reach extremes that uniform play would not."""
    game, taste = game_of(env), mutator.numpy.random(len(env.action_names)) ** mutator.choice([1, 30])
    for _ in range(most_moves or game.max_moves + 1):
        if env.result():
            assert env.view("all")[-1]["kind"] == "end", "the log is too short"
            return
        seen = env.observe(env.agent_selection)
        if mutator.chance(0.02):
            agent = mutator.choice(env.agents)
            assert env.observation_space(agent).contains(other := env.observe(agent))
            assert np.array_equal(other["observation"], env.state(agent) * other["observation_mask"])
        env.step(int(((1e-9 + taste * mutator.numpy.random(len(taste))) * seen["action_mask"]).argmax()))
    assert most_moves, "the game is longer than its stated limit"
