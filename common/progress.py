"""Long work that reports how far it has come, and keeps what is finished when it is stopped."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from hiddenroles.common.errors import AgentError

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
