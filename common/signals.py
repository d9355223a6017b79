"""Making Ctrl-C wait while results are being saved."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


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
