"""The failures that a caller treats apart from other SourceErrors."""

from extraction.errors import SourceError


class BlockedError(SourceError):
    """The site refuses this program. Nothing is tried to get past that."""

    def __init__(self, sign: str) -> None:
        super().__init__(f"The site blocks this program: {sign}. If you may use the page, use a saved copy.")


class BusyError(SourceError):
    """The host's next turn is too far off to wait for. The caller may come back after `seconds`."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class EmptyPageError(SourceError):
    """The page has no bytes but white space."""


class ForbiddenByRobotsError(SourceError):
    """The site's robots.txt forbids the address."""


class TransientError(SourceError):
    """A failure that may be gone on another try."""

    def __init__(self, message: str, status: int = 0, retry_after: float = 0.0) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after


class PauseError(TransientError):
    """A host has asked a page's scripts for a pause, after which the page may be rendered again."""
