"""An address to a page, rendered if it must be, and from one page of a list to the next."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from extraction.errors import EmptyShellError, InputError, SourceError
from extraction.fetch import BusyError, Fetcher, browser_problem
from extraction.fetch.buttons import Button
from extraction.limits import MAX_PAGES
from extraction.loading.reading import read_page
from extraction.pages import Page
from extraction.pages.buttons import buttons_of
from extraction.pages.limits import MAX_TOKENS
from extraction.pages.paging import identity_of, step_between
from extraction.pages.parse import parse
from extraction.pages.repeats import Content
from extraction.pages.tree import build_tree
from extraction.types import Render, Snapshot

Ending = Literal["last", "cap", "loop", ""]

_PASTE = "Or open the page in your own browser and paste its content."


def read_url(
    fetcher: Fetcher,
    url: str,
    *,
    render: Render = "auto",
    previous: Snapshot | None = None,
    is_next: bool = False,
    max_pages: int = 1,
) -> tuple[Snapshot, Page]:
    """Fetch and read a page, and render it where scripts build or lengthen its list.

    Presses and scrolls count against `max_pages`. `is_next` lets it hold one record or none. The snapshot is
    `previous` itself if the site says that nothing has changed. A page that should have been rendered, and
    was not, says why in its note.
    """

    def rendered() -> tuple[Snapshot, Page]:
        snapshot = fetcher.render(url, previous, max_pages=max_pages, find_buttons=_buttons)
        return snapshot, read_page(snapshot, is_next=is_next)

    if render == "always":
        if problem := _why_not_render(render, "the page's scripts could not be run"):
            raise SourceError(problem)
        return rendered()
    # A shell stays the same while its list changes.
    snapshot = fetcher.fetch(url, None if previous and previous.is_rendered else previous)
    try:
        page = read_page(snapshot, is_next=is_next)
    except EmptyShellError:
        if problem := _why_not_render(render, "the page is an empty shell that scripts fill"):
            raise EmptyShellError(problem) from None
        return rendered()
    if page.may_be_shell:
        loss = "scripts seem to build this page, so it was read without them"
    elif page.goes_on:
        loss = "the list seems to go on behind a button or further down"
    else:
        return snapshot, page
    if not (problem := _why_not_render(render, loss)):
        try:
            copy, shown = rendered()
        except SourceError as error:
            # The site's pace is no failure, and the bare frame must not replace a list that was rendered.
            if isinstance(error, BusyError) or (previous and previous.is_rendered):
                raise
            problem = f"Rendering failed, and {loss}. {error}"
        else:
            # A button may only uncover rows that were served, and the cap must not cost those.
            has_less = shown.goes_on and not page.may_be_shell and _is_part_of(shown, page)
            return (snapshot, page) if has_less else (copy, shown)
    # Whoever asks for one page has lost nothing that `goes_on` does not tell.
    return snapshot, replace(page, note=problem) if page.may_be_shell or max_pages > 1 else page


def _is_part_of(shown: Page, served: Page) -> bool:
    part, whole = Content(shown), Content(served)
    return part.repeats(whole) and not whole.repeats(part)


def _why_not_render(render: Render, loss: str) -> str:
    if render == "never":
        return f"Rendering is off, and {loss}. Turn rendering on. {_PASTE}"
    remedy = browser_problem()
    return remedy and f"The browser for rendering is missing, and {loss}. {remedy} {_PASTE}"


def _buttons(html: str, url: str, presses: int) -> list[Button]:
    """None where a link gives the next page's address, which the Trail then follows."""
    content_type = "text/html; charset=utf-8"
    buttons = buttons_of(build_tree(html, content_type), presses)
    if buttons and parse(Snapshot(url, html.encode(), content_type, url, is_rendered=True)).next_url:
        return []
    return buttons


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
        self.page_count = 0
        """As the cap counts them, with each press of a button."""
        self._max_pages = max_pages
        self._last_url = ""
        self._addresses: set[str] = set()
        self._contents: list[Content] = []
        self._tokens = 0

    @property
    def pages_left(self) -> int:
        return max(self._max_pages - self.page_count, 0)

    def add(self, url: str, page: Page) -> bool:
        """Take the page that `url` gave. False if it is no part of the source: a repeat, or too much."""
        count, content = self.page_count, Content(page)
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
        self.page_count = count = count + page.page_count
        next_url, self._last_url = _onward(self._last_url, url, page), url
        at_cap = f"Stopped at the limit of {count} pages; the list goes on." if count > 1 else ""
        if page.goes_on and not self.pages_left:
            self._end("cap", at_cap)
        elif not next_url:
            # Where it goes on short of the cap, the page's own note says what stopped it.
            self._end("" if page.goes_on else "last")
        elif _identities(next_url) & self._addresses:
            self._end("loop", f"The next page after page {count} leads back to one already read.")
        elif not self.pages_left:
            self._end("cap", at_cap)
        else:
            self.next_url = next_url
        return True

    def _end(self, ending: Ending, note: str = "") -> None:
        self.next_url, self.ending, self.note = "", ending, note


def _onward(before: str, url: str, page: Page) -> str:
    """The next page's address. One page alone may not tell which way its numbers run, but two do."""
    if not (before and page.next_url):
        return page.next_url
    rise = _rise(before, url)
    if rise not in (1, -1) or _rise(url, page.next_url) != -rise:
        return page.next_url
    addresses = (link.addresses[0].partition("#")[0] for link in page.links if not link.is_image)
    return next((address for address in addresses if _rise(url, address) == rise), "")


def _rise(url: str, target: str) -> int:
    try:
        return step_between(url, target).rise or 0
    except ValueError:
        return 0


def _identities(*urls: str) -> set[str]:
    found = set()
    for url in filter(None, urls):
        with suppress(ValueError):
            found.add(identity_of(url))
    return found
