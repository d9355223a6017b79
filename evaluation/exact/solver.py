"""Searching for an equilibrium of a small game, and saving it as an agent."""

import itertools
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from hiddenroles.agents.policies.keys import observation_keys
from hiddenroles.agents.policies.tabular import TabularPolicy, save_table
from hiddenroles.agents.policies.weights import WEIGHTS_NAME
from hiddenroles.agents.runner.probing import Probe
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_number, check_whole, optional_path
from hiddenroles.common.errors import InputError
from hiddenroles.common.files.atomic import is_empty, write_atomically, write_json
from hiddenroles.common.files.claims import JSON_RESULT, claim_output, lock_folder, one_job
from hiddenroles.common.files.spreadsheet import csv_rows
from hiddenroles.common.progress import metered, run_and_keep
from hiddenroles.common.signals import uninterrupted
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.envs.catalog import game_type
from hiddenroles.envs.core.agent import Policy
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import OBSERVATION
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.envs.engine.branching import has_choice
from hiddenroles.envs.one_night.game import OneNight
from hiddenroles.evaluation.exact.listing import COLUMNS, Line, StrategyListing
from hiddenroles.evaluation.exact.regret import RegretMatching
from hiddenroles.evaluation.exact.response import Exploitability, measure, seat_gains
from hiddenroles.evaluation.exact.tree import Tree
from hiddenroles.ui.reports.captions import moves_text
from hiddenroles.ui.reports.rendering import report_page

DEFAULT_ITERATIONS, MAX_ITERATIONS = 20_000, 10_000_000
DEFAULT_TARGET = 0.001
_PATIENCE = 4000  # iterations, after which a run is probably circling and starts afresh
_CHECK_EVERY = 25
_SOLUTION, _REPORT, _STRATEGY = "solution.json", "report.html", "strategy.csv"
_FILES = (WEIGHTS_NAME, _SOLUTION, _REPORT, _STRATEGY)
_SMALL_GAME = {"players": 3, "talk_rounds": 1, "vocabulary": "roles"}


@dataclass(frozen=True)
class Solution:
    """The best strategy that `solve` found. Printing it shows a summary of the strategy.

    Attributes:
        policy: The strategy as a `Policy`, which can be used as an agent under the same options.
        exploitability: The exact `Exploitability` of `policy`.
        iterations: The number of iterations that were run.
        curve: A dict for each measured `iteration`, with the NashConv of the `current`, `average` and `best` strategy.
        strategy: A summary: a `Line` for each situation that arises in 1 game in 10,000 or more. It is averaged over
            what a seat may have heard, so playing by it is no equilibrium.
        seed: The seed of the search's random starts.
        target: The NashConv at which the search was told to stop.
    """

    policy: Policy
    exploitability: Exploitability
    iterations: int
    curve: list[dict[str, float]]
    strategy: list[Line]
    seed: int
    target: float

    def to_dict(self) -> dict[str, Any]:
        """Return everything but `policy` as JSON data, the same that `solution.json` holds."""
        search = {"seed": self.seed, "target": self.target, "iterations": self.iterations, "curve": self.curve}
        return self.exploitability.to_dict() | search | {"strategy": [asdict(line) for line in self.strategy]}

    def __str__(self) -> str:
        lines = [f"{line.seat}, {line.point}, as {line.knows}: {moves_text(line.moves)}" for line in self.strategy]
        return "\n".join([*lines, f"NashConv {self.exploitability.nash_conv:.6f}"])


def as_policy(tree: Tree, strategy: Array) -> TabularPolicy:
    parts = []
    for layer, cells, tables in tree.situations("making the agent"):
        rows = np.flatnonzero(has_choice(tables))
        cases, talks = np.divmod(cells[rows], layer.parents.shape[1])
        chances = layer.of(strategy)[cases, :, talks].astype(np.float32)
        keys = observation_keys(tables.features(rows, tables.seats[rows], OBSERVATION))
        sizes, actions = np.count_nonzero(chances, axis=1), layer.actions[np.nonzero(chances)[1]]
        parts.append((keys, sizes.astype(np.int16), actions.astype(np.int16), chances[chances > 0]))
    return TabularPolicy(tree.game, *map(np.concatenate, zip(*parts, strict=True)))


