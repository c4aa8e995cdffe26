"""Pages of one template that are one record each, condensed to their fields as one page."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import ceil

from extraction.arranging.copying import Copier, Field
from extraction.arranging.item_page import ItemPage
from extraction.arranging.locating import locate
from extraction.arrays import spread_evenly
from extraction.errors import SourceError
from extraction.pages import Page
from extraction.pages.layout import Layout, Locator
from extraction.pages.limits import MAX_TOKENS
from extraction.pages.links import is_web_address
from extraction.pages.model import OBJECT, CandidateList
from extraction.types import FailedSource

Pages = Mapping[str, Page | FailedSource]
"""By address or file name. Each may be loaded only when it is asked for, since thousands would not fit."""

UNLIKE = "It lacks the fields that the other pages have."
_SAMPLE = 16
_LEAST_FOUND = 0.4
"""Of the fields. A page with fewer is of another kind, such as an index or an error page."""


def item_pages(pages: Pages, names: Iterable[str]) -> Iterator[ItemPage]:
    return (ItemPage(name, page) for name in names if isinstance(page := pages[name], Page))


def sample_of(pages: Pages, known: Iterable[ItemPage] = ()) -> list[ItemPage]:
    """The known pages and some of the others, whatever order they were given in."""
    sample = {page.name: page for page in known}
    for page in item_pages(pages, (n for n in spread_evenly(sorted(pages)) if n not in sample)):
        if len(sample) >= _SAMPLE:
            break
        sample[page.name] = page
    return list(sample.values())


def fields_of(page: ItemPage, locators: Sequence[Locator]) -> list[Field]:
    """In the locators' order, so that every record has the same."""
    fields = []
    for number, own in enumerate(locators):
        if (blocks := page.blocks(in_data=own.is_in_data)) and (at := locate(blocks, own)):
            facts = own.is_in_data, at.is_doubtful, own.column, not (own.captions or own.landmarks)
            fields.append(Field(blocks.page, at.block, str(number), own.name, *facts))
    blocks_found = [field.block for field in fields]
    return [f._replace(is_doubtful=True) if blocks_found.count(f.block) > 1 else f for f in fields]


def is_item(fields: Sequence[Field], locators: Sequence[Locator]) -> bool:
    has_words = any(field.block.first < field.block.last for field in fields)
    return has_words and len(fields) >= ceil(_LEAST_FOUND * sum(not own.column for own in locators))


def condense(name: str, pages: Pages, layout: Layout) -> Page | None:
    """A record and a sheet for each page that has the fields. None if no page has."""
    copier, records, failures, first = Copier(), [], [], None
    for own, page in pages.items():
        fields = fields_of(ItemPage(own, page), layout.locators) if isinstance(page, Page) else []
        if isinstance(page, FailedSource) or not is_item(fields, layout.locators):
            failures.append(FailedSource(own, page.error if isinstance(page, FailedSource) else UNLIKE))
            continue
        if 2 * len(fields) <= sum(not own.column for own in layout.locators):
            fields = [field._replace(is_doubtful=True) for field in fields]
        first = first or page
        records.append(copier.add(own, fields, own * is_web_address(own)))
        if copier.size > MAX_TOKENS:
            raise SourceError(f"The pages' fields have over {MAX_TOKENS:,} words, which is the limit.")
    return first and replace(
        copier.finish(name),
        lists=(CandidateList(OBJECT, tuple(records)),),
        sheets=tuple(copier.sheets),
        language=first.language,
        fetched_at=first.fetched_at,
        layout=layout,
        failed_pages=tuple(failures),
    )
