"""A snapshot to a page with its candidate lists."""

from dataclasses import replace

from extraction.errors import EmptyShellError, SourceError
from extraction.pages import Page
from extraction.pages.model import OBJECT
from extraction.pages.parse import parse
from extraction.records.candidates import candidate_lists, length_hint
from extraction.types import Snapshot

NO_LIST = "No list was found on the page."
EMPTY_SHELL = "The page is an empty shell: scripts build its content."
SAVED_SHELL = f"{EMPTY_SHELL} Give its address, or open it in a browser and paste its content."


def has_list(page: Page) -> bool:
    return any(len(own.records) > 1 or own.family in ("li", "tr", OBJECT) for own in page.lists)


def read_page(snapshot: Snapshot, *, is_next: bool = False) -> Page:
    """Raises SourceError where the page has no list, and EmptyShellError where its scripts would build one.

    A next page may hold one record or none, so with `is_next` only a shell is refused.
    """
    return with_lists(parse(snapshot), snapshot, is_next=is_next)


def with_lists(page: Page, snapshot: Snapshot, *, is_next: bool = False) -> Page:
    """The second half of `read_page`, for the page that the snapshot was parsed to."""
    page = replace(page, lists=candidate_lists(page))
    if has_list(page) or page.members or any(page.data):
        return page
    if page.may_be_shell and not (is_next and page.tokens):
        raise EmptyShellError(EMPTY_SHELL)
    # A title and one more line may be an item page, which only other pages can show.
    if is_next or (len(page.lines) > 1 and not snapshot.is_rendered):
        return page
    if snapshot.is_rendered:
        raise SourceError(
            "No list was found on the page, even after its scripts had run. "
            "If it needs a click or a login, open it in a browser and paste its content."
        )
    if not page.tokens:
        raise SourceError(
            "The page shows no text. If scripts build it, open it in a browser and paste its content."
        )
    raise SourceError(NO_LIST + length_hint(page))
