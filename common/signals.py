"""Stopping without loss: Ctrl-C waits while results are being put somewhere, and what was finished is kept."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

from hiddenroles.agents.runner.seated import AgentError

Kept = TypeVar("Kept")


class Work(Protocol):
    """Long work that has a result at any point after its first piece."""

    @property
    def done(self) -> int:
        """Deals or iterations so far."""

    def run(self, progress: Callable[[int], None] = ...) -> object: ...


def run_and_keep(work: Work, keep: Callable[[], Kept]) -> Kept:
    """`keep` saves the result. It is also called if Ctrl-C or an agent stops the work, before that is raised."""
    try:
        work.run()
    except (KeyboardInterrupt, AgentError):
        if work.done:
            keep()
        raise
    return keep()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A Ctrl-C inside the block takes effect when the block ends."""
    if threading.current_thread() is not threading.main_thread():  # only it receives signals
        yield
        return
    received: list[int] = []
    previous = signal.signal(signal.SIGINT, lambda number, frame: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous or signal.SIG_DFL)
    if received:
        signal.raise_signal(signal.SIGINT)
