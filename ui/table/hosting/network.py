"""Where the server listens, and what others call it."""

import ipaddress
import logging
import re
import socket
from collections.abc import Callable
from typing import Any, NamedTuple

from hiddenroles.common.errors import InputError, quote

LOOPBACK = "127.0.0.1"
_HOST_HEADER = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?", re.ASCII)  # any port, for tunnels
_THREADS = 40  # each of 32 tables may keep one waiting for a language model
_CONNECTIONS = 500  # Windows cannot watch more than 512
_LARGEST_BODY = 2**20  # bytes that are read before the app is asked; it has a lower limit of its own


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _address_on_the_network() -> str:
    """Home networks come first, since an address in 172.16.0.0/12 is often a container's."""
    import psutil

    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        str(each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET and not each.address.startswith(("127.", "169.254."))
    ]
    return min(found, key=lambda address: (not address.startswith("192.168."), address[:4] == "172."), default=LOOPBACK)


class Site(NamedTuple):
    name: str = LOOPBACK  # as links spell it

    @classmethod
    def at(cls, host: str) -> "Site":
        """`host` is what the server listens on. One that means "everywhere" is of no use in a link."""
        address = _address(host)
        return cls(_address_on_the_network() if address and address.is_unspecified else host.lower())

    @property
    def is_local(self) -> bool:
        address = _address(self.name)
        return address.is_loopback if address else self.name == "localhost"

    def address(self, port: int) -> str:
        return f"http://{f'[{self.name}]' if ':' in self.name else self.name}:{port}/"

    def answers_to(self, header: str) -> bool:
        """Another site can point a name of its own at us, but cannot be served from one of our addresses."""
        if not (match := _HOST_HEADER.fullmatch(header.lower())):
            return False
        name = match[1] or match[2]
        return name in (LOOPBACK, "localhost", self.name) or (not self.is_local and _address(name) is not None)


def bind(host: str, port: int) -> socket.socket:
    """Port 0 takes any that is free."""
    if not _HOST_HEADER.fullmatch(f"[{host}]" if ":" in host else host) or (":" in host and not _address(host)):
        raise InputError(f"--host must be one of this machine's addresses or names, with no port, not {quote(host)}")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:  # a name that is too long is a TypeError
        cure = "choose another with --port" if host == LOOPBACK else "check --host, or choose another with --port"
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot listen on port {port} of {host}, so {cure}: {cause}") from None


def serve(app: Callable[..., Any], bound: socket.socket) -> Any:
    """A Waitress server for `app`. Its `run` returns on Ctrl-C."""
    from waitress.server import create_server

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # the terminal is kept for links and bots' errors
    return create_server(
        app,
        sockets=[bound],
        threads=_THREADS,
        connection_limit=_CONNECTIONS,
        channel_timeout=60,
        max_request_body_size=_LARGEST_BODY,
        asyncore_use_poll=True,
        ident="hiddenroles",
    )
