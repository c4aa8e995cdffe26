"""Changes every mention in a row."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from extraction.types import Alternative, Cell, Mention, Row

Voted = TypeVar("Voted", Cell, Alternative)


def with_mentions(row: Row, change: Callable[[Mention], Mention]) -> Row:
    """Those of its cells, and of their alternatives."""

    def changed(voted: Voted) -> Voted:
        return replace(voted, mentions=tuple(map(change, voted.mentions)))

    cells = {
        name: replace(changed(cell), alternatives=tuple(map(changed, cell.alternatives)))
        for name, cell in row.cells.items()
    }
    return replace(row, cells=cells)
