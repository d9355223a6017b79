"""Showing the stages of long work on stderr: as bars on a terminal, and as occasional lines in a log."""

import math
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from hiddenroles.common.progress import Meter, Watch, watching
from hiddenroles.common.signals import stop_notice

if TYPE_CHECKING:
    from rich.live import Live

_TICK = 0.2  # seconds, as are the rest
_BRIEF = 0.5  # a stage that ends sooner is never shown
_SETTLED = 1.0  # the least from which to judge a speed
_FIRST_LINE, _LONGEST_SILENCE = 2.5, 60.0  # in a log; each silence is twice the last


class Reading(NamedTuple):
    what: str
    share: float | None
    counted: str
    elapsed: float
    left: float | None

    def figures(self) -> str:
        share = "" if self.share is None else percent(self.share)
        left = "" if self.left is None else f"about {duration(self.left)} left"
        return ", ".join(filter(None, [share, self.counted, f"{duration(self.elapsed)} so far", left]))


def percent(share: float) -> str:
    """With enough decimals to be seen moving at the start of a long job, and never rounded up to 100."""
    decimals = min(4, max(1, 1 - math.floor(math.log10(100 * share)))) if share else 1
    return f"{math.floor(share * 10 ** (decimals + 2)) / 10**decimals:.{decimals}f}%"


def duration(seconds: float) -> str:
    for unit, size, most in (("s", 1, 100), ("min", 60, 100), ("h", 3600, 48)):
        if seconds < most * size:
            return f"{seconds / size:.1f} h" if unit == "h" else f"{max(1, round(seconds / size))} {unit}"
    return f"{seconds / 86_400:,.0f} days"


class _Pace:
    """A stage's mean speed since it first moved, so that neither setting up nor work done before a resume counts."""

    def __init__(self, now: float) -> None:
        self._began, self._share = now, 0.0
        self.origin: tuple[float, float] | None = None  # a time, and the share then

    def read(self, meter: Meter, share: float, now: float) -> Reading:
        share = self._share = max(share, self._share)  # an inner meter closes just before its piece is counted
        self.origin = self.origin or ((now, share) if share else None)
        then, before = self.origin or (now, share)
        left = (1 - share) * (now - then) / (share - before) if share > before and now - then >= _SETTLED else None
        return Reading(meter.what, share if meter.total else None, meter.count(), now - self._began, left)


class Lines:
    """For a log, which must stay short and free of control codes."""

    def __init__(self) -> None:
        self._began, self._last, self._silence = math.inf, 0.0, 0.0
        self._told: set[tuple[str, bool]] = set()  # stages, and whether with their time left

    def show(self, readings: list[Reading], now: float) -> None:
        self._began = min(self._began, now - readings[0].elapsed) if readings else self._began
        if not readings or now - self._began < _FIRST_LINE:
            return
        news = readings[-1].what, readings[-1].left is not None
        if news not in self._told:
            self._silence = 0.0 if news[1] else min(self._silence, _FIRST_LINE)
        if now - self._last >= self._silence:
            self.say("; ".join(f"{reading.what}: {reading.figures()}" for reading in readings))
            self._last, self._silence = now, min(_LONGEST_SILENCE, 2 * max(self._silence, _FIRST_LINE))
            self._told.add(news)

    def say(self, line: str) -> None:
        sys.stderr.write(f"{line}\n")
        sys.stderr.flush()


class Bars:
    """For a terminal. They leave nothing behind."""

    def __init__(self) -> None:
        from rich.console import Console

        self.console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._live: Live | None = None

    def show(self, readings: list[Reading], now: float) -> None:
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table

        if not readings:
            if self._live:
                self._live.stop()
            self._live = None
            return
        grid = Table.grid(padding=(0, 1))
        for reading in readings:
            bar = ProgressBar(None if reading.share is None else 1, reading.share or 0, width=12)
            grid.add_row(reading.what, bar, reading.figures())
        if not self._live:  # what an agent prints goes above the bars, unless it is bound for a file
            to_screen = sys.stdout is not None and sys.stdout.isatty()
            self._live = Live(console=self.console, auto_refresh=False, transient=True, redirect_stdout=to_screen)
            self._live.start()
        self._live.update(grid, refresh=True)

    def say(self, line: str) -> None:
        self.console.print(line)


class Display:
    """Reads the meters of a `watch` at each `refresh`."""

    def __init__(self, screen: Lines | Bars) -> None:
        self.watch = Watch(self._stage_ended)
        self._screen, self._lock, self._open = screen, threading.RLock(), True
        self._paces: dict[Meter, _Pace] = {}
        self._stop_seen = self._stop_told = ""

    def _stage_ended(self) -> None:
        """Bars go at once, since the command may be about to print."""
        if self._paces:
            self.refresh(time.monotonic())

    def close(self) -> None:
        self._open = False
        self._stage_ended()

    def refresh(self, now: float) -> None:
        with self._lock, suppress(OSError, ValueError):  # a closed or full stderr is no reason to stop the work
            stages = self.watch.stages() if self._open else []
            self._paces = {meter: self._paces.get(meter) or _Pace(now) for meter, _ in stages}
            readings = [self._paces[meter].read(meter, share, now) for meter, share in stages]
            readings = [reading for reading in readings if reading.elapsed >= _BRIEF]
            if readings and readings[-1].share is None:  # such as compiling, which says nothing of the others' speed
                for pace in self._paces.values():
                    pace.origin = None
            self._screen.show(readings, now)
            if (stop := stop_notice()) and stop == self._stop_seen != self._stop_told:
                self._screen.say(stop)
                self._stop_told = stop
            self._stop_seen = stop


def _screen() -> Lines | Bars:
    if sys.stderr.isatty() and (bars := Bars()).console.is_interactive:
        return bars
    return Lines()


@contextmanager
def showing_progress() -> Iterator[None]:
    if sys.stderr is None or os.environ.get("HIDDENROLES_PROGRESS") == "0":
        yield
        return
    display, over = Display(_screen()), threading.Event()

    def keep_fresh() -> None:
        while not over.wait(_TICK):
            display.refresh(time.monotonic())

    threading.Thread(target=keep_fresh, name="hiddenroles progress", daemon=True).start()
    try:
        with watching(display.watch):
            yield
    finally:
        over.set()
        display.close()
