"""Turns at a host: the rate limiter that a caller hands to the fetcher."""

import threading
import time
from contextlib import suppress
from typing import Protocol
from urllib.parse import urlsplit

from extraction.errors import InputError


class Pacer(Protocol):
    """Keeps each host's next turn. It is called from several threads at once."""

    def reserve(self, host: str, interval: float, at_most: float) -> float:
        """Seconds until the host's next turn.

        If that is `at_most` or less, the turn is taken, and the following one lies `interval` later.
        """

    def hold(self, host: str, seconds: float) -> None:
        """Give no turn at this host for the next `seconds`."""


class LocalPacer:
    """A Pacer for the threads of one process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._next_turns: dict[str, float] = {}

    def reserve(self, host: str, interval: float, at_most: float) -> float:
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._next_turns.get(host, now))
            if turn - now <= at_most:
                self._next_turns[host] = turn + interval
            return turn - now

    def hold(self, host: str, seconds: float) -> None:
        with self._lock:
            end = time.monotonic() + seconds
            self._next_turns[host] = max(end, self._next_turns.get(host, end))


def host_of(url: str) -> str:
    """The name that a URL is paced under. All of a host's ports share it, as they share the machine."""
    return (urlsplit(url).hostname or "").rstrip(".")


def parse_interval(seconds: str | float) -> float:
    """The least time between two requests to a host, as a setting gives it."""
    with suppress(ValueError):
        if 0 <= float(seconds) <= 3600:
            return float(seconds)
    raise InputError(f"The pause between requests is a number of seconds from 0 to 3600, not “{seconds}”.")
