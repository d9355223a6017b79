"""What holds in every game, over random options and random play."""

import random
from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from generated import REPEATABLE
from hiddenroles.envs import mastermind_v0
from hiddenroles.envs.catalog import game_of
from hiddenroles.envs.mastermind import cards
from hiddenroles.envs.mastermind.cards import CARD_COUNT, CARDS, COUNTS, FAMILIES, HAND_CARDS, WEAPONS
from hiddenroles.envs.mastermind.roles import CONVERT
from hiddenroles.envs.mastermind.state import ENDINGS, FACE_DOWN
from hiddenroles.envs.mastermind.words.scene import known_hands
from mastermind_staging import party, record, told

SKEWS = {
    "plain": {},
    "chases": {"check_body": 9, "suspect": 0, "mercy": 1, "bluff": 0, "tentacles": 1, "heal": 5},
    "converts": {"suspect": 0, "check_body": 4, "mercy": 2, "hero": 9, "desperate_search": 9, "bluff": 0},
    "duels": {"close_door": 9, "break_obstacle": 0, "quick_search": 0, "bluff": 0},
    "reshuffles": {"reshuffle": 9, "desperate_search": 9, "mercy": 9, "bluff": 1},
}
# Favoured, since few wholly random games reach a chase or a duel.
EAGER = ("consent yes", "play check_body", "play close_door", "play smart_search hint", "lurk")
TABLES, GAMES = 48, 7


def options_with(skew):
    points, flag = st.integers(0, 9), st.booleans()
    weapon = st.fixed_dictionaries({"attack": points, "defence": points, "frees": flag, "breaks": flag})
    count = st.one_of(st.tuples(st.just(card), st.integers(0, 1 if COUNTS[card] == 1 else 5)) for card in CARDS)
    options = {
        "players": st.integers(4, 8),
        "talk_rounds": st.sampled_from([0, 0, 0, 1, 2]),
        "max_rounds": st.integers(1, 14),
        "obstacle_chance": st.sampled_from([0, 1 / 6, 1 / 6, 0.5, 1]),
        "chase_rounds": st.integers(1, 6),
        "chase_rooms": st.integers(1, 4),
        "cards": st.lists(count, min_size=4, max_size=4).map(lambda counts: dict(counts) | SKEWS[skew]),
        "weapons": st.dictionaries(st.sampled_from(list(WEAPONS)), weapon, max_size=3),
        "search_deck": st.fixed_dictionaries(dict.fromkeys(FAMILIES, st.sampled_from([99, 99, 7, 3]))),
        "monster_spares_mastermind": st.sampled_from([True, True, True, True, False]),
        "spirits_score": st.sampled_from(["backed", "team"]),
    }
    return st.fixed_dictionaries(options)


def play_out(env, chance):
    """Yields before each move. Choosing the verb first keeps talk and gifts from crowding out the rest."""
    while env.result() is None:
        legal = env.legal_moves()
        assert legal, f"{env.agent_selection} has no move"
        yield
        eager = [move for move in legal if move.startswith(EAGER)]
        if eager and chance.random() < 0.5:
            env.step(legal[chance.choice(eager)])
            continue
        verb = chance.choice(sorted({move.split()[0] for move in legal}))
        env.step(legal[chance.choice([move for move in legal if move.split()[0] == verb])])


def census(env):
    """[card] copies, wherever they are. A played mastermind card has left the game, but is counted."""
    game, subjects = record(env), game_of(env).config.subject
    total = game.powers.astype(int)
    total[:HAND_CARDS] += game.hand.sum(axis=0) + game.discards
    total[HAND_CARDS:] += game.used[HAND_CARDS:]
    total[cards.CLOSE_DOOR] += game.door_cards
    loose = [deck[:size] for deck, size in zip(game.deck, game.deck_size, strict=True)]
    face_down = game.choice[FACE_DOWN]
    return total + np.bincount(np.concatenate([*loose, subjects[face_down[face_down > 0]]]), minlength=CARD_COUNT)


