"""Tables and progress bars. Markup is off, so that a user's text stays text."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, SpinnerColumn, TaskID
from rich.table import Table

from hiddenroles.agents import AgentError
from hiddenroles.agents.llm.usage import Usage
from hiddenroles.agents.speech import plain_line
from hiddenroles.evaluation.intervals import Estimate
from hiddenroles.evaluation.lift import Report, Scores
from hiddenroles.evaluation.playtest_page import without_replaced

_PIPE_WIDTH = 130


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for name in header:
        table.add_column(name, overflow="fold")
    for row in rows:
        table.add_row(*row)
    console.print(f"\n{title}", style="bold")
    console.print(table)


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    """Yields `update(what, done, total)`. The bars show only on a terminal."""
    console = Console(stderr=True)
    tasks: dict[str, TaskID] = {}
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:

        def update(what: str, done: int, total: int) -> None:
            if what not in tasks:
                tasks[what] = bars.add_task(what, total=total)
            bars.update(tasks[what], completed=min(done, total))

        yield update


@contextmanager
def counter(what: str) -> Iterator[Callable[[int], None]]:
    """Yields `update(done)`, for work whose size is not known. It shows only on a terminal."""
    console = Console(stderr=True)
    columns = (SpinnerColumn(), "{task.completed:,} {task.description}")
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:
        task = bars.add_task(what, total=None)
        yield lambda done: bars.update(task, completed=done)


class _Work(Protocol):
    @property
    def deals(self) -> int: ...

    def run(self, progress: Callable[[int], None]) -> object: ...


def run_deals(what: str, work: _Work, total: int, show: Callable[[], None]) -> None:
    """Run `work` under a progress bar and `show` its result. If it is stopped, that covers the finished deals."""
    try:
        with progress_bars() as update:
            update(what, 0, total)
            work.run(lambda deals: update(what, deals, total))
    except (KeyboardInterrupt, AgentError) as stop:
        if isinstance(stop, KeyboardInterrupt):
            print(f"Interrupted after {work.deals:,} of {total:,} deals.", file=sys.stderr)
        elif work.deals:
            print(f"Stopped after {work.deals:,} of {total:,} deals.")
        if work.deals:
            show()
        raise
    show()


def print_usage(usage: Mapping[str, Mapping[str, int]]) -> None:
    for name, counts in usage.items():
        print(f"\n{name}: {Usage(**counts)}")


def _score_row(name: str, scores: Scores) -> tuple[str, ...]:
    return name, f"{scores.win_rate}", f"{scores.baseline_win_rate}", f"{scores.lift:+.3f}"


def print_report(report: Report) -> None:
    seating = "each seat" if report.seats == "one" else "each dealt side"
    print(plain_line(f"{report.agent} against {report.against}: {report.game}, {report.options['players']} players"))
    print(f"{report.games:,} deals, played as {seating}; seed {report.seed}; 95% intervals in brackets")
    roles = [_score_row(role, scores) for role, scores in report.by_role.items()]
    print_table("By dealt role", ("role", "win rate", "baseline", "lift"), roles)
    endings = [
        (name, f"{ending.share}", f"{ending.baseline_share}", f"{ending.win_rate or '-'}")
        for name, ending in report.by_ending.items()
    ]
    print_table("By ending", ("ending", "share", "baseline", "win rate"), endings)
    print(f"\nwin rate     {report.win_rate}\nbaseline     {report.baseline_win_rate}")
    print(f"mean reward {report.mean_reward:+.3f}\nlift        {report.lift:+.3f}")
    print_usage(report.usage)
    if report.replaced_games:
        rest = report.without_replaced
        scores = f"win rate {rest.win_rate}, lift {rest.lift:+.3f}" if rest else "nothing is left to score"
        print(f"{report.replaced_games:,} game(s) had a replaced move. Without them: {scores}")


def print_playtest(results: dict[str, Any]) -> None:
    agent = plain_line(results["agent"])
    print(f"{results['games']:,} games of {results['game']} with {agent} in every seat; seed {results['seed']}")
    tables = {"Games won, by table size": ("players", list(results["by_players"].items()))}
    for key, variants in results["sweeps"].items():
        tables[f"Games won, by {key}"] = (key, [(variant["value"], variant["by_side"]) for variant in variants])
    if rows := without_replaced(results):
        tables["Games won, without those that had a replaced move"] = ("games", rows)
    for title, (column, rows) in tables.items():
        sides = [side for side in results["by_side"] if any(rates[side]["mean"] for _, rates in rows)]
        print_table(
            title, (column, *sides), [(name, *(f"{Estimate(**rates[s])}" for s in sides)) for name, rates in rows]
        )
    print_usage(results["usage"])
