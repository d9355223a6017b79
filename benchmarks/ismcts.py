"""`search` against OpenSpiel's ISMCTS, each in one seat of a One Night table of `trained`, with equal time.

    python benchmarks/ismcts.py [--games 1500]

Each plays the same deals, and so does `trained`. ISMCTS gets as many simulations as fit in a decision of `search`.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from open_spiel.python.algorithms import ismcts, mcts

from hiddenroles.agents import load
from hiddenroles.common.intervals import Tally
from hiddenroles.wrappers.openspiel import load_game, to_policy

GAME = load_game()
TRAINED = to_policy("trained", GAME)
Mover = Callable[[Any], int]


def drawn(chances: dict[int, float], generator: Any) -> int:
    return list(chances)[min(np.searchsorted(np.cumsum([*chances.values()]), generator.random()), len(chances) - 1)]


class TrainedEvaluator(mcts.Evaluator):
    """Gives ISMCTS the network that `search` has, for its priors and its rollouts."""

    def __init__(self) -> None:
        self.generator = np.random.default_rng(0)

    def prior(self, state: Any) -> list[tuple[int, float]]:
        return list(TRAINED.action_probabilities(state).items())

    def evaluate(self, state: Any) -> np.ndarray:
        state = state.clone()
        while not state.is_terminal():
            state.apply_action(drawn(TRAINED.action_probabilities(state), self.generator))
        return np.array(state.returns())


def searcher() -> Mover:
    search, generator = load("search", GAME.rules), np.random.default_rng(0)

    def move(state: Any) -> int:
        tables, seat = state.position.tables, state.current_player()
        moves = tables.legal_moves(0)
        return moves[search(int(generator.integers(2**32))).choose(tables.view(0, f"player_{seat}"), list(moves))]

    return move


def ismcts_mover(with_network: bool, simulations: int) -> Mover:
    generator = np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(
        GAME,
        TrainedEvaluator() if with_network else mcts.RandomRolloutEvaluator(1, generator),
        1.4,
        simulations,
        random_state=generator,
        child_selection_policy=ismcts.ChildSelectionPolicy.PUCT if with_network else ismcts.ChildSelectionPolicy.UCT,
    )
    bot.set_resampler(lambda state, player: state.resample_from_infostate(player, generator.random))
    return lambda state: int(bot.step(state))


def play(mover: Mover | None, games: int) -> tuple[np.ndarray, float]:
    """[game] whether the mover's seat won, and its mean processor time for a decision."""
    wins, times = [], []
    for number in range(games):
        state, generator, seat = GAME.new_initial_state(), np.random.default_rng(number), number % GAME.num_players()
        while not state.is_terminal():
            chances = dict(state.chance_outcomes()) if state.is_chance_node() else TRAINED.action_probabilities(state)
            action = drawn(chances, generator)
            if mover and state.current_player() == seat and len(chances) > 1:
                started = time.thread_time()
                action = mover(state)
                times.append(time.thread_time() - started)
            state.apply_action(action)
        wins.append(state.returns()[seat] > 0)
    return np.array(wins, int), float(np.mean(times or [0]))


def gap(first: np.ndarray, second: np.ndarray) -> str:
    tally = Tally()
    tally.add((first - second)[:, None])
    return f"{tally.estimate(-1, 1):+.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=1500)
    games = parser.parse_args().games
    play(searcher(), 2)  # compiles
    (baseline, _), (ours, budget) = play(None, games), play(searcher(), games)
    print(f"search, {1000 * budget:.0f} ms: lift {gap(ours, baseline)}", flush=True)
    for with_network, name in ((False, "random rollouts"), (True, "trained's priors and rollouts")):
        simulations = 2
        while play(ismcts_mover(with_network, simulations), 15)[1] < budget:
            simulations += 1 + simulations // 5
        wins, spent = play(ismcts_mover(with_network, simulations), games)
        print(f"ISMCTS with {name}, {simulations} simulations, {1000 * spent:.0f} ms:", end=" ")
        print(f"lift {gap(wins, baseline)}; search is ahead by {gap(ours, wins)}", flush=True)


if __name__ == "__main__":
    main()
