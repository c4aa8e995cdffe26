"""What the fetcher calls itself, where it may go, and its limits."""

import socket
import ssl
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from extraction.fetch.addresses import Network

ROBOT_NAME = "WebExtract"
USER_AGENT = f"{ROBOT_NAME}/0.1 (reads list pages at a user's request)"

MAX_PAGE_BYTES = 10_000_000


def _system_resolver(host: str) -> list[str]:
    return [str(answer[4][0]) for answer in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


@dataclass(frozen=True)
class FetchPolicy:
    """The rules for fetching one URL."""

    allowed_networks: tuple[Network, ...] = ()
    """Non-public ranges that may be reached."""
    max_bytes: int = MAX_PAGE_BYTES
    """The largest page, after decompression."""
    deadline: float = 30.0
    """Seconds for everything: name look-ups, robots.txt, redirects and the page."""
    max_redirects: int = 10
    resolver: Callable[[str], Sequence[str]] = _system_resolver
    """Gives a host name's IP addresses, or raises OSError."""
    tls: ssl.SSLContext | None = None
    """By default, certificates are checked against the system's authorities."""
