"""Opening a connection from the address and the key that a user typed."""

from contextlib import suppress
from ipaddress import ip_address
from typing import Any

import httpx
from websockets.sync.client import ClientConnection, connect

from games.client.errors import ClientError


def server_url(url: str) -> str:
    """The address without a trailing slash or the API's path."""
    url = url.strip().rstrip("/").removesuffix("/api/v1")
    with suppress(httpx.InvalidURL, UnicodeError):
        parts = httpx.URL(url)
        parts.host.encode("idna")  # The resolver would raise for an empty or overlong label.
        extras = parts.userinfo or parts.query or parts.fragment
        in_range = (parts.port or 0) < 2**16
        if parts.scheme in ("http", "https") and parts.host and in_range and not extras:
            return url
    raise ClientError("The URL must be a server's plain address, such as http://127.0.0.1:8000.")


def open_connection(url: str, key: str | None) -> httpx.Client:
    """A client for the API. It uses the environment's proxy, but never for this machine."""
    try:
        # A client that is given its transport reads no proxy from the environment.
        direct: Any = {"transport": httpx.HTTPTransport()} if _is_this_machine(url) else {}
        return httpx.Client(base_url=f"{url}/api/v1/", headers=_authorization(key), **direct)
    except (ImportError, OSError, ValueError) as error:
        raise ClientError(f"Check the proxy and certificate settings: {error}") from None


def open_socket(url: str, connect_seconds: float, silent_seconds: float) -> ClientConnection:
    """A WebSocket for playing. It uses certificates and proxies as `open_connection` does."""
    address = httpx.URL(f"{url}/api/v1/play/")
    is_secure = address.scheme == "https"
    return connect(
        str(address.copy_with(scheme="wss" if is_secure else "ws")),
        ssl=httpx.create_ssl_context() if is_secure else None,
        proxy=None if _is_this_machine(url) else True,
        open_timeout=connect_seconds,
        ping_interval=silent_seconds / 2,
        ping_timeout=silent_seconds,
        close_timeout=1,
        max_size=None,
        legacy=True,
    )


def _is_this_machine(url: str) -> bool:
    host = httpx.URL(url).host.rstrip(".")
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host == "localhost" or host.endswith(".localhost")


def _authorization(key: str | None) -> dict[str, str]:
    if key is None:
        return {}
    key = key.strip()
    if not (key and key.isascii() and key.isprintable()):
        raise ClientError("The key is empty, or has characters that no key has.")
    return {"Authorization": f"Bearer {key}"}
