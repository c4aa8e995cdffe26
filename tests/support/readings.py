"""The table that follows from a given reading of some pages, with no training."""

import numpy as np

from extraction import Examples
from extraction.labels.corrections import pin_corrections
from extraction.labels.fields import Fields
from extraction.loading.reading import read_page
from extraction.pages.model import Part
from extraction.reading import Group, read_table
from extraction.records.choose import Chosen
from extraction.records.find import find_in_entry
from extraction.records.listing import Listing
from extraction.records.scope import Scopes
from extraction.resolve.assembly import Frame
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from tests.support.pages import BOOKS, COLUMNS, snapshots

SURE = 0.99


def read_as(sources, examples=BOOKS[:3], corrections=(), skipped=(), blanks=SURE):
    """Each source is a page, with the values read in each `li`, `tr` or else line, or None for none."""
    pages = list(map(read_page, snapshots([page for page, _ in sources])))
    listings = [Listing(page, _choices(page, skipped)) for page in pages]
    rows = [row for _, own in sources for number, row in enumerate(own) if number not in skipped]
    text = Examples(COLUMNS, tuple(examples))
    pinned = pin_corrections(corrections, COLUMNS, listings)
    problem = Problem(text, listings).with_corrections(pinned.by_row)
    spans = np.array(
        [
            [find_in_entry(entry, value)[0][:2] if value else (0, 0) for value in row or [""] * len(COLUMNS)]
            for entry, row in zip(problem.entries, rows, strict=True)
        ]
    )
    fields = Fields(spans, SURE * (spans[:, :, 1] > 0), blanks=np.full(spans.shape[:2], blanks))
    excluded = {n: Scopes(own.page, own, {}).under(corrections).excluded for n, own in enumerate(listings)}
    frame = Frame(text, text, (), (), pages)
    return read_table(frame, [Group(problem, Outcome(fields), excluded, range(len(examples)))], pinned).table


def _choices(page, skipped):
    def parts(index, item):
        cells = [each for each in page.elements if each.parent == index and each.tag == "td"]
        return tuple(Part(c.first, c.last, f"column {n}") for n, c in enumerate(cells)) or (
            Part(item.first, item.last),
        )

    items = [(index, each) for index, each in enumerate(page.elements) if each.tag in ("li", "tr")]
    records = [parts(*item) for item in items] or [(Part(line.first, line.last),) for line in page.lines]
    return [Chosen(record, 0, 1.0) for number, record in enumerate(records) if number not in skipped]
