"""How a render learns what to press. The caller chooses, since that takes reading the page."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

CONTROL = "webextract-control"
"""The attribute that numbers what can be pressed, in the copies that page.js makes."""


class Button(NamedTuple):
    """One that seems to bring more of the list."""

    control: str
    """Its number in the copy."""
    name: str
    """The same in a later copy."""
    submits: bool
    """Whether it would submit a form, and so must be left alone."""


ButtonFinder = Callable[[str, str, int], Sequence[Button]]
"""Given a copy's HTML, its address and the presses so far, returns its buttons, the likeliest first."""
