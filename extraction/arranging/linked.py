"""Columns that a list lacks, read from the page that each record links to."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from extraction.arranging.copying import Copier, Field
from extraction.arranging.item_page import ItemPage
from extraction.arranging.items import UNLIKE, Pages, fields_of, item_pages, sample_of
from extraction.arranging.record_links import link_like, links_of
from extraction.arranging.shown import ShownList, describe, extended, shown_list
from extraction.arranging.stretches import Block
from extraction.arranging.teaching import teach
from extraction.errors import SourceError
from extraction.limits import MAX_ITEM_PAGES
from extraction.pages import Page
from extraction.pages.layout import Layout
from extraction.pages.limits import MAX_TOKENS
from extraction.pages.model import Parts
from extraction.records.choose import Chosen
from extraction.types import Examples, Extraction, FailedSource

Open = Callable[[Sequence[str]], Pages]
"""Gives the pages with these addresses or file names."""

_MAX_TRIED_EXAMPLES = 2
_MAX_TRIED_LINKS = 6
_COMMON = 0.8
"""A trait that fewer of the records' links have, such as a title's words, is one link's alone."""


class Lead(NamedTuple):
    """A link behind which the examples' missing values were found."""

    traits: tuple[str, ...]
    columns: list[int]
    addresses: list[str]
    """By record; "" for one without such a link."""


def find_lead(page: Page, shown: ShownList, open_pages: Open) -> Lead | str:
    """Tries the links of an example's record. The text says why none will do."""
    links, wanted = links_of(page, shown.records), shown.lacking
    uses = Counter(address for own in links for address in {link.address for link in own})
    holders = sorted(
        shown.holders, key=lambda holder: (-len(set(holder.lacking) & set(wanted)), holder.record)
    )
    holders = [holder for holder in holders if links[holder.record]][:_MAX_TRIED_EXAMPLES]
    why = "The examples' records link to no page."
    for holder in holders:
        own = sorted(links[holder.record], key=lambda link: uses[link.address])
        tried = open_pages(list(dict.fromkeys(link.address for link in own))[:_MAX_TRIED_LINKS])
        held = {
            item.name: [c for c in wanted if c in holder.lacking and item.holds(holder.row[c].strip())]
            for item in item_pages(tried, tried)
        }
        if not any(held.values()):
            failure = next((each for each in tried.values() if isinstance(each, FailedSource)), None)
            why = "No page that the examples' records link to has their values."
            why += f" {failure.name} could not be read. {failure.error}" if failure else ""
            continue
        address = max(held, key=lambda name: len(held[name]))
        counts = Counter(trait for each in links for trait in {t for link in each for t in link.traits})
        least = _COMMON * sum(map(bool, links))
        # A picture and a title often lead to the same page; the one that more records have is taken.
        options = [
            tuple(t for t in link.traits if counts[t] >= least) for link in own if link.address == address
        ]
        leads = [
            Lead(traits, held[address], [link_like(each, traits) for each in links]) for traits in options
        ]
        return max(leads, key=lambda lead: len(set(lead.addresses)))
    return why


def taught_layout(
    page: Page, shown: ShownList, lead: Lead, columns: Sequence[str], open_pages: Open
) -> Layout:
    pages = open_pages(_distinct(lead.addresses))
    taught = [
        (item, [value * (column in shown.lacking) for column, value in enumerate(holder.row)])
        for holder in shown.holders
        for item in item_pages(pages, filter(pages.__contains__, [lead.addresses[holder.record]]))
    ]
    # A column that the list has needs no field, while one that no example fills may have one.
    is_listed = [any(n in holder.in_record for holder in shown.holders) for n in range(len(columns))]
    columns = [name * (n in shown.lacking or not is_listed[n]) for n, name in enumerate(columns)]
    locators = teach(columns, taught, sample_of(pages, (item for item, _ in taught)))
    return Layout("linked", tuple(locators), describe(page, shown.records), lead.traits)


def with_linked_fields(page: Page, records: Sequence[Chosen], layout: Layout, open_pages: Open) -> Page:
    addresses = [link_like(own, layout.link) for own in links_of(page, records)]
    copier, failures = Copier(), []
    parts: dict[str, Parts] = {}
    for address, linked in open_pages(_distinct(addresses)).items():
        if isinstance(linked, FailedSource):
            failures.append(linked)
        elif fields := fields_of(ItemPage(address, linked), layout.locators):
            parts[address] = copier.add(address, _with_words(linked, fields))
        elif len(layout.locators) > 1:  # a lone field may well be optional
            failures.append(FailedSource(address, UNLIKE))
        if copier.size + len(page.tokens) > MAX_TOKENS:
            raise SourceError(f"With its linked pages it has over {MAX_TOKENS:,} words, which is the limit.")
    taken = {number: parts[address] for number, address in enumerate(addresses) if address in parts}
    return replace(extended(page, records, copier, taken, layout), failed_pages=tuple(failures))


def _with_words(page: Page, fields: list[Field]) -> list[Field]:
    """A record holds on to a linked page by words, so a picture alone comes with the page's first."""
    if not page.tokens or any(field.block.first < field.block.last for field in fields):
        return fields
    start, end, element, _ = page.tokens[0]
    return [Field(page, Block(element, 0, 1, start, end), "opening", ""), *fields]


def details_notes(
    pages: Sequence[Page | FailedSource], examples: Examples, table: Extraction
) -> tuple[str, ...]:
    """For a user who has not asked for linked pages, and may want them."""
    empty = [
        f"“{name}”"
        for column, name in enumerate(examples.columns)
        if any(row[column].strip() for row in examples.rows)
        and not any(name in row.cells for row in table.rows)
    ]
    plain = (page for page in pages if empty and isinstance(page, Page) and not page.layout)
    lists = ((page, shown_list(page, examples.rows[:_MAX_TRIED_EXAMPLES])) for page in plain)
    if not any(shown and shown.lacking and any(links_of(page, shown.records)) for page, shown in lists):
        return ()
    advice = "If that is on the page that each record links to, add --details (in Python, details=True)."
    return (f"No list has {' or '.join(empty)}. {advice}",)


def _distinct(addresses: Sequence[str]) -> list[str]:
    distinct = list(dict.fromkeys(filter(None, addresses)))
    if len(distinct) > MAX_ITEM_PAGES:
        raise SourceError(
            f"Its records link to {len(distinct):,} pages; the limit is {MAX_ITEM_PAGES:,}. "
            "Read fewer of the list's pages at a time."
        )
    return distinct
