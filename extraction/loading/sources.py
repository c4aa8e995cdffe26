"""Many sources of any kind to pages, fetched side by side and each with its next pages."""

import os
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Semaphore
from typing import TypedDict, get_args

from extraction.errors import EmptyShellError, InputError, SourceError
from extraction.fetch import Fetcher, FetchPolicy, parse_interval, parse_networks, snapshot_from_file
from extraction.fetch.background import in_background
from extraction.fetch.content import ZIP
from extraction.fetch.sets import Archive, files_in_folder
from extraction.limits import MAX_SOURCES, check_words
from extraction.loading.following import Trail, read_url
from extraction.loading.item_pages import ItemLoader
from extraction.loading.joining import join_pages
from extraction.loading.reading import SAVED_SHELL, with_lists
from extraction.pages import Page
from extraction.pages.parse import page_of_set, parse
from extraction.types import FailedSource, Progress, Render, Snapshot

Source = str | Path | Snapshot

_LONGEST_ITEM = 15_000
"""In words. A shorter page may be an item page, of which only the fields count against the limit."""
_AT_ONCE = 8
_SCHEME = re.compile(r"\s*[a-z][a-z0-9+.-]+://", re.IGNORECASE)


class Fetching(TypedDict, total=False):
    """The options of `Loader` that callers pass on."""

    max_pages: int
    render: Render
    allowed_networks: str
    host_interval: float


class Loader:
    """Reads the sources into `pages`: one result for each, in order.

    A string is a URL if it has a scheme, and otherwise a local path. A server must therefore give its users'
    strings to `read_url`, never to this. Only a URL's next pages are followed; where they end early,
    `Page.note` says why.
    """

    def __init__(
        self,
        sources: Sequence[Source],
        *,
        max_pages: int = 1,
        render: Render = "auto",
        allowed_networks: str = "",
        host_interval: float = 1.0,
        progress: Progress | None = None,
    ) -> None:
        if isinstance(sources, str | Path) or not 1 <= len(sources) <= MAX_SOURCES:
            raise InputError(
                f"Give a list of 1 to {MAX_SOURCES} sources. "
                "A folder, a ZIP file or a file of addresses is one source."
            )
        if render not in get_args(Render):
            raise InputError(f"Rendering is one of {', '.join(get_args(Render))}, not “{render}”.")
        interval = parse_interval(host_interval)
        policy = FetchPolicy(
            allowed_networks=parse_networks(allowed_networks), host_interval=interval, backoff=interval
        )
        self._fetcher, self._max_pages, self._render = Fetcher(policy), max_pages, render
        self._progress, self._slots = progress or (lambda stage, text: None), Semaphore(_AT_ONCE)
        self.items = ItemLoader(self._fetcher, render, progress)
        self._progress("fetch", f"Reading {len(sources)} source{'s' * (len(sources) > 1)}")
        urls = {n: own for n, own in enumerate(sources) if isinstance(own, str) and _SCHEME.match(own)}
        fetching = self._fetch(urls, render)
        local = self._read_local({n: source for n, source in enumerate(sources) if n not in urls})
        self.pages = [local[n] if n in local else fetching[n].result() for n in range(len(sources))]

    def render(self, numbers: Sequence[int]) -> dict[int, str]:
        """Reads these sources again, with their scripts. Says why for each that stays as it was."""
        if self._render == "never":
            return dict.fromkeys(numbers, "Rendering is off. Turn it on.")
        urls = {number: self.pages[number].name for number in numbers}
        for url in urls.values():
            self._progress("fetch", f"Running the scripts of {url}")
        causes = {}
        for number, future in self._fetch(urls, "always").items():
            if isinstance(page := future.result(), FailedSource):
                causes[number] = page.error
            else:
                self.pages[number] = page
        return causes

    def _fetch(self, urls: Mapping[int, str], render: Render) -> dict[int, Future[Page | FailedSource]]:
        def load(url: str, trail: Trail) -> Page | FailedSource:
            with self._slots:
                try:
                    return _follow(self._fetcher, url, trail, render)
                except SourceError as error:
                    return FailedSource(url, str(error))

        return {n: in_background(partial(load, url, Trail(self._max_pages))) for n, url in urls.items()}

    def _read_local(self, sources: Mapping[int, Source]) -> dict[int, Page | FailedSource]:
        """All are parsed before their lists are sought, so that too many words are refused early."""
        parsed, words = {}, 0
        for number, source in sources.items():
            page, _ = parsed[number] = self._parse_local(number, source)
            if isinstance(page, Page) and len(page.tokens) > _LONGEST_ITEM:
                check_words(words := words + len(page.tokens))
        return {
            n: _listed(page, own) if isinstance(page, Page) and own else page
            for n, (page, own) in parsed.items()
        }

    def _parse_local(self, number: int, source: Source) -> tuple[Page | FailedSource, Snapshot | None]:
        name = source.name if isinstance(source, Snapshot) else str(source)
        try:
            if not isinstance(source, Snapshot):
                if name and os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises for a long name)
                    self.items.folders[number] = Path(name)
                    return page_of_set(name, files_in_folder(Path(name))), None
                self.items.folders[number], source = Path(name).parent, snapshot_from_file(name)
            if source.content_type == ZIP:
                self.items.archives[number] = Archive(source.body)
            return parse(source), source
        except SourceError as error:
            return FailedSource(name, str(error)), None


def _listed(page: Page, snapshot: Snapshot) -> Page | FailedSource:
    try:
        return with_lists(page, snapshot)
    except EmptyShellError:
        return FailedSource(page.name, SAVED_SHELL)
    except SourceError as error:
        return FailedSource(page.name, str(error))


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
