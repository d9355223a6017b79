"""Tables and progress bars. Markup is off, so that a user's text stays text."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, SpinnerColumn, TaskID
from rich.table import Table

from hiddenroles.agents import AgentError
from hiddenroles.common.files.atomic import write_json
from hiddenroles.common.progress import Work

_PIPE_WIDTH = 130


def save_json(path: Path | None, results: object) -> None:
    """Write the file that `--json` names, if it was given."""
    if path is not None:
        write_json(path, results)


def deliver(*steps: Callable[[], object]) -> None:
    """Write each file and then print, in the order given. A step that fails does not cost the others their result."""
    with ExitStack() as stack:
        for step in reversed(steps):
            stack.callback(step)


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
    spinner = "line" if console.options.ascii_only else "dots"
    columns = (SpinnerColumn(spinner), "{task.completed:,} {task.description}")
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:
        task = bars.add_task(what, total=None)
        yield lambda done: bars.update(task, completed=done)


def run_work(what: str, work: Work, total: int, show: Callable[[], None], unit: str = "deals") -> None:
    """Run `work` under a progress bar and `show` its result. If it is stopped, that covers what was done."""
    try:
        with progress_bars() as update:
            update(what, 0, total)
            work.run(lambda done: update(what, done, total))
    except (KeyboardInterrupt, AgentError) as stop:
        if isinstance(stop, KeyboardInterrupt):
            print(f"Interrupted after {work.done:,} of {total:,} {unit}.", file=sys.stderr)
        elif work.done:
            print(f"Stopped after {work.done:,} of {total:,} {unit}.")
        if work.done:
            show()
        raise
    show()
