"""The user's choice of lists and sections, applied to the records that the survey found."""

from collections.abc import Sequence
from dataclasses import dataclass

from extraction.corrections import ChooseRegion, Correction
from extraction.matching.context import Outline
from extraction.matching.regions import other_lists
from extraction.pages.model import own_bounds
from extraction.training.listing import Listing
from extraction.types import Region


@dataclass(frozen=True)
class Scope:
    """What is read of one page."""

    listing: Listing | None
    lists: tuple[Region, ...]
    """The lists that the survey didn't choose."""
    excluded: set[str]


def scope_of(outline: Outline, listing: Listing | None, corrections: Sequence[Correction]) -> Scope:
    page = outline.page
    wishes = {
        c.name: c.included for c in corrections if isinstance(c, ChooseRegion) and c.source == page.name
    }
    chosen = listing.choices if listing else ()
    lists = other_lists(outline, chosen)
    added = [record for name, records in lists.items() if wishes.get(name) for record in records]
    if added:
        listing = Listing(page, sorted((*chosen, *added), key=lambda record: own_bounds(record.parts)))
    regions = (Region(name, "list", len(records), wishes.get(name, False)) for name, records in lists.items())
    return Scope(listing, tuple(regions), {name for name, included in wishes.items() if not included})
