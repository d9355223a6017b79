"""Doing independent pieces of work here or on Ray, with the same results in the same order."""

import logging
import os
import socket
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from typing import Any, TypeAlias, TypeVar
from unittest.mock import patch
from urllib.parse import urlsplit

from hiddenroles.common.errors import InputError, quote
from hiddenroles.common.extras import MissingExtraError, require_ray
from hiddenroles.common.threads import limited_threads, thread_limit

Item = TypeVar("Item")
Result = TypeVar("Result")
RaySpec: TypeAlias = bool | str  # False: this process. True or "local": a Ray of its own. Else a cluster's address.

LOCAL = "local"
_RETRIES = 5  # of a piece whose worker died
_CONNECT_SECONDS = 5
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_AHEAD_PER_CPU = 2  # results wait to be taken in order, so only this many are in flight
_PRIVATE = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}  # the second means loopback


def check_ray(ray: RaySpec) -> RaySpec:
    if not isinstance(ray, bool | str) or ray == "":
        raise InputError(f"ray must be True, False or a cluster's address, not {quote(ray)}")
    if ray:
        require_ray()
    return ray


def _start_local() -> None:
    """Start a Ray that contacts nothing outside this machine, or none at all.

    No public setting promises that: Ray's API server asks cloud metadata services where it is, even with usage
    statistics off. So this patches Ray's internals. pyproject.toml caps its version, and a test checks the patch.
    """
    with patch.dict(os.environ, _PRIVATE), ExitStack() as patches:
        import ray

        try:
            patches.enter_context(patch("ray._private.node.Node.start_api_server", lambda *_, **__: None))
            patches.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
        except (ImportError, AttributeError):
            raise InputError(f"Ray {ray.__version__} cannot be kept local; install the [ray] extra's version") from None
        ray.init(LOCAL, num_cpus=thread_limit(), include_dashboard=False, logging_level=logging.ERROR)


def _connect(address: str) -> None:
    import ray
    from ray._private import ray_constants

    networked = ray_constants.ENABLE_RAY_CLUSTER
    try:
        if address != "auto":  # Ray itself would keep trying for many minutes
            place = urlsplit(address if "://" in address else f"//{address}")
            if not place.hostname or not place.port:
                raise ValueError("give HOST:PORT, ray://HOST:PORT or auto")
            socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS).close()
            networked = place.hostname not in _LOOPBACK  # or Ray would swap it for this machine's outside address
        with patch.object(ray_constants, "ENABLE_RAY_CLUSTER", networked):
            ray.init(address, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError, ImportError) as error:
        raise InputError(f"cannot reach a Ray cluster at {quote(address)}: {error}") from None


@contextmanager
def ray_running(spec: RaySpec) -> Iterator[Any]:
    """Yields the module. A Ray that the program has already started is used, and left running."""
    import ray

    if ray.is_initialized():
        yield ray
        return
    _start_local() if spec in (True, LOCAL) else _connect(str(spec))
    try:
        yield ray
    finally:
        ray.shutdown()


def _attempt(work: Callable[[Item], Result], item: Item, release: str) -> tuple[Result | None, Exception | None]:
    """A user's mistake comes back as a value, so that its message is not wrapped in Ray's traceback."""
    if (here := version("hiddenroles")) != release:
        return None, InputError(f"a Ray worker has hiddenroles {here}, and this process has {release}")
    try:
        with limited_threads(1):  # Ray gives each piece one core
            return work(item), None
    except (InputError, MissingExtraError, OSError) as mistake:
        return None, mistake


def _on_ray(ray: Any, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    def oldest() -> Any:
        try:
            result, mistake = ray.get(running[0])
        except ray.exceptions.WorkerCrashedError:
            raise InputError(f"a Ray worker died {_RETRIES + 1} times on the same piece of work") from None
        running.popleft()
        if mistake:
            raise mistake
        return result

    try:
        shared = ray.put(work)
    except TypeError as error:
        raise InputError(f"an agent cannot be sent to Ray's workers: {str(error).splitlines()[0]}") from None
    attempt, release = ray.remote(max_retries=_RETRIES)(_attempt), version("hiddenroles")
    running: deque[Any] = deque()
    try:
        for item in items:
            running.append(attempt.remote(shared, item, release))
            if len(running) >= _AHEAD_PER_CPU * max(2, ray.cluster_resources().get("CPU", 1)):
                yield oldest()
        while running:
            yield oldest()
    finally:
        for piece in running:
            ray.cancel(piece)


def fan_out(
    work: Callable[[Item], Result], items: Iterable[Item], ray: RaySpec = False
) -> Generator[Result, None, None]:
    """`map(work, items)`. On Ray, `work` is copied to each worker, and must be safe to run twice on an item."""
    if not check_ray(ray):
        yield from map(work, items)
        return
    with ray_running(ray) as module:
        yield from _on_ray(module, work, items)
