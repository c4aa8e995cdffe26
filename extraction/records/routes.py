"""Where a record stands, in words that hold on any page of its template."""

from collections.abc import Hashable
from typing import Any

from extraction.pages.model import Element, Parts, own_bounds
from extraction.records.outline import Outline

STEPS = 5


class Routes:
    """A page numbers its paths for itself. A route spells the last steps out, and so holds on any page."""

    def __init__(self, outline: Outline) -> None:
        self.outline, self.page = outline, outline.page
        self._known: dict[int, tuple[str, str]] = {}

    def of(self, block: int) -> tuple[str, str]:
        """Without the classes, and with them."""
        if block not in self._known:
            steps: list[Element] = []
            element = self.page.elements[block]
            while len(steps) < STEPS and element.tag not in ("", "html", "body"):
                steps += [] if self.page.is_wrapper(element) else [element]
                element = self.page.elements[element.parent]
            self._known[block] = (
                " ".join(s.tag for s in steps),
                " ".join(f"{s.tag}.{s.style}" for s in steps),
            )
        return self._known[block]

    def opening(self, parts: Parts) -> tuple[str, str]:
        page = self.page
        return self.of(page.lines[page.tokens.lines[own_bounds(parts)[0]]].block)

    def portable(self, kind: Any) -> Hashable:
        """A kind of line, with a route in place of its path."""
        route = self.of(self.page.lines[self.outline.lines_of[kind][0]].block)[1]
        return (route, kind[1]) if isinstance(kind[0], str) else ((route, kind[0][1]), kind[1])
