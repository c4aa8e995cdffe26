"""Sections and other lists, chosen by name, and the sections as a column."""

from io import BytesIO

import pytest

from extraction import InputError, apply
from tests.support.pages import BOOKS, COLUMNS, bullets, rows_of, run, snapshots, values

LONG = "Novels that were written in another language, and that we have read only in a translation so far"
PAGE = (
    f"{bullets(BOOKS[:4])}<h2>Borrowed</h2>{bullets(BOOKS[4:7])}"
    f"<h2>{LONG}</h2>{bullets(BOOKS[7:10])}<h2>Borrowed</h2>{bullets(BOOKS[10:13])}"
)
HEADINGS = [""] * 4 + ["Borrowed"] * 3 + [LONG] * 3 + ["Borrowed"] * 3
WITH_SECTIONS = [(*book, heading) for book, heading in zip(BOOKS, HEADINGS, strict=False)]


def test_the_column_has_each_headings_own_text_and_span():
    table = run(PAGE, section_column="shelf")
    assert values(table.rows, table.columns) == WITH_SECTIONS
    span = table.rows[4].cells["shelf"].mentions[0].span
    assert span.end - span.start == len("Borrowed")
    assert span.end < table.sources[0].records[4].spans[0].start


def test_one_thing_in_two_sections_is_two_rows_unless_the_key_joins_them():
    page = f"<h2>Read</h2>{bullets(BOOKS[:6])}<h2>Lent</h2>{bullets(BOOKS[5:9])}"
    shelves = [row[3] for row in rows_of(page, section_column="shelf") if row[:3] == BOOKS[5]]
    assert shelves == ["Read", "Lent"]
    assert len(rows_of(page, section_column="shelf", key=["title"])) == 9


def test_a_page_without_headings_says_why_the_column_is_empty():
    assert run(bullets(BOOKS[:6]), section_column="shelf").notes == (
        "“shelf” is empty: no record stands under a heading.",
    )


@pytest.mark.parametrize("name", [LONG, "novels THAT"])
def test_a_section_is_excluded_by_its_name_or_the_start_of_it(name):
    assert rows_of(PAGE, exclude=[name, "Borrowed"]) == BOOKS[:4] + BOOKS[10:13]


def test_including_a_section_that_is_read_anyway_says_so():
    table = run(PAGE, include=["Borrowed"])
    assert (len(table.rows), table.notes[0][:27]) == (13, "“Borrowed” is read anyway. ")


def test_another_list_is_included():
    prizes = "".join(f"<tr><td>{n}<td>Prize number {n} for the best jam<td>Hall {n}" for n in range(1, 7))
    page = f"{bullets(BOOKS[:8])}<table>{prizes}</table>"
    (other,) = (region for region in run(page).sources[0].regions if region.kind == "list")
    source = run(page, include=other.name).sources[0]
    assert len(source.records) + len(source.rejected) == 8 + other.size
    assert all(region.included for region in source.regions)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"exclude": ["Lent"]},
            "No section or list is named “Lent”. Choose from “Top of the page”, “Borrowed”,",
        ),
        ({"include": ["Borr"]}, r"Several .* start with “Borr”. Choose from “Borrowed”, “Borrowed \(2\)”\.$"),
        ({"section_column": "Title"}, "Two columns are named “Title”"),
        ({"section_column": "shelf", "rules": "shelf is a year"}, "Rules cannot speak of"),
    ],
)
def test_a_wrong_name_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        run(PAGE, **options)


def test_a_saved_model_keeps_the_column_and_the_exclusions_and_takes_others():
    model, columns = BytesIO(), (*COLUMNS, "shelf")
    run(PAGE, section_column="shelf", exclude=["Borrowed"], model_file=model)
    kept = apply(model.getvalue(), snapshots([PAGE]))
    assert values(kept.rows, columns) == WITH_SECTIONS[:4] + WITH_SECTIONS[7:]
    other = apply(model.getvalue(), snapshots([PAGE]), include=["Borrowed"], exclude=["Top"])
    assert values(other.rows, columns) == WITH_SECTIONS[4:]
