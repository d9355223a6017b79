"""Valid options and deals, with the extremes made likely, and a check on whatever was accepted."""

import json

import numpy as np
from hypothesis import strategies as st

from fuzzing.damage import choice, one_in
from hiddenroles.envs.catalog import game_of
from hiddenroles.envs.mastermind.cards import CARDS, FAMILIES, HAND_CARDS, MASTERMIND_CARDS, WEAPONS
from hiddenroles.envs.mastermind.config import counts_of, most_copies
from hiddenroles.envs.one_night.config import EDITIONS
from hiddenroles.envs.one_night.roles import ROLES
from variants import module

generators = st.integers(0, 2**32).map(np.random.default_rng)  # for play and for whole arrays


def _between(low, high):
    return st.sampled_from([low, high]) | st.integers(low, high)


@st.composite
def _one_night(draw):
    players = draw(_between(3, 10))
    edition = draw(choice(*EDITIONS))
    roles = [role for role in ROLES if (edition, role) != ("ultimate", "gj_hunter")]
    pool = draw(st.permutations(roles))[: draw(_between(1, 12))]  # 13 could make too many moves
    size = players + (3 if edition == "ultimate" else draw(st.integers(1, 2)))
    return {
        "players": players,
        "edition": edition,
        "lone_wolf": edition == "ultimate" and draw(st.booleans()),
        draw(choice("deck", "deck", "fixed_deal")): (pool * size)[:size],
        "talk_rounds": draw(_between(0, 8)),
        "vocabulary": draw(choice("full", "full", "roles")),
        "talk": draw(choice("free", "honest")),
        "scattered_vote": draw(choice("wolves", "draw")),
    }


def _mastermind(count):
    """`count(most)` is the strategy for a number of cards or points."""
    weapon = st.fixed_dictionaries({"attack": _between(0, 9), "defence": count(9), "breaks": st.booleans()})
    options = {
        "players": _between(4, 8),
        "talk_rounds": _between(0, 4),
        "max_rounds": _between(1, 30),
        "obstacle_chance": choice(0.0, 0.25, 1.0),
        "chase_rounds": _between(1, 10),
        "chase_rooms": _between(1, 10),
        "cards": st.fixed_dictionaries({card: count(most_copies(card)) for card in CARDS}),
        "weapons": st.dictionaries(st.sampled_from(list(WEAPONS)), weapon, min_size=3, max_size=3),
        "search_deck": st.fixed_dictionaries(dict.fromkeys(FAMILIES, _between(0, 99))),
        "monster_spares_mastermind": st.booleans(),
        "spirits_score": choice("backed", "team"),
    }
    return st.fixed_dictionaries(options)


_FULL, _EMPTY, _MIXED = map(_mastermind, (st.just, lambda most: st.just(0), lambda most: _between(0, most)))
games = st.one_of(  # a game's name and valid options
    st.tuples(st.just("one-night"), _one_night()),
    st.tuples(st.just("mastermind"), choice(_FULL, _FULL, _EMPTY, _MIXED).flatmap(lambda options: options)),
)


@st.composite
def deals_of(draw, name, options):
    """`options` are an env's, with defaults filled in."""
    if name == "one-night":
        return draw(st.permutations(options["deck"] or options["fixed_deal"]))
    hands = [["bluff"] * draw(_between(0, 5)) for _ in range(options["players"])]
    deal = {"search_deck": [], "hint_deck": [], "weapon_deck": [], "mastermind_deck": []}
    hoard, rarity = draw(choice(hands[0], deal["search_deck"], None)), draw(choice(1, 5))
    for card, copies in counts_of(options).items():
        places = [*hands, deal["search_deck"]] if hoard is None else [hoard]
        places += [deal[f"{family}_deck"] for family in ("hint", "weapon") if card in FAMILIES[family]]
        for _ in range(copies if card != "bluff" and draw(one_in(rarity)) else 0):
            (deal["mastermind_deck"] if card in MASTERMIND_CARDS else draw(choice(*places))).append(card)
    assert all(card in CARDS[:HAND_CARDS] for hand in hands for card in hand)
    hands[-1] = draw(choice(hands[-1], None))
    return deal | {"mastermind": draw(st.integers(0, options["players"] - 1)), "hands": hands}


def accepted_env(name, options):
    """Options that are accepted must be plain data that gives the same game again, and be the ones that were given."""
    env = module(name).env(**options)
    assert module(name).env(**json.loads(json.dumps(env.options, allow_nan=False))).options == env.options
    for key, value in options.items():
        if isinstance(env.options.get(key), int):
            assert isinstance(value, int | np.integer | np.bool_)
            assert env.options[key] == value
    return env


def play_to_the_end(env, draw, most_moves=None):
    """Each seat has fixed tastes, so that games reach extremes that uniform play would not."""
    game, generator = game_of(env), draw(generators)
    taste = generator.random(len(env.action_names)) ** draw(choice(1, 30))
    for _ in range(most_moves or game.max_moves + 1):
        if env.result():
            assert env.view("all")[-1]["kind"] == "end", "the log is too short"
            return
        seen = env.observe(env.agent_selection)
        if generator.random() < 0.02:
            agent = env.agents[generator.integers(len(env.agents))]
            assert env.observation_space(agent).contains(other := env.observe(agent))
            assert np.array_equal(other["observation"], env.state(agent) * other["observation_mask"])
        env.step(int(((1e-9 + taste * generator.random(len(taste))) * seen["action_mask"]).argmax()))
    assert most_moves, "the game is longer than its stated limit"
