"""Loads the pages of a set, and those that records link to."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from extraction.errors import SourceError
from extraction.fetch import Fetcher, browser_problem, snapshot_from_file
from extraction.fetch.content import ZIP
from extraction.fetch.sets import Archive
from extraction.loading.following import read_url
from extraction.pages import Page, dump_page, load_page
from extraction.pages.links import is_web_address
from extraction.pages.parse import parse
from extraction.types import FailedSource, Progress, Render, Snapshot

NO_FOLDER = "Its link is relative, and the page that has it doesn't say where it is from."
_REPORTED_EVERY = 50


class LazyPages(Mapping[str, Page | FailedSource]):
    """Loads a page each time that it is asked for, since thousands would not fit in memory."""

    def __init__(self, names: Sequence[str], load: Callable[[str], Page]) -> None:
        self._names, self._load = dict.fromkeys(names), load

    def __getitem__(self, name: str) -> Page | FailedSource:
        try:
            return self._load(name)
        except SourceError as error:
            return FailedSource(name, str(error))

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def read_item(snapshot: Snapshot) -> Page:
    """Without lists, which most such pages never need."""
    if snapshot.content_type == ZIP:
        raise SourceError("A ZIP file inside a source is not opened.")
    return parse(snapshot)


def fetch_item(
    fetcher: Fetcher, url: str, render: Render, previous: Snapshot | None = None
) -> tuple[Snapshot, Page]:
    """Its scripts are run only if it is a shell without data: there may be thousands of such pages."""

    def rendered() -> tuple[Snapshot, Page]:
        snapshot, page = read_url(fetcher, url, render="always", previous=previous, is_next=True)
        return snapshot, replace(page, lists=())

    if render == "always" or (previous and previous.is_rendered):
        return rendered()
    page = read_item(snapshot := fetcher.fetch(url, previous))
    if (
        page.may_be_shell
        and not any(page.data)
        and render == "auto"
        and (not page.tokens or not browser_problem())
    ):
        return rendered()
    return snapshot, page


class PackedPages:
    """Reads each page once, and keeps it packed."""

    def __init__(self, read: Callable[[str], Page]) -> None:
        self._read = read
        self._kept: dict[str, bytes | str] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._kept

    def keep(self, name: str) -> bytes | str:
        """The packed page, or why there is none."""
        if name not in self._kept:
            try:
                self._kept[name] = dump_page(self._read(name))
            except SourceError as error:
                self._kept[name] = str(error)
        return self._kept[name]

    def load(self, name: str) -> Page:
        if isinstance(kept := self.keep(name), str):
            raise SourceError(kept)
        page = load_page(kept)
        assert page
        return page


class ItemLoader:
    """For the command line and Python. A server must never let a page name its files."""

    def __init__(self, fetcher: Fetcher, render: Render, progress: Progress | None) -> None:
        self._fetcher, self._render, self._progress = fetcher, render, progress
        self.archives: dict[int, Archive] = {}
        self.folders: dict[int, Path] = {}
        """By source, the folder outside which it may name no file."""
        self._pages: dict[int, PackedPages] = {}

    def open(self, source: int, names: Sequence[str]) -> LazyPages:
        pages = self._pages.setdefault(source, PackedPages(lambda name: self._read(source, name)))
        due = [name for name in names if name not in pages]
        for done, name in enumerate(due):
            if self._progress and not done % _REPORTED_EVERY:
                self._progress("fetch", f"Reading page {done + 1:,} of {len(due):,}")
            pages.keep(name)
        return LazyPages(names, pages.load)

    def _read(self, source: int, name: str) -> Page:
        if is_web_address(name):
            return fetch_item(self._fetcher, name, self._render)[1]
        if source in self.archives:
            return read_item(self.archives[source].snapshot(name))
        if source not in self.folders:
            raise SourceError(NO_FOLDER)
        if "\0" in name or not Path(name).resolve().is_relative_to(self.folders[source].resolve()):
            raise SourceError("It is outside the folder of the page that links to it, so it is not read.")
        return read_item(snapshot_from_file(name))
