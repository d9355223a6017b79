"""Stopping on Ctrl-C or SIGTERM: promptly, but not while results are being saved."""

import atexit
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import TypeVar

Result = TypeVar("Result")

POLL_SECONDS = 0.1  # the longest single wait: on Windows, Ctrl-C cannot break into one


@dataclass
class _Process:
    stop_notice: str = ""
    terminated: bool = False
    is_command: bool = False


_process = _Process()


def _gets_signals() -> bool:
    return threading.current_thread() is threading.main_thread()


@contextmanager
def _handled(number: int, handler: Callable[[int, object], None]) -> Iterator[None]:
    previous = signal.getsignal(number)
    if previous in (None, signal.SIG_IGN):  # the first was set outside Python, and could not be put back
        yield
        return
    try:
        signal.signal(number, handler)
        yield
    finally:
        signal.signal(number, previous)


@contextmanager
def uninterrupted(*, long: bool = False) -> Iterator[None]:
    """A Ctrl-C or SIGTERM inside the block takes effect when it ends. A second Ctrl-C does break into a `long` one."""
    if not _gets_signals():
        yield
        return
    received: set[int] = set()
    if long:  # such work speaks for itself
        _process.stop_notice = ""

    def hold(number: int, frame: object) -> None:
        if long and number == signal.SIGINT and number in received:
            received.remove(number)
            raise KeyboardInterrupt
        received.add(number)
        way_out = " Ctrl-C again gives them up." if long and number == signal.SIGINT else ""
        _process.stop_notice = f"Stopping once the results are saved.{way_out}"

    try:
        with _handled(signal.SIGINT, hold), _handled(signal.SIGTERM, hold):
            yield
    finally:
        if received:
            _process.stop_notice = ""
            signal.raise_signal(max(received))  # SIGTERM, if both came


def stop_notice() -> str:
    """What to tell someone whose stop is taking a while. It is empty if there has been none."""
    return _process.stop_notice


def _interrupt(number: int, frame: object) -> None:
    _process.stop_notice = "Stopping."
    raise KeyboardInterrupt


def _terminate(number: int, frame: object) -> None:
    if not _process.terminated:  # `timeout` and some schedulers send it twice, and the second must not spoil the saving
        _process.terminated = True
        _interrupt(number, frame)


@contextmanager
def sigterm_as_ctrl_c() -> Iterator[Callable[[], bool]]:
    """Yields a function that says whether SIGTERM came. A program that handles SIGTERM itself is left alone."""
    if not _gets_signals() or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield lambda: False
        return
    _process.terminated = False
    try:
        with _handled(signal.SIGTERM, _terminate):
            yield lambda: _process.terminated
    finally:
        _process.stop_notice = ""


@contextmanager
def saving_on_sigterm() -> Iterator[None]:
    """In a user's program: SIGTERM unwinds the block as Ctrl-C does, and then ends the process as it would have."""
    with ExitStack() as afterwards, sigterm_as_ctrl_c() as terminated:
        afterwards.callback(lambda: signal.raise_signal(signal.SIGTERM) if terminated() else None)
        yield


def in_background(call: Callable[[], Result]) -> Result:
    """For a call that Ctrl-C cannot break into. A stop leaves it running in its thread."""
    outcome: Future[Result] = Future()

    def work() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:  # raised again by `result`
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    while not outcome.done():
        with suppress(TimeoutError):
            outcome.exception(POLL_SECONDS)
    return outcome.result()


def abandonable(call: Callable[[], Result]) -> Result:
    """For long native calls, such as a compiler's. Only a command's process may be ended with one still running."""
    return in_background(call) if _process.is_command and _gets_signals() else call()


@contextmanager
def as_command() -> Iterator[Callable[[int], None]]:
    """For a process that runs one command. Yields a function to call with the exit status if it was stopped.

    The process then ends straight after its exit handlers. Python's own teardown takes seconds with torch loaded, and
    can crash under an abandoned compiler.
    """
    statuses: list[int] = []

    def leave() -> None:
        if statuses:
            for stream in (sys.stdout, sys.stderr):
                with suppress(OSError, ValueError, AttributeError):
                    stream.flush()
            os._exit(statuses[-1])

    atexit.register(leave)  # handlers run in reverse, so those of the command's own work come first
    _process.is_command = True
    try:
        with _handled(signal.SIGINT, _interrupt) if _gets_signals() else nullcontext():
            yield statuses.append
    finally:
        _process.is_command = False
