"""The rows of a table that are no records: its headers, totals and banners."""

import re
from collections.abc import Iterator, Sequence
from statistics import median

from extraction.pages.model import Page
from extraction.records.choose import Chosen
from extraction.records.tables import TURNED, Table, place_of

HEADER = "It is a table's header."
TOTAL = "It is a total of the other rows."
NOTICE = "It is an advert or a notice."

_NUMBER = re.compile(r"\D{0,4}?([-−]?\d[\d.,' ]*)\D{0,4}")
_DECIMAL_MARK = re.compile(r"[.,](?=\d\d? *$)")
_TOTAL_WORD = re.compile(
    r"(?:grand |sub-?)?(?:totals?|totale|totaal|sum|summe|suma|summa|gesamt|insgesamt|razem|celkem"
    r"|итого|всего|合計|合计|总计|小計|합계)\b.{0,20}",
    re.IGNORECASE,
)
_LEAST_ADDENDS = 3
_LEAST_SUM = 50_00
"""In hundredths. A smaller whole number may well equal the sum of the others by chance."""


def screen(page: Page, choices: Sequence[Chosen]) -> Iterator[str | None]:
    """For each record, why it is none; "" for a row under a header, and None where no table tells."""
    reasons: dict[tuple[Table, bool], dict[int, str]] = {}
    for choice in choices:
        place = place_of(page, choice.parts)
        if not place:
            yield None
            continue
        table, is_turned = place[0], choice.family == TURNED
        if (table, is_turned) not in reasons:
            reasons[table, is_turned] = _screen_table(table, is_turned=is_turned)
        is_plain = is_turned or (
            table.header and len(set(table.rows[place[1]].values())) >= len(table.header)
        )
        yield reasons[table, is_turned].get(place[2] if is_turned else place[1], "" if is_plain else None)


def _screen_table(table: Table, *, is_turned: bool) -> dict[int, str]:
    grids, elements = table.columns if is_turned else table.rows, table.page.elements
    texts = {row: {column: table.text(cell) for column, cell in grid.items()} for row, grid in grids.items()}
    named = table.headers_among(grids)
    tags = {row: [elements[c].tag for c in grid.values() if table.text(c)] for row, grid in grids.items()}
    # Where every row has a header cell, a row with nothing else is a record with blanks.
    usual = median(own.count("th") for own in tags.values())
    found = {
        row: HEADER
        for row, grid in grids.items()
        if any(texts[row] == texts[header] for header in named)
        or (len(grid) > 1 and "td" not in tags[row] and len(tags[row]) > usual)
    }
    is_banner = {row: len(set(grid.values())) == 1 < len(grid) for row, grid in grids.items()}
    # Under a header, each record may have a row of details.
    if (2 if named else 4) * sum(is_banner.values()) < len(grids):
        found |= {row: NOTICE for row in grids if is_banner[row] and row not in found}
    footer = [row for row in grids if elements[elements[row].parent].tag == "tfoot"]
    if 2 * len(footer) < len(grids):
        found = dict.fromkeys(footer, TOTAL) | found
    body = [row for row in grids if row not in found]
    numbers = {row: {c: n for c, text in texts[row].items() if (n := _number(text))} for row in body}
    run: list[dict[int, int]] = []
    for position, row in enumerate(body):
        label = next(filter(None, texts[row].values()), "")
        is_named = bool(_TOTAL_WORD.fullmatch(label))
        is_at_end = position in (0, len(body) - 1)
        others = (
            [numbers[other] for other in body if other != row and other not in found] if is_at_end else run
        )
        if (is_named or is_at_end) and any(
            _sums(numbers[row], own, is_named=is_named) for own in (others, run)[: 1 + is_named]
        ):
            found[row], run = TOTAL, []
        else:
            run.append(numbers[row])
    return found


def _number(text: str) -> int:
    """In hundredths. A mark before three digits is taken for a separator of thousands."""
    found = _NUMBER.fullmatch(text) if len(text) < 30 else None
    whole, _, cents = _DECIMAL_MARK.sub("|", found[1].replace("−", "-") if found else "0").partition("|")
    return int(re.sub(r"[^\d-]", "", whole + cents.strip().ljust(2, "0")))


def _sums(row: dict[int, int], others: list[dict[int, int]], *, is_named: bool) -> bool:
    """A row that is named a total need only exceed the others, for the page may show just some of them."""
    for column, value in row.items():
        addends = [other[column] for other in others if column in other]
        is_sum = (
            len(addends) >= _LEAST_ADDENDS
            and value == sum(addends)
            and (abs(value) >= _LEAST_SUM or value % 100)
        )
        if is_sum or (is_named and len(addends) > 1 and value >= 0.9 * sum(addends)):
            return True
    return False
