"""Many sources of any kind, loaded side by side."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from threading import Semaphore

from extraction.fetch.background import in_background
from extraction.fetch.local import snapshot_from_file
from extraction.fetch.policy import FetchPolicy
from extraction.fetch.web import Fetcher
from extraction.types import FailedSource, Snapshot, SourceError

_AT_ONCE = 8
_SCHEME = re.compile(r"\s*[a-z][a-z0-9+.-]+://", re.IGNORECASE)


def load_sources(
    sources: Sequence[str | Path | Snapshot], policy: FetchPolicy
) -> list[Snapshot | FailedSource]:
    """One result per source, in order. A string is a URL if it has a scheme, and otherwise a local path.

    A server must therefore give its users' strings to `fetch_url`, never to this.
    """
    fetcher = Fetcher(policy)
    slots = Semaphore(_AT_ONCE)

    def load(source: str | Path | Snapshot) -> Snapshot | FailedSource:
        try:
            if isinstance(source, Snapshot):
                return source
            if isinstance(source, str) and _SCHEME.match(source):
                return fetcher.fetch(source)
            return snapshot_from_file(source)
        except SourceError as error:
            return FailedSource(str(source), str(error))
        finally:
            slots.release()

    loading = []
    for source in sources:
        slots.acquire()
        loading.append(in_background(partial(load, source)))
    return [future.result() for future in loading]
