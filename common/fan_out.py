"""Doing independent pieces of work here or on Ray, with the same results in the same order."""

import logging
import os
import socket
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeAlias, TypeVar
from unittest.mock import patch
from urllib.parse import urlsplit

from hiddenroles.common.errors import InputError, brief, quote
from hiddenroles.common.extras import MissingExtraError, require_ray
from hiddenroles.common.progress import Meter, Watch, is_watched, stage, watching
from hiddenroles.common.signals import POLL_SECONDS, in_background, uninterrupted
from hiddenroles.common.threads import limited_threads, thread_limit

Item = TypeVar("Item")
Result = TypeVar("Result")
RaySpec: TypeAlias = bool | str  # False: this process. True or "local": a Ray of its own. Else a cluster's address.

LOCAL = "local"
_RETRIES = 5  # of a piece whose worker died
_CONNECT_SECONDS = 5
_REPORT_SECONDS = 0.5  # between a worker's reports of its progress
_CANCEL_SECONDS = 0.5  # for workers to save what they have, after a stop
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
            in_background(lambda: socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS).close())
            networked = place.hostname not in _LOOPBACK  # or Ray would swap it for this machine's outside address
        with patch.object(ray_constants, "ENABLE_RAY_CLUSTER", networked):
            ray.init(address, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError, ImportError) as error:
        raise InputError(f"cannot reach a Ray cluster at {quote(address)}: {error}") from None


def _machines(host: str | None, own: str) -> set[str]:
    """The addresses that `host` stands for. `own` is this machine's, which Ray puts in place of a loopback one."""
    if host in _LOOPBACK:
        return {own, *_LOOPBACK}
    return {str(found[4][0]) for found in in_background(lambda: socket.getaddrinfo(host, None))}


def _check_joined(ray: Any, address: str) -> None:
    """A program has one Ray at a time, so `address` must name the one that it has already joined."""
    if address.startswith("ray://") and ray.util.client.num_connected_contexts():  # whose address Ray does not tell
        warnings.warn(f"ray={address!r} is not used, since this program is already a Ray client", stacklevel=2)
        return
    context = ray.get_runtime_context()
    joined = urlsplit(f"//{context.gcs_address}")
    with suppress(OSError, ValueError):
        asked = urlsplit(f"//{address}")
        if asked.port == joined.port and (
            asked.hostname == joined.hostname
            or joined.hostname in _machines(asked.hostname, ray.util.get_node_ip_address())
        ):
            return
    raise InputError(
        f"cannot use the Ray at {quote(address)}: this program has already joined the one at {joined.netloc}; "
        "give ray=True to use that, or call ray.shutdown() first"
    )


@contextmanager
def _keeping_sigterm() -> Iterator[None]:
    """Ray would take it over, to print a native stack trace and exit with nothing saved."""
    with (
        patch("ray._private.utils.set_sigterm_handler", lambda handler: None),
        patch("ray._private.ray_constants.RAY_DISABLE_FAILURE_SIGNAL_HANDLER", True),
    ):
        yield


def _processes_of(ray: Any) -> set[Any]:
    """This process's children that run a program from Ray's folder, and their descendants."""
    import psutil

    found, folder = set(), str(Path(ray.__file__).parent) + os.sep
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if any(word.startswith(folder) for word in child.cmdline()[:3]):
                found |= {child, *child.children(recursive=True)}
    return found


def _shut_down(ray: Any, processes: set[Any]) -> None:
    """Ray alone would leave behind those of its processes that were still starting."""
    import psutil

    try:
        ray.shutdown()
    finally:
        for process in processes:
            with suppress(psutil.Error):  # as for one that has ended, even if another has its id
                process.kill()


@contextmanager
def ray_running(spec: RaySpec) -> Iterator[Any]:
    """Yields the module. A Ray that the program has already started is used, and left running."""
    import ray

    if ray.is_initialized():
        if spec not in (True, LOCAL, "auto"):
            _check_joined(ray, str(spec))
        yield ray
        return
    earlier = _processes_of(ray)
    try:
        with Meter(None, "starting Ray"), _keeping_sigterm():
            _start_local() if spec in (True, LOCAL) else _connect(str(spec))
        yield ray
    finally:
        with uninterrupted():
            _shut_down(ray, _processes_of(ray) - earlier)


class _Shares:
    """An actor, which is told how much of each piece is done."""

    def __init__(self) -> None:
        self._shares: dict[int, float] = {}

    def tell(self, piece: int, share: float) -> None:
        self._shares[piece] = share

    def take(self) -> dict[int, float]:
        shares, self._shares = self._shares, {}
        return shares


@contextmanager
def _reporting(shares: Any, piece: int) -> Iterator[None]:
    """On a worker. `shares` is None if nobody is watching."""
    if shares is None:
        yield
        return
    watch, over = Watch(), threading.Event()

    def report() -> None:
        while not over.wait(_REPORT_SECONDS):
            for _, share in watch.stages()[:1]:
                shares.tell.remote(piece, share)

    threading.Thread(target=report, daemon=True).start()
    try:
        with watching(watch), stage("a piece"):
            yield
    finally:
        over.set()