def game_to_solve(name: str, options: Mapping[str, Any]) -> Game:
    """The usual defaults are far too large, so no options at all mean a small game."""
    return game_for(solve, name, dict(options or (_SMALL_GAME if game_type(name) is OneNight else {})))


def unused_folder() -> Path:
    return next(path for number in itertools.count(1) if not (path := Path("runs", f"solved-{number}")).exists())


class Solving:
    """A search in progress. After an interruption it still has its best strategy."""

    def __init__(self, game: Game, iterations: int, target: float, seed: int, out: Path | None) -> None:
        self._limit, self._seed = check_whole("iterations", iterations, 1, MAX_ITERATIONS), check_seed(seed)
        target = check_number("target", target, 0, 1)
        if out is not None:
            for name in _FILES:
                claim_output(out / name, JSON_RESULT if name == _SOLUTION else "the solution")
            if not out.is_file():
                lock_folder(out)
            if out.exists() and (not out.is_dir() or not is_empty(out)):
                raise InputError(f"{out} is in use; give a new or empty folder")
        self._target, self._out = target, out
        self._tree = Tree(game)
        self.done = 0
        self._curve: list[dict[str, float]] = []
        self._best_nash_conv, self._best = np.inf, np.empty(0)

    def run(self) -> None:
        generator = np.random.default_rng(self._seed)
        for iteration in metered(range(1, self._limit + 1)):
            if iteration % _PATIENCE == 1:
                search = RegretMatching(self._tree, generator)
            search.iterate()
            if iteration % _CHECK_EVERY == 0 or iteration in (1, 2, 5, 10, self._limit):
                self._check(search, iteration)
            if self._best_nash_conv <= self._target:
                break

    def _check(self, search: RegretMatching, iteration: int) -> None:
        strategies = {"current": search.current, "average": search.average()}
        found = {name: sum(seat.gain for seat in seat_gains(self._tree, each)) for name, each in strategies.items()}
        with uninterrupted():
            for name, nash_conv in found.items():
                if nash_conv < self._best_nash_conv:
                    self._best_nash_conv, self._best = nash_conv, strategies[name].copy()
            self._curve.append({"iteration": iteration, **found, "best": self._best_nash_conv})
            self.done = iteration

    def finish(self) -> Solution:
        """The best strategy, measured again as the agent that is saved."""
        tree, out = self._tree, self._out
        policy = as_policy(tree, self._best)
        strategy = tree.tabulate(Probe(policy, tree.game))
        listing, measured = StrategyListing(tree, strategy), measure(tree, strategy, str(out or "solution"))
        solution = Solution(policy, measured, self.done, self._curve, listing.lines(), self._seed, self._target)
        if out is not None:
            results = solution.to_dict()
            save_table(policy, out / WEIGHTS_NAME)
            write_json(out / _SOLUTION, results)
            page = report_page("solution", tree.game.title, results, playbook=listing.playbook())
            write_atomically(out / _REPORT, page)
            with csv_rows(out / _STRATEGY, COLUMNS) as write:
                write(listing.rows())
        return solution


@one_job()
def solve(
    game: str,
    *,
    iterations: int = DEFAULT_ITERATIONS,
    target: float = DEFAULT_TARGET,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Solution:
    """Search for a Nash equilibrium of a small One Night game, by predictive CFR+.

    With three or more players CFR may not converge, so check the result's `exploitability.nash_conv`. That is the total
    reward that the seats could gain by best responses, and it is 0 at an equilibrium.

    Args:
        game: `"one-night"`. Mastermind is too large to list.
        iterations: The most iterations to run, from 1 to 10 million.
        target: The search stops once NashConv is at most this, which may be from 0 to 1.
        seed: Fixes the random starts. Different seeds may find different equilibria.
        out: A new or empty folder for the strategy and a report. Its path then works as an agent. None saves nothing.
        **options: The game's options, which `help(one_night_v0.env)` lists. Giving none means `players=3,
            talk_rounds=1, vocabulary="roles"`. Once any is given, the rest take their usual defaults.

    Returns:
        A `Solution` with the best strategy that was found.

    Raises:
        ValueError: The game is too large to list, or `out` is in use.
    """
    solving = Solving(game_to_solve(game, options), iterations, target, seed, optional_path("out", out))
    return run_and_keep(solving, solving.finish)
