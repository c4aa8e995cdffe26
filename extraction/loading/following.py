"""An address to a page, rendered if it must be, and from one page of a list to the next."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from extraction.fetch import BusyError, Fetcher, browser_problem
from extraction.loading.reading import read_page
from extraction.pages import Page
from extraction.pages.limits import MAX_TOKENS
from extraction.pages.paging import identity_of
from extraction.pages.repeats import Content
from extraction.types import MAX_PAGES, EmptyShellError, InputError, Render, Snapshot, SourceError

Ending = Literal["last", "cap", "loop", ""]

_PASTE = "open it in a browser and paste its content."


def read_url(
    fetcher: Fetcher,
    url: str,
    *,
    render: Render = "auto",
    previous: Snapshot | None = None,
    is_next: bool = False,
) -> tuple[Snapshot, Page]:
    """Fetch and read a page, and render it where it is a shell. `is_next` lets it hold one record or none.

    The snapshot is `previous` itself if the site says that nothing has changed.
    """

    def rendered() -> tuple[Snapshot, Page]:
        snapshot = fetcher.render(url, previous)
        return snapshot, read_page(snapshot, is_next=is_next)

    if render == "always":
        return rendered()
    # A shell stays the same while its list changes.
    snapshot = fetcher.fetch(url, None if previous and previous.is_rendered else previous)
    try:
        page = read_page(snapshot, is_next=is_next)
    except EmptyShellError as error:
        if problem := _why_not_render(render):
            raise EmptyShellError(f"{error} {problem} Or {_PASTE}") from None
        return rendered()
    if not page.may_be_shell:
        return snapshot, page
    if not (problem := _why_not_render(render)):
        try:
            return rendered()
        except SourceError as error:
            # The site's pace is no failure, and the bare frame must not replace a list that was rendered.
            if isinstance(error, BusyError) or (previous and previous.is_rendered):
                raise
            problem = f"Rendering it failed. {error}"
    note = f"Scripts seem to build this page, and it was read without them. {problem} Or {_PASTE}"
    return snapshot, replace(page, note=note)


def _why_not_render(render: Render) -> str:
    return "Turn rendering on." if render == "never" else browser_problem()


class Trail:
    """The pages of one source as they come, with the cap and the loop check.

    To resume, make a new one and add the stored pages again.
    """

    def __init__(self, max_pages: int) -> None:
        if not 1 <= max_pages <= MAX_PAGES:
            raise InputError(f"A source may have 1 to {MAX_PAGES} pages, not {max_pages}.")
        self.next_url = ""
        """The address to fetch now, or "" when finished."""
        self.ending: Ending = ""
        self.note = ""
        """For the user, where the trail ended before the list did."""
        self._max_pages = max_pages
        self._addresses: set[str] = set()
        self._contents: list[Content] = []
        self._tokens = 0

    def add(self, url: str, page: Page) -> bool:
        """Take the page that `url` gave. False if it is no part of the source: a repeat, or too much."""
        count, content = len(self._contents), Content(page)
        addresses = _identities(url, *(sheet.url for sheet in page.sheets))
        if addresses & self._addresses:
            self._end("loop", f"The next page after page {count} leads back to one already read.")
            return False
        if any(content.repeats(earlier) for earlier in self._contents):
            if page.next_url:
                self._end("loop", f"The next page after page {count} has no new records.")
            else:
                self._end("last")
            return False
        if self._tokens + len(page.tokens) > MAX_TOKENS:
            self._end("cap", f"Stopped after page {count}: a source may have {MAX_TOKENS:,} words.")
            return False
        self._addresses |= addresses
        self._contents.append(content)
        self._tokens += len(page.tokens)
        if not page.next_url:
            self._end("last")
        elif _identities(page.next_url) & self._addresses:
            self._end("loop", f"The next page after page {count + 1} leads back to one already read.")
        elif count + 1 == self._max_pages:
            self._end("cap", f"Stopped at the limit of {count + 1} pages; the list goes on." if count else "")
        else:
            self.next_url = page.next_url
        return True

    def _end(self, ending: Ending, note: str = "") -> None:
        self.next_url, self.ending, self.note = "", ending, note


def _identities(*urls: str) -> set[str]:
    found = set()
    for url in filter(None, urls):
        with suppress(ValueError):
            found.add(identity_of(url))
    return found
