"""When a request may go out: waiting for a host's turn, and trying again after a pause."""

import math
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar

from urllib3 import HTTPHeaderDict

from extraction.fetch.deadline import Deadline
from extraction.fetch.errors import BlockedError, BusyError, TransientError
from extraction.fetch.pacing import host_of
from extraction.fetch.policy import FetchPolicy

T = TypeVar("T")

LONGEST_PAUSE = 7 * 86_400.0
"""A site's slip of the pen must not shut it out for years."""


class Manners:
    """Paces and retries one batch's requests."""

    def __init__(self, policy: FetchPolicy) -> None:
        self._policy = policy
        self._queues: dict[str, threading.Lock] = {}

    def take_turn(self, url: str, interval: float, deadline: Deadline) -> None:
        """Wait for the host's turn, and put the following one `interval` later."""
        host, patience = host_of(url), self._policy.max_wait
        # A batch's threads queue here, so that none runs out of patience behind its own fellows.
        with deadline.paused(), self._queues.setdefault(host, threading.Lock()):
            # A turn booked ahead would miss a Retry-After that another worker gets in the meantime.
            while (wait := self._policy.pacer.reserve(host, interval, 0.0)) > 0:
                if wait > patience:
                    raise BusyError(f"Requests to {host} are spaced out. Try again in {_spell(wait)}.", wait)
                time.sleep(wait)
                patience -= wait

    def retrying(self, url: str, attempt: Callable[[], T]) -> T:
        """Call `attempt` until it works or the retries are spent. It must take a turn when repeated."""
        policy, failures = self._policy, 0
        while True:
            try:
                return attempt()
            except TransientError as error:
                pause = max(error.retry_after, policy.backoff * 2**failures)
                failures += 1
                is_last = failures > policy.retries
                if error.retry_after or error.status == 429 or not is_last:
                    policy.pacer.hold(host_of(url), pause)
                if error.retry_after > policy.max_wait:
                    raise BusyError(
                        f"The site answered {error.status} and wants a pause. Try again in {_spell(pause)}.",
                        pause,
                    ) from None
                if is_last and error.status == 429:
                    raise BlockedError("it keeps answering 429 Too Many Requests") from None
                if is_last:
                    raise


def retry_after(headers: HTTPHeaderDict) -> float:
    """The seconds that an answer asks to be left alone for; 0 where it names none."""
    value = headers.get("Retry-After", "").strip()
    try:
        seconds = float(value)
    except ValueError:
        # By the site's own clock, since ours may be ahead of it.
        end, now = _date(value), _date(headers.get("Date", "")) or datetime.now(UTC)
        seconds = (end - now).total_seconds() if end else 0.0
    return bounded_pause(seconds)


def bounded_pause(seconds: float) -> float:
    """A site's number as a pause that can be kept."""
    return min(seconds, LONGEST_PAUSE) if seconds > 0 else 0.0


def _date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


def _spell(seconds: float) -> str:
    unit, size = ("hour", 3600) if seconds > 7200 else ("minute", 60) if seconds > 120 else ("second", 1)
    count = math.ceil(seconds / size)
    return f"{count} {unit}{'s' * (count != 1)}"
