"""Tables and progress bars. Markup is off, so that a user's text stays text."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, SpinnerColumn, TaskID
from rich.table import Table

from hiddenroles.evaluation.intervals import Estimate
from hiddenroles.evaluation.lift import Evaluation, Report, Scores
from hiddenroles.evaluation.playtesting import Playtest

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


def run_deals(what: str, work: Evaluation | Playtest, total: int, show: Callable[[], None]) -> None:
    """Run `work` under a progress bar and `show` its result, after Ctrl-C too if any deals were finished."""
    try:
        with progress_bars() as update:
            update(what, 0, total)
            work.run(lambda deals: update(what, deals, total))
    except KeyboardInterrupt:
        print(f"Interrupted after {work.deals:,} of {total:,} deals.", file=sys.stderr)
        if work.deals:
            show()
        raise
    show()


def _score_row(name: str, scores: Scores) -> tuple[str, ...]:
    return name, f"{scores.win_rate}", f"{scores.baseline_win_rate}", f"{scores.lift:+.3f}"


def print_report(report: Report) -> None:
    seating = "each seat" if report.seats == "one" else "each dealt side"
    print(f"{report.agent} against {report.against}: {report.game}, {report.options['players']} players")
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


def print_playtest(results: dict[str, Any]) -> None:
    print(
        f"{results['games']:,} games of {results['game']} with {results['agent']} in every seat; seed {results['seed']}"
    )
    tables = {"Games won, by table size": ("players", list(results["by_players"].items()))}
    for key, variants in results["sweeps"].items():
        tables[f"Games won, by {key}"] = (key, [(variant["value"], variant["by_side"]) for variant in variants])
    for title, (column, rows) in tables.items():
        sides = [side for side in results["by_side"] if any(rates[side]["mean"] for _, rates in rows)]
        print_table(
            title, (column, *sides), [(name, *(f"{Estimate(**rates[s])}" for s in sides)) for name, rates in rows]
        )
