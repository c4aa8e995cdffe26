"""A value as its type understands it."""

from typing import NamedTuple

from extraction.types import ValueType


class Typed(NamedTuple):
    type: ValueType
    form: str
    """`1299.00`, `2031-01-04`, `18:30`, `2031-01-04T18:30`. A date may be `2031`, `2031-01` or `--01-04`."""
    unit: str = ""
    """A currency, a unit or a time zone, as the page writes it."""
    is_approximate: bool = False


Parses = dict[str, Typed]
"""What a text can mean, by the format or the language that makes it so."""

ANY_FORMAT = ""
"""The key of a meaning that no format changes."""
