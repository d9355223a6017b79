"""Long work that reports how far it has come, and keeps what is finished when it is stopped.

A long loop keeps a `Meter`. Meters nest: each measures the piece that the one around it has in hand. Whoever is
`watching` reads them from another thread, so the work pays almost nothing and never depends on the clock.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol, Self, TypeVar

from hiddenroles.common.errors import AgentError
from hiddenroles.common.signals import saving_on_sigterm, uninterrupted

Kept = TypeVar("Kept")
Item = TypeVar("Item")


class Meter:
    """How far some work has come, while its `with` block lasts.

    Args:
        total: The size of the work, in any unit, or None if it is not known.
        what: A name, such as "solving", makes it a stage: shown on its own, and no part of the meters around it.
        read: Gives `done`, where the work does not call `take`. It is called from another thread.
        count: Gives words to show with a stage, such as "5 of 20 deals". Likewise.
    """

    def __init__(
        self,
        total: float | None,
        what: str = "",
        *,
        read: Callable[[], float] | None = None,
        count: Callable[[], str] = str,
    ) -> None:
        self.total, self.what, self.count, self._read = total, what, count, read
        self._place = 0.0, 0.0  # how much is done, and the size of the piece in hand; one value, for the other thread

    def take(self, size: float) -> Self:
        """The piece in hand is done, and the next has this size."""
        self._place = sum(self._place), size
        return self

    def share(self, of_piece: float = 0.0) -> float:
        done, piece = self._place
        done = self._read() if self._read else done
        return min(1.0, (done + piece * of_piece) / self.total) if self.total else 0.0

    def __enter__(self) -> Self:
        self._watch = _WATCH.get()
        if self._watch:
            self._watch.meters.append(self)
        return self

    def __exit__(self, *error: object) -> None:
        if self._watch:
            self._watch.meters.remove(self)  # not always the last: a generator may be closed late
            if self.what:
                self._watch.stage_ended()


class Watch:
    """The meters that are open, outermost first."""

    def __init__(self, stage_ended: Callable[[], None] = lambda: None) -> None:
        self.meters: list[Meter] = []
        self.stage_ended = stage_ended

    def stages(self) -> list[tuple[Meter, float]]:
        """Each stage, and the share of it that is done."""
        found, share = [], 0.0
        for meter in self.meters[::-1]:
            share = meter.share(share)
            if meter.what:
                found.append((meter, share))
                share = 0.0
        return found[::-1]


_WATCH: ContextVar[Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watching(watch: Watch) -> Iterator[Watch]:
    """Meters that this thread opens inside the block are listed in `watch`."""
    token = _WATCH.set(watch)
    try:
        yield watch
    finally:
        _WATCH.reset(token)


def is_watched() -> bool:
    return _WATCH.get() is not None


def stage(what: str, count: Callable[[], str] = str) -> Meter:
    """A stage that is measured by the meter inside it."""
    return Meter(1, what, count=count).take(1)


def metered(items: Sequence[Item], what: str = "") -> Iterator[Item]:
    """The items, as equal pieces of work. Use it directly in a `for`, so that an error closes its meter."""
    with Meter(len(items), what) as meter:
        for item in items:
            meter.take(1)
            yield item


class Work(Protocol):
    """Long work that has a result at any point after its first piece."""

    @property
    def done(self) -> int:
        """Deals or iterations so far."""

    def run(self) -> object: ...


def run_and_keep(work: Work, keep: Callable[[], Kept]) -> Kept:
    """`keep` saves the result. It is also called if a signal or an agent stops the work, before that is raised."""
    with saving_on_sigterm():
        try:
            work.run()
        except (KeyboardInterrupt, AgentError):
            if work.done:
                with uninterrupted(long=True):
                    keep()
            raise
        with uninterrupted(long=True):
            return keep()
