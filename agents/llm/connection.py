"""The line to one server: its key and address, the headers that it may see, and any proxy."""

import os
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import openai

from hiddenroles.agents.llm.usage import ModelError

_PROXY_VARIABLES = "ALL_PROXY, HTTPS_PROXY, HTTP_PROXY and NO_PROXY"


def credentials(server: str) -> tuple[str, str | None]:
    key_name, url_name = f"{server.upper()}_API_KEY", f"{server.upper()}_BASE_URL"
    key, url = os.environ.get(key_name, "").strip(), os.environ.get(url_name)
    if not key:
        raise ModelError(f"a language model needs a key: set {key_name} (any word will do for a local server)")
    if not (key.isascii() and key.isprintable()):
        raise ModelError(f"{key_name} holds characters that no key has")
    if url is not None or server != "openai":
        try:
            parts = urlsplit(url or "")
            sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            sound = False
        if not sound:
            raise ModelError(f"{url_name} must be an address such as http://127.0.0.1:8080/v1")
    return key, url and url.strip()


def _meant_for_openai() -> Iterator[str]:
    """The headers that the library fills in from the OPENAI_ variables, whatever server it calls."""
    yield from ("OpenAI-Organization", "OpenAI-Project")
    for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n"):
        name, colon, _ = line.partition(":")
        yield from [name.strip()] * bool(colon)


def own_headers(server: str, key: str) -> dict[str, Any]:
    """For each request, so that only the server `openai` sees what is meant for it."""
    if server == "openai":
        return {}
    own = {"authorization": f"Bearer {key}", "content-type": "application/json", "accept": "application/json"}
    return {name: own.get(name.lower(), openai.Omit()) for name in _meant_for_openai()}


def http_client(on_response: Any) -> Any:
    """The library's errors may quote a proxy's address, with its password, so they are not shown."""
    try:
        return openai.DefaultHttpxClient(event_hooks={"response": [on_response]})
    except ImportError:
        fault = "a SOCKS proxy is set in the environment, and that needs the package socksio; run: pip install socksio"
    except OSError:
        fault = "the certificates cannot be loaded; check SSL_CERT_FILE and SSL_CERT_DIR"
    except Exception:  # its class depends on the release
        fault = (
            f"a proxy's address must start with http://, https://, socks5:// or socks5h://; check {_PROXY_VARIABLES}"
        )
    raise ModelError(fault)


def proxy_hint(url: str) -> str:
    parts = urlsplit(url)
    used = getproxies().keys() & {parts.scheme, "all"} and not proxy_bypass(parts.hostname or "")
    return f" Requests go through a proxy, so check {_PROXY_VARIABLES} too" if used else ""
