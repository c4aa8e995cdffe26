"""The user's choice of lists and sections, applied to the records that the survey found."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from extraction.corrections import ChooseRegion, Correction
from extraction.pages import Page
from extraction.pages.model import own_bounds
from extraction.records.choose import Chosen
from extraction.records.listing import Listing
from extraction.records.outline import Outline
from extraction.records.regions import other_lists
from extraction.types import Region


@dataclass(frozen=True)
class Scope:
    """What is read of one page."""

    listing: Listing | None
    lists: tuple[Region, ...]
    """The lists that the survey didn't choose."""
    excluded: set[str]


class Scopes:
    """One page's scope under any corrections. The same lists give the very same listing."""

    def __init__(self, page: Page, listing: Listing | None, lists: dict[str, list[Chosen]]) -> None:
        self._page, self.chosen, self.lists = page, listing.choices if listing else (), lists
        self._listings: dict[tuple[str, ...], Listing | None] = {(): listing}

    @classmethod
    def of(cls, outline: Outline, listing: Listing | None) -> "Scopes":
        return cls(outline.page, listing, other_lists(outline, listing.choices if listing else ()))

    def unchosen(self) -> "Scopes":
        """For a page whose chosen list has turned out to be unwanted."""
        return self._unchosen if self.chosen else self

    @cached_property
    def _unchosen(self) -> "Scopes":
        return Scopes.of(Outline(self._page), None)

    def under(self, corrections: Sequence[Correction]) -> Scope:
        page, lists = self._page, self.lists
        wishes = {
            c.name: c.included for c in corrections if isinstance(c, ChooseRegion) and c.source == page.name
        }
        added = tuple(name for name in lists if wishes.get(name))
        if added not in self._listings:
            records = [*self.chosen, *(record for name in added for record in lists[name])]
            self._listings[added] = Listing(
                page, sorted(records, key=lambda record: own_bounds(record.parts))
            )
        regions = (Region(name, "list", len(records), name in added) for name, records in lists.items())
        return Scope(self._listings[added], tuple(regions), {name for name in wishes if not wishes[name]})
