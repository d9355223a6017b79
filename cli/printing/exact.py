"""Exact results on a terminal."""

import shlex
from pathlib import Path

from hiddenroles.agents.policies.shipped import option_flags
from hiddenroles.cli.output import print_table
from hiddenroles.cli.printing.usage import print_notices
from hiddenroles.common.text import plain_line
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation.exact import Exploitability, Solution
from hiddenroles.ui.reports.captions import strategy_tables


def print_exploitability(found: Exploitability) -> None:
    rows = [
        (agent, f"{seat.reward:+.6f}", f"{seat.best_reward:+.6f}", f"{seat.gain:.6f}")
        for agent, seat in found.by_seat.items()
    ]
    title = f"{plain_line(found.agent)} in every seat, exactly, over {found.ways_to_play:,} ways to play"
    print_table(title, ("seat", "reward", "with a best response", "gain"), rows)
    print(f"\nmean gain  {found.gain:.6f}\nNashConv   {found.nash_conv:.6f}")
    print_notices(found.notices)


def print_solution(solution: Solution, game: Game, folder: Path) -> None:
    print("A summary, averaged over what each seat may have heard. The report has the strategy itself.")
    for point, rows in strategy_tables(solution.to_dict()["strategy"]):
        print_table(point, ("as", "games", "plays"), rows)
    print_exploitability(solution.exploitability)
    reached = "reached" if solution.curve[-1]["best"] <= solution.target else "did NOT reach"
    print(f"\n{solution.iterations:,} iterations {reached} the target of {solution.target:g}.")
    print(f"The report is in {folder / 'report.html'}. To watch the agent, run:")
    print(shlex.join(["hiddenroles", "watch", game.name, folder.as_posix(), *option_flags(game)]))