def _attempt(
    work: Callable[[Item], Result], item: Item, release: str, shares: Any, piece: int
) -> tuple[Result | None, Exception | None]:
    """A user's mistake comes back as a value, so that its message is not wrapped in Ray's traceback."""
    if (here := version("hiddenroles")) != release:
        return None, InputError(f"a Ray worker has hiddenroles {here}, and this process has {release}")
    try:
        with _reporting(shares, piece), limited_threads(1):  # Ray gives each piece one core
            return work(item), None
    except (InputError, MissingExtraError, OSError) as mistake:
        return None, mistake


@contextmanager
def _explaining_losses(errors: Any) -> Iterator[None]:
    """A bug in the work keeps its traceback. What Ray itself could not do is one line."""
    try:
        yield
    except errors.RayError as error:
        cause = error.cause if isinstance(error, errors.RayTaskError) else error  # as when its input was lost
        if not isinstance(cause, errors.RayError):
            raise
        if isinstance(cause, errors.WorkerCrashedError):
            raise InputError(f"a Ray worker died {_RETRIES + 1} times on the same piece of work") from None
        if isinstance(cause, errors.OutOfMemoryError):
            reason = "Ray killed it because its machine ran out of memory"
        elif isinstance(cause, errors.NodeDiedError | errors.LocalRayletDiedError | errors.ObjectLostError):
            reason = "its node was lost"
        else:
            raise InputError(f"Ray could not finish a piece of work: {type(cause).__name__}: {brief(cause)}") from None
        raise InputError(f"a Ray worker died, and Ray has stopped retrying its piece of work: {reason}") from None


class _Flight:
    """The pieces of work that Ray has in hand, oldest first."""

    def __init__(self, ray: Any, work: Callable[[Any], Any], meter: Meter) -> None:
        try:
            self._work = ray.put(work)
        except TypeError as error:
            raise InputError(f"an agent cannot be sent to Ray's workers: {str(error).splitlines()[0]}") from None
        self._ray, self._meter, self._release = ray, meter, version("hiddenroles")
        self._attempt = ray.remote(max_retries=_RETRIES)(_attempt)
        self._actor: Any = ray.remote(num_cpus=0, max_restarts=-1)(_Shares).remote() if is_watched() else None
        self._news = self._actor and self._actor.take.remote()
        self._counted: dict[int, float] = {}  # by piece: how much of its size is on the meter
        self._sizes: dict[int, float] = {}
        self.running: deque[tuple[int, Any]] = deque()

    def add(self, piece: int, item: object, size: float) -> None:
        self._sizes[piece], self._counted[piece] = size, 0.0
        self.running.append((piece, self._attempt.remote(self._work, item, self._release, self._actor, piece)))

    def _count(self, piece: int, share: float) -> None:
        if piece in self._sizes and (more := share * self._sizes[piece] - self._counted[piece]) > 0:
            self._counted[piece] += more
            self._meter.take(more).take(0)

    def _read_news(self) -> None:
        ray = self._ray
        if self._news and ray.wait([self._news], timeout=0)[0]:
            with suppress(ray.exceptions.RayError):  # the work goes on without its reports
                for piece, share in ray.get(self._news, timeout=POLL_SECONDS).items():
                    self._count(piece, share)
            self._news = self._actor.take.remote()

    def oldest(self) -> Any:
        ray, (piece, answer) = self._ray, self.running[0]
        while True:
            with suppress(ray.exceptions.GetTimeoutError):
                result, mistake = ray.get(answer, timeout=POLL_SECONDS)
                break
            self._read_news()
        self.running.popleft()
        if mistake:
            raise mistake
        self._count(piece, 1)
        del self._sizes[piece], self._counted[piece]
        return result

    def close(self) -> None:
        ray, answers = self._ray, [answer for _, answer in self.running]
        with suppress(ray.exceptions.RayError):  # a scheduler's SIGTERM reaches Ray's processes too
            for answer in answers:
                ray.cancel(answer)
            if answers:
                ray.wait(answers, num_returns=len(answers), timeout=_CANCEL_SECONDS)


def _on_ray(
    ray: Any, work: Callable[[Item], Result], items: Iterable[Item], size: Callable[[Item], float], meter: Meter
) -> Iterator[Result]:
    with _explaining_losses(ray.exceptions), closing(_Flight(ray, work, meter)) as flight:
        for piece, item in enumerate(items):
            flight.add(piece, item, size(item))
            if len(flight.running) >= _AHEAD_PER_CPU * max(2, ray.cluster_resources().get("CPU", 1)):
                yield flight.oldest()
        while flight.running:
            yield flight.oldest()


def fan_out(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    ray: RaySpec = False,
    total: float = 0,
    size: Callable[[Item], float] = lambda item: 1,
) -> Generator[Result, None, None]:
    """`map(work, items)`. On Ray, `work` is copied to each worker, and must be safe to run twice on an item.

    It keeps a meter, on which the items' sizes add up to `total`.
    """
    with Meter(total) as meter:
        if not check_ray(ray):
            for item in items:
                meter.take(size(item))
                yield work(item)
            return
        with ray_running(ray) as module:
            yield from _on_ray(module, work, items, size, meter)
