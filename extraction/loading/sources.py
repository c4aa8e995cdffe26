"""Many sources of any kind to pages, fetched side by side and each with its next pages."""

import re
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Semaphore
from typing import TypedDict, get_args

from extraction.fetch import Fetcher, FetchPolicy, parse_interval, parse_networks, snapshot_from_file
from extraction.fetch.background import in_background
from extraction.loading.following import Trail, read_url
from extraction.loading.joining import join_pages
from extraction.loading.reading import read_page
from extraction.pages import Page
from extraction.types import (
    MAX_SOURCES,
    EmptyShellError,
    FailedSource,
    InputError,
    Progress,
    Render,
    Snapshot,
    SourceError,
)

Source = str | Path | Snapshot

_AT_ONCE = 8
_SCHEME = re.compile(r"\s*[a-z][a-z0-9+.-]+://", re.IGNORECASE)


class Fetching(TypedDict, total=False):
    """The options of `load_pages` that callers pass on."""

    max_pages: int
    render: Render
    allowed_networks: str
    host_interval: float


def load_pages(
    sources: Sequence[Source],
    *,
    max_pages: int = 1,
    render: Render = "auto",
    allowed_networks: str = "",
    host_interval: float = 1.0,
    progress: Progress | None = None,
) -> list[Page | FailedSource]:
    """One result per source, in order. A string is a URL if it has a scheme, and otherwise a local path.

    A server must therefore give its users' strings to `read_url`, never to this. Only a URL's next pages
    are followed; where they end early, `Page.note` says why.
    """
    if isinstance(sources, str | Path) or not 1 <= len(sources) <= MAX_SOURCES:
        raise InputError(f"Give a list of 1 to {MAX_SOURCES} sources.")
    if render not in get_args(Render):
        raise InputError(f"Rendering is one of {', '.join(get_args(Render))}, not “{render}”.")
    interval = parse_interval(host_interval)
    policy = FetchPolicy(
        allowed_networks=parse_networks(allowed_networks), host_interval=interval, backoff=interval
    )
    fetcher, slots = Fetcher(policy), Semaphore(_AT_ONCE)
    if progress:
        progress("fetch", f"Reading {len(sources)} source{'s' * (len(sources) > 1)}")

    def load(url: str, trail: Trail) -> Page | FailedSource:
        with slots:
            try:
                return _follow(fetcher, url, trail, render)
            except SourceError as error:
                return FailedSource(url, str(error))

    fetching: dict[int, Future[Page | FailedSource]] = {
        number: in_background(partial(load, source, Trail(max_pages)))
        for number, source in enumerate(sources)
        if isinstance(source, str) and _SCHEME.match(source)
    }
    local = {number: _read_local(source) for number, source in enumerate(sources) if number not in fetching}
    return [local[number] if number in local else fetching[number].result() for number in range(len(sources))]


def _read_local(source: Source) -> Page | FailedSource:
    name = source.name if isinstance(source, Snapshot) else str(source)
    try:
        return read_page(source if isinstance(source, Snapshot) else snapshot_from_file(source))
    except EmptyShellError as error:
        return FailedSource(name, f"{error} Give its address, or open it in a browser and paste its content.")
    except SourceError as error:
        return FailedSource(name, str(error))


def _follow(fetcher: Fetcher, url: str, trail: Trail, render: Render) -> Page:
    """A later page that fails ends the source, and keeps the pages before it."""
    pages = [read_url(fetcher, url, render=render, max_pages=trail.pages_left)[1]]
    trail.add(url, pages[0])
    failure = ""
    while (address := trail.next_url) and not failure:
        try:
            _, page = read_url(fetcher, address, render=render, is_next=True, max_pages=trail.pages_left)
        except SourceError as error:
            failure = f"Page {len(pages) + 1} ({address}) could not be read, so the list stops there. {error}"
        else:
            if trail.add(address, page):
                pages.append(page)
    joined = join_pages(url, pages)
    return replace(
        joined,
        next_url=joined.next_url if failure or trail.ending == "cap" else "",
        note=f"{joined.note} {failure or trail.note}".strip(),
    )
