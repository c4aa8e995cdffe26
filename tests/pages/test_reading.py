import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction import Snapshot
from extraction.errors import SourceError
from extraction.loading.reading import read_page
from extraction.pages import dump_page, load_page
from extraction.records.entries import lay_out
from tests.support.pages import BOOKS, bullets, grid, run, snapshots

PIECES = st.sampled_from(
    [
        *(
            f"<{slash}{tag}>"
            for slash in ("", "/")
            for tag in ("ul", "li", "table", "tr", "td", "th", "p", "b", "pre", "h2")
        ),
        *(
            "<br>",
            "<td rowspan=3>",
            "<td colspan=9999>",
            "\n",
            " ",
            "; ",
            ", ",
            "(",
            ")",
            '"',
            "\x00",
            "★",
            "字",
            "-5",
        ),
        *BOOKS[0],
        *BOOKS[1],
    ]
)
MARKUP = st.lists(PIECES, max_size=60).map("".join)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(MARKUP)
def test_any_markup_gives_ordered_records_or_a_clear_error(markup):
    try:
        page = read_page(snapshots([markup])[0])
    except SourceError:
        return
    for candidate in page.lists:
        firsts, lasts = candidate.bounds.T
        assert (firsts < lasts).all()
        assert (lasts[:-1] <= firsts[1:]).all()
        assert all(lay_out(page, parts).text for parts in candidate.records)


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(MARKUP, MARKUP)
def test_every_value_is_a_span_of_its_page(one, other):
    for source, snapshot in zip(run(one, other).sources, snapshots([one, other]), strict=True):
        for cell in (cell for record in source.records for cell in record.cells.values()):
            assert read_page(snapshot).quote(cell.span) == cell.value
            assert 0 <= cell.confidence <= 1


def test_a_stored_page_comes_back_whole():
    page = read_page(snapshots([bullets(BOOKS) + grid(BOOKS)])[0])
    loaded = load_page(dump_page(page))
    assert [getattr(loaded, name) for name in page.__dataclass_fields__] == [
        getattr(page, name) for name in page.__dataclass_fields__
    ]


@pytest.mark.parametrize(
    ("body", "cause"), [(b"<div id=app></div>", "no text"), (b"<p>Hello</p>", "No list")]
)
def test_a_page_without_a_list_says_so(body, cause):
    with pytest.raises(SourceError, match=cause):
        read_page(Snapshot("page", body))
