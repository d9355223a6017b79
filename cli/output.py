"""Tables and progress bars. Markup is off, so that a user's text stays text."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from hiddenroles.agents import AgentError
from hiddenroles.common.files.atomic import write_json
from hiddenroles.common.progress import Meter, Work, stage
from hiddenroles.common.signals import uninterrupted

_PIPE_WIDTH = 130
_SELF_METERED = "evaluating"  # whose own meters move between its calls back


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
    """Yields `update(what, done, total)`, for work that reports by calling back. A new `what` ends the last."""
    now = "", 0, 0
    with ExitStack() as shown:

        def update(what: str, done: int, total: int) -> None:
            nonlocal now
            is_new, now = what != now[0] or done < now[1], (what, min(done, total), total)
            if is_new:
                shown.close()
                count = (lambda: f"{now[1]:,} of {total:,}") if total else str
                told = Meter(total, what, read=lambda: now[1], count=count)
                shown.enter_context(stage(what, count) if what == _SELF_METERED else told)

        yield update


def run_work(what: str, work: Work, total: int, show: Callable[[], None], unit: str = "deals") -> None:
    """Run `work` under a progress bar and `show` its result. If it is stopped, that covers what was done."""
    try:
        with stage(what, lambda: f"{work.done:,} of {total:,} {unit}"):
            work.run()
    except (KeyboardInterrupt, AgentError) as stop:
        with uninterrupted(long=True):
            if isinstance(stop, KeyboardInterrupt):
                print(f"Interrupted after {work.done:,} of {total:,} {unit}.", file=sys.stderr)
            elif work.done:
                print(f"Stopped after {work.done:,} of {total:,} {unit}.")
            if work.done:
                show()
        raise
    with uninterrupted(long=True):
        show()
