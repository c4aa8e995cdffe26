"""What the fetcher calls itself, where it may go, and its limits."""

import socket
import ssl
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from extraction.fetch.addresses import Network
from extraction.fetch.pacing import LocalPacer, Pacer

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
    """Seconds for name look-ups, robots.txt, redirects, retries and the page. Pauses do not count."""
    max_redirects: int = 10
    resolver: Callable[[str], Sequence[str]] = _system_resolver
    """Gives a host name's IP addresses, or raises OSError."""
    tls: ssl.SSLContext | None = None
    """By default, certificates are checked against the system's authorities."""
    pacer: Pacer = field(default_factory=LocalPacer)
    """Keeps each host's turns. Fetchers that share one share the rate limit."""
    host_interval: float = 1.0
    """The least seconds between page requests to one host. A longer Crawl-delay takes its place."""
    max_wait: float = 60.0
    """The longest wait for one turn; a later one raises BusyError."""
    retries: int = 2
    """Further tries after a 429, a 5xx or a cut connection."""
    backoff: float = 1.0
    """Seconds before the first retry, doubled for each after it."""
    render_deadline: float = 45.0
    """Seconds for a page's scripts, once the browser has started. Each further page has as many."""
    max_requests: int = 500
    """The most requests that a page's scripts, styles and data may take."""
    max_total_bytes: int = 5 * MAX_PAGE_BYTES
    """The most that those may come to, after decompression. Each further page adds `max_bytes`."""
    loopback_port: int | None = None
    """If set, the only port of this machine that may be reached, even where loopback is allowed."""
