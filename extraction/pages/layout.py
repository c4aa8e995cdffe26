"""How a source's records are put together from several pages, or from a page and its data.

A saved model holds these, so their fields are keys of the model file.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Locator:
    """How to find one field on any page of a template."""

    caption: str
    """What the pages call it, where that stands outside its own text."""
    weights: dict[str, float]
    """By trait of a block, what having it says for the block. They add up to 1."""
    captions: tuple[str, ...]
    """The traits that name the field."""
    landmarks: tuple[str, ...]
    """The traits of its markup that no other block of a page has."""


@dataclass(frozen=True)
class Layout:
    kind: Literal["items", "linked", "data", "list and data"]
    """Each page is a record; each record links to a page; or records are in the data, alone or as well."""
    locators: tuple[Locator, ...] = ()
    reads_data: bool = False
    """Whether some of the locators' fields are in the pages' data."""
    link: tuple[str, ...] = ()
    """The traits of the link that leads from a record to its page."""
    keys: tuple[str, ...] = ()
    """The roles of the fields that a shown record takes from the data."""
