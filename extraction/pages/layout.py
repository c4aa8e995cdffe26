"""How a source's records are put together from several pages, or from a page and its data.

A saved model holds these, so their fields are keys of the model file.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Locator:
    """How to find one field on any page of a template. A trait is its kind, a space and its value."""

    name: str
    """What the pages call it, where that stands outside its own text."""
    weights: dict[str, float]
    """By trait of a block, what having it says for the block. They add up to 1."""
    captions: tuple[str, ...] = ()
    """The traits that name the field."""
    cues: tuple[str, ...] = ()
    """The template's words that stand beside it without naming it."""
    landmarks: tuple[str, ...] = ()
    """The traits of its markup that no other block of a page has."""
    others: tuple[str, ...] = ()
    """The captions and the classes of the other fields that are marked up as it is."""
    shapes: tuple[str, ...] = ()
    """Whether its text had digits, letters or both."""
    is_in_data: bool = False
    twin: str = ""
    """The caption of another field that had the same value in every example."""
    column: str = ""
    """The column that it is by its caption alone, since no example fills that."""


@dataclass(frozen=True)
class Layout:
    kind: Literal["items", "linked", "data", "list and data"]
    """Each page is a record; each record links to a page; or records are in the data, alone or as well."""
    locators: tuple[Locator, ...] = ()
    lists: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """The family of each list that is shown, and the routes of its records."""
    link: tuple[str, ...] = ()
    """The traits of the link that leads from a record to its page."""
    keys: tuple[str, ...] = ()
    """The roles of the fields that a record takes from the data."""
    shared_keys: tuple[str, ...] = ()
    """The roles of the fields that are shown too, and so tell which object a record is."""
