"""How a page's requests fared, and whether those that failed cost it a part of its list."""

import hashlib
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from bs4 import BeautifulSoup

from extraction.errors import SourceError
from extraction.fetch.errors import BlockedError, PauseError, TransientError
from extraction.fetch.pacing import host_of
from extraction.fetch.shortfall import Shortfall, shortfall_of
from extraction.fetch.substance import Substance, substance_of
from extraction.types import Snapshot

# A list loses a few records in the ordinary way, whatever else fails on that day.
_USUAL_LOSS = 0.1
STALLED_SECONDS = 10.0
"""A request for data that is this old when the page is read has failed."""


class Call(NamedTuple):
    """A request, as far as it tells one from another."""

    method: str
    url: str
    body: bytes

    @property
    def endpoint(self) -> str:
        """The same for all batches of a list."""
        return re.sub(r"\d+", "0", f"{self.method} {self.url.partition('?')[0]}")


class _Failure(NamedTuple):
    error: SourceError
    is_own: bool
    """Whether the page's own host was asked."""
    is_data: bool
    is_later: bool
    """Whether it followed a scroll or a press."""


class Outcomes:
    """One render's accounts, kept from several threads."""

    def __init__(self) -> None:
        self.is_advancing = False
        self.was_pressed_in_vain = False
        self._lock = threading.Lock()
        self._failures: dict[Call, _Failure] = {}
        self._pending: dict[Call, tuple[float, _Failure]] = {}
        self._endpoints: set[str] = set()
        self._data_hosts: set[str] = set()
        self._harmless: set[str] = set()

    @contextmanager
    def awaiting_data(self, call: Call, *, is_own: bool) -> Iterator[None]:
        error = SourceError("The site did not answer in time. Try again later.")
        with self._lock:
            self._pending[call] = time.monotonic(), _Failure(error, is_own, True, self.is_advancing)
        try:
            yield
        finally:
            with self._lock:
                self._pending.pop(call, None)

    def succeeded(self, call: Call, *, is_data: bool) -> None:
        with self._lock:
            self._failures.pop(call, None)
            if is_data:
                self._endpoints.add(call.endpoint)
                self._data_hosts.add(host_of(call.url))

    def failed(self, call: Call, error: SourceError, *, is_own: bool, is_data: bool) -> None:
        with self._lock:
            self._failures.setdefault(call, _Failure(error, is_own, is_data, self.is_advancing))

    def excuse_failures(self) -> None:
        """More records have come, so the list does not depend on what has failed so far."""
        with self._lock:
            self._harmless |= {call.endpoint for call in self._failures}

    def judge(self, served: bytes, rendered: bytes, previous: Snapshot | None) -> Shortfall:
        """Raises SourceError where a failure has left the page empty, or with less than `previous`."""
        # Requests that outlast the browser still report.
        with self._lock:
            return self._judge(served, rendered, previous)

    def _judge(self, served: bytes, rendered: bytes, previous: Snapshot | None) -> Shortfall:
        for call, (start, failure) in self._pending.items():
            if time.monotonic() - start > STALLED_SECONDS:
                self._failures.setdefault(call, failure)
        # The likeliest cause first: a batch, then the page's own host, then the latest.
        calls = list(reversed(self._failures))
        calls.sort(key=lambda call: (not self._is_batch(call), not self._failures[call].is_own))
        if not calls:
            return Shortfall()
        for call in filter(self._is_batch, calls):
            if isinstance(error := self._failures[call].error, PauseError):
                raise error
        # What failed beside the last good copy too, as a check for a login does, explains no loss.
        usual = shortfall_of(previous).requests
        if new := [call for call in calls if self._digest(call) not in usual]:
            now = _substance(rendered)
            suspect = next(filter(self._may_be_list, new), None)
            if suspect and self._stayed_empty(_substance(served), now):
                raise self._error(suspect, "its list")
            tolerance = 0 if self._is_batch(new[0]) else _USUAL_LOSS
            before = _substance(previous.body).texts if previous and previous.is_rendered else 0
            if now.texts < before * (1 - tolerance):
                raise self._error(new[0], "all of its list")
        digests = frozenset(map(self._digest, calls))
        if not (cut := next(filter(self._may_cut_short, calls), None)):
            return Shortfall(digests)
        failure = self._failures[cut]
        note = f"A request of its scripts failed, so the list may be cut short. {failure.error}"
        return Shortfall(digests, note, goes_on=self._is_batch(cut) or failure.is_later)

    def _is_batch(self, call: Call) -> bool:
        """Whether others like it brought data. One that is still open may be a long poll."""
        return call.endpoint in self._endpoints and call not in self._pending

    def _may_be_list(self, call: Call) -> bool:
        """Once data has come, another host that is out of reach is likelier a counter of visitors."""
        failure = self._failures[call]
        has_answered = isinstance(failure.error, BlockedError | TransientError)
        return failure.is_own or has_answered or not self._data_hosts or host_of(call.url) in self._data_hosts

    def _may_cut_short(self, call: Call) -> bool:
        failure = self._failures[call]
        is_odd = failure.is_later or isinstance(failure.error, TransientError)
        is_suspect = failure.is_data and is_odd and call.endpoint not in self._harmless
        # After a press that brought nothing, another host may as well have held the records.
        is_awaited = self.was_pressed_in_vain and failure.is_later
        return self._is_batch(call) or (is_suspect and (failure.is_own or is_awaited))

    def _stayed_empty(self, before: Substance, after: Substance) -> bool:
        """Whether a page has too little text for a list, and its scripts added a notice at most."""
        is_short_list = bool(self._data_hosts) and after.has_records
        return after.is_slight and after.texts < before.texts + 3 and not is_short_list

    def _digest(self, call: Call) -> str:
        # Only a batch is told by its query, which elsewhere is often the time or a random number.
        name = repr(call) if self._is_batch(call) else call.endpoint
        return hashlib.sha256(name.encode()).hexdigest()[:12]

    def _error(self, call: Call, what: str) -> SourceError:
        cause = self._failures[call].error
        if isinstance(cause, PauseError):
            return cause
        return SourceError(f"The page's scripts could not load {what}. {cause}")


def _substance(html: bytes) -> Substance:
    return substance_of(BeautifulSoup(html, "lxml"))