def check_opening(env, opening):
    options = env.options
    counts = COUNTS | options["cards"]
    found = dict(zip(CARDS, opening.tolist(), strict=True))
    for family in ("interference", "search"):
        whole = sum(counts[card] for card in FAMILIES[family])
        assert all(found[card] <= counts[card] for card in FAMILIES[family])
        assert sum(found.pop(card) for card in FAMILIES[family]) == min(whole, options["search_deck"][family])
    assert found == {card: counts[card] * (options["players"] if card == "bluff" else 1) for card in found}


def check_seats(env):
    game = record(env)
    assert game.hand.min() >= 0
    assert game.discards.min() >= 0
    assert (game.hand.sum(axis=1) == game.hand_size).all()
    assert ((game.hand > 0) @ (1 << np.arange(HAND_CARDS)) == game.held).all()
    assert not (game.shown & ~(game.held & cards.ANY_WEAPON)).any()
    holders = set(np.flatnonzero(game.hand[:, cards.TRUE_MASTERMIND])) - {game.mastermind}
    assert set(np.flatnonzero(game.role == CONVERT)) == holders
    assert env.result() or all(game.alive >> seat & 1 for seat in party(env))


def check_known_hands(env, viewer):
    game, known = record(env), known_hands(env.view(viewer))
    assert viewer == "all" or set(known) <= {viewer}
    for seat, agent in enumerate(env.possible_agents):
        if viewer in (agent, "all"):
            held = Counter(dict(zip(CARDS, game.hand[seat].tolist(), strict=False)))
            if seat == game.mastermind:
                held.update(dict(zip(CARDS, game.powers.tolist(), strict=True)))
            assert known.get(agent, {}) == +held


def check_game(env, chance):
    game, opening = game_of(env), census(env)
    check_opening(env, opening)
    for moves, _ in enumerate(play_out(env, chance), 1):
        assert moves <= game.max_moves
        if chance.random() < 0.25:
            check_seats(env)
            assert (np.delete(census(env) - opening, cards.BLUFF) == 0).all()
            assert env.state_space.contains(env.state(env.agent_selection))
        if chance.random() < 0.01:
            check_known_hands(env, chance.choice(env.possible_agents))
    opening[cards.BLUFF] += sum(hit for *_, hit in told(env, "all", "hero"))
    assert (census(env) == opening).all()
    assert record(env).events < game.max_events
    assert env.view("public")[-1]["kind"] == "end"
    check_seats(env)
    check_known_hands(env, "all")
    check_known_hands(env, chance.choice(env.possible_agents))


def test_random_games_keep_their_cards_and_limits_and_reach_every_ending():
    endings = set()

    @settings(REPEATABLE, max_examples=TABLES)
    @given(st.sampled_from(list(SKEWS)).flatmap(options_with))
    def check_table(options):
        env, chance = mastermind_v0.raw_env(**options), random.Random(str(options))
        for _ in range(GAMES):
            env.reset(seed=chance.getrandbits(32))
            check_game(env, chance)
            endings.add(env.result().ending)

    check_table()
    # Being outnumbered takes a chase, a living convert and a single explorer, so it needs a table of its own.
    env, chance = mastermind_v0.raw_env(players=4, talk_rounds=0, cards=SKEWS["chases"]), random.Random(0)
    deal = {"mastermind": 0, "hands": [[], ["true_mastermind"], ["check_body"] * 4, ["check_body"] * 4]}
    for seed in range(100):
        env.reset(seed=seed, options={"deal": deal})
        check_game(env, chance)
        endings.add(env.result().ending)
    assert endings == set(ENDINGS)


def test_the_longest_talk_and_the_most_reshuffles_fit_the_limits():
    counts = {"reshuffle": 9, "desperate_search": 9, "quick_search": 9, "bluff": 5}
    shares = dict.fromkeys(FAMILIES, 99)
    env = mastermind_v0.raw_env(players=8, talk_rounds=4, max_rounds=30, cards=counts, search_deck=shares)
    env.reset(seed=0)
    wishes = ("give", "show", "say", "act search", "play reshuffle", "play desperate_search", "use", "pass")
    moves = 0
    while legal := env.legal_moves():
        env.step(next(action for wish in wishes for move, action in legal.items() if move.startswith(wish)))
        moves += 1
    assert env.result().ending == "monster"
    assert moves <= game_of(env).max_moves
    assert record(env).events < game_of(env).max_events
