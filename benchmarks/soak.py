"""Play many random games under random options, checking at every move that nothing has broken.

    python benchmarks/soak.py [GAMES]

Mastermind only. It checks that the seat to move has a legal move, that each game ends within its bound, and,
on a sample of moves, that cards are conserved and observations are the masked state. NUMBA_BOUNDSCHECK=1 also
checks every index, at several times the cost.
"""

import sys
import time
from collections import Counter
from typing import Any

import numpy as np

from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.layout import MASK, OBSERVATION, STATE
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.envs.mastermind import cards, state

ROWS, GAMES_PER_TABLE = 512, 20_000


def random_options(generator: np.random.Generator) -> dict[str, Any]:
    def upto(low: int, high: int) -> int:
        return int(generator.integers(low, high + 1))

    limits = dict.fromkeys(cards.COUNTS, 9) | dict.fromkeys([*cards.WEAPONS, "true_mastermind"], 1) | {"bluff": 5}
    return {
        "players": upto(4, 8),
        "talk_rounds": upto(0, 4) if generator.random() < 0.2 else upto(0, 1),
        "max_rounds": upto(1, 30) if generator.random() < 0.2 else upto(4, 10),
        "obstacle_chance": generator.choice([0, 1 / 6, 1 / 6, 0.5, 1]),
        "chase_rounds": upto(1, 10),
        "chase_rooms": upto(1, 5),
        "cards": {card: upto(0, limit) for card, limit in limits.items() if generator.random() < 0.3},
        "weapons": {name: {"attack": upto(0, 9), "defence": upto(0, 9)} for name in cards.WEAPONS if upto(0, 5) == 0},
        "search_deck": {family: upto(0, 30) for family in cards.FAMILIES if upto(0, 1)},
        "monster_spares_mastermind": bool(upto(0, 3)),
        "spirits_score": str(generator.choice(["backed", "team"])),
    }


def cards_in_play(tables: Tables) -> np.ndarray:
    """[row, card], leaving out bluffs, which a hero adds to."""
    games, subjects = tables.games, tables.game.config.subject
    total = games["hand"].sum(axis=1) + games["discards"]
    total[:, cards.CLOSE_DOOR] += games["door_cards"]
    laid = subjects[games["choice"][:, state.FACE_DOWN]]
    decked = np.where(np.arange(state.MAX_DECK) < games["deck_size"][:, :3, None], games["deck"][:, :3], -1)
    for loose in (laid, decked.reshape(len(games), -1)):
        rows, columns = np.nonzero(loose >= 0)
        np.add.at(total, (rows, loose[rows, columns]), 1)
    return total[:, : cards.BLUFF]


def soak(seed: int, endings: Counter[str]) -> int:
    options = random_options(np.random.default_rng(seed))
    game = make_game("mastermind", options)
    tables = Tables(game, ROWS, logged=False)
    games, rows, dealt, steps = tables.games, tables.rows, ROWS, 0
    tables.start(rows, seed, rows)
    while dealt < ROWS + GAMES_PER_TABLE:
        if steps % 200 == 0:
            seen, truth, known = (tables.features(rows, tables.seats.copy(), m) for m in (OBSERVATION, STATE, MASK))
            assert (seen == truth * known).all(), options
            assert seen.min() >= 0, options
            numbers, before = games["number"].copy(), cards_in_play(tables)
        actions = np.full(ROWS, NONE)
        tables.replace_illegal(actions)
        assert actions.min() >= 0, f"no legal move under {options}"
        tables.move(rows, actions)
        assert games["moves"].max() <= game.max_moves, f"a game is too long under {options}"
        if len(over := np.flatnonzero(tables.seats == NONE)):
            endings.update(game.endings[ending] for ending in games["ending"][over].tolist())
            tables.start(over, seed, dealt + np.arange(len(over)))
            dealt += len(over)
        if steps % 200 == 30:
            unchanged = (cards_in_play(tables) == before)[games["number"] == numbers]
            assert unchanged.all(), f"cards changed under {options}"
        steps += 1
    return steps * ROWS


def main() -> None:
    wanted, start = int(sys.argv[1]) if sys.argv[1:] else 10_000_000, time.perf_counter()
    endings: Counter[str] = Counter()
    tables = moves = 0
    while endings.total() < wanted:
        moves += soak(tables, endings)
        tables += 1
    print(f"{endings.total():,} games, {moves:,} moves, {tables} sets of options, {time.perf_counter() - start:.0f} s")
    print(dict(endings.most_common()))


if __name__ == "__main__":
    main()
