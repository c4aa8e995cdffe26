"""One time limit for a whole fetch."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from extraction.errors import SourceError


class Deadline:
    """A socket's own time-out starts anew with each read, so a dripping answer would outlast it."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._end = time.monotonic() + seconds

    def error(self) -> SourceError:
        return SourceError(
            f"The fetch timed out after {self._seconds:g} seconds. Try again later, or use a saved copy."
        )

    def remaining(self) -> float:
        """The seconds left. Raises SourceError when there are none."""
        seconds = self._end - time.monotonic()
        if seconds <= 0:
            raise self.error()
        return seconds

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock, for a wait that is no fault of the site's."""
        start = time.monotonic()
        try:
            yield
        finally:
            self._end += time.monotonic() - start

    @contextmanager
    def watching(self, connected: socket.socket) -> Iterator[None]:
        """Cut the connection when time is up, and report that in place of whatever the cut caused."""
        seconds = self.remaining()
        cut = threading.Event()
        # A duplicate stays usable after TLS has taken over the original.
        with connected.dup() as handle:

            def hang_up() -> None:
                cut.set()
                with suppress(OSError):
                    handle.shutdown(socket.SHUT_RDWR)

            timer = threading.Timer(seconds, hang_up)
            timer.daemon = True
            timer.start()
            try:
                yield
            except Exception:
                if not cut.is_set():
                    raise
            finally:
                timer.cancel()
                timer.join()
        # Also with no exception: to a body of unstated length, the cut looks like its end.
        if cut.is_set():
            raise self.error()
