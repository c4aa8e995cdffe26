from functools import partial

import pytest

from extraction import Examples
from extraction.corrections import ChooseRegion, Confirm, Join, Override, Reject, Reread, Separate
from extraction.loading.reading import read_page
from extraction.pipeline import extract_pages
from extraction.saved.cache import RunCache
from tests.support.pages import BOOKS, COLUMNS, bullets, grid, snapshots, values

TWO = (bullets(BOOKS[:12]), grid([*BOOKS[2:5], ("Invisible Man", "Ralph Ellison", "1953"), *BOOKS[6:]]))


def corrected(pages, *corrections, examples=BOOKS[:3], **options):
    pages = list(map(read_page, snapshots(pages)))
    return extract_pages(Examples(COLUMNS, tuple(examples)), pages, corrections=corrections, **options)


def ref(table, text, source=0):
    own = table.sources[source]
    return next(record.ref for record in (*own.records, *own.rejected) if text in record.text)


def row(table, title):
    return next(row for row in table.rows if row.cells["title"].value == title)


def test_one_reread_value_teaches_the_records_written_like_it():
    noted = [(f"{title} [abridged]", author, year) for title, author, year in BOOKS[8:]]
    pages = [bullets([*BOOKS[:8], *noted], "{} – {}, {}"), grid(BOOKS)]
    before = corrected(pages)
    assert values(before.sources[0].records)[8:] == BOOKS[8:]
    after = corrected(pages, Reread(ref(before, "Nostromo"), "title", "Nostromo [abridged]"))
    assert values(after.sources[0].records) == [*BOOKS[:8], *noted]


@pytest.mark.parametrize("method", ["auto", "base"])
def test_a_correction_that_does_not_teach_changes_only_its_own_record(method):
    noted = [(f"{title} [abridged]", author, year) for title, author, year in BOOKS[8:]]
    run = partial(corrected, [bullets([*BOOKS[:8], *noted], "{} – {}, {}"), grid(BOOKS)], method=method)
    first = run()
    before, record = first.sources[0].records, ref(first, BOOKS[9][0])
    title = BOOKS[9][0] if "abridged" in before[9].cells["title"].value else noted[1][0]
    for said in (
        partial(Reread, record, "title", title),
        partial(Confirm, record, tuple(zip(COLUMNS, (title, *BOOKS[9][1:]), strict=True))),
        partial(Reject, record),
    ):
        kept, taught = run(said(teaches=False)), run(said())
        own, others = (
            [[r for r in table.sources[0].records if (r.ref == record) == is_own] for table in (kept, taught)]
            for is_own in (True, False)
        )
        assert own[0] == own[1] != [before[9]]
        assert others[0] == [*before[:9], *before[10:]]
        assert others[0] != others[1] or said.func is Reject
        assert kept.sources[1].records == first.sources[1].records


def test_one_odd_record_does_not_turn_its_whole_source_around():
    pages = [
        bullets([*BOOKS, ("Beowulf", "England", "1000")], "{1}, {0}, {2}").replace(
            "England, Beowulf", "Beowulf, England"
        )
    ]
    odd = ref(corrected(pages), "Beowulf")
    after = corrected(pages, Reread(odd, "title", "Beowulf"), Reread(odd, "author", ""))
    assert values(after.rows) == [*BOOKS, ("Beowulf", "", "1000")]


def test_a_reread_value_is_exact_and_an_empty_one_clears_the_cell():
    record = ref(corrected(TWO[:1]), "Pale Fire")
    cells = corrected(TWO[:1], Reread(record, "author", "Nabok"), Reread(record, "year", "")).rows[10].cells
    assert {column: cell.value for column, cell in cells.items()} == {"title": "Pale Fire", "author": "Nabok"}
    assert cells["author"].confidence == 1


def test_a_rejected_record_can_be_taken_back_and_a_used_one_rejected():
    pages = [bullets(BOOKS).replace("</ul>", "<li>and anything else that you can find by Chekhov</ul>")]
    before = corrected(pages)
    after = corrected(
        pages, Reread(ref(before, "Chekhov"), "author", "Chekhov"), Reject(ref(before, "Nostromo"))
    )
    assert after.rows[-1].cells["author"].value == "Chekhov"
    assert [(r.text[:8], r.reason) for r in after.sources[0].rejected] == [("Nostromo", "You rejected it.")]
    assert len(after.rows) == len(BOOKS)


@pytest.mark.parametrize(("value", "origin", "mentions"), [("1953", "confirmed", 1), ("1947", "edited", 0)])
def test_an_override_adopts_a_sources_value_or_is_marked_as_edited(value, origin, mentions):
    table = corrected(TWO, Override(ref(corrected(TWO), "Invisible"), "year", value))
    cell = row(table, "Invisible Man").cells["year"]
    assert (cell.value, cell.origin, len(cell.mentions), cell.confidence) == (value, origin, mentions, 1)
    assert "1952" in [alternative.value for alternative in cell.alternatives]


def test_a_confirmed_row_is_sure_and_is_asked_about_no_more():
    record = ref(corrected(TWO), "Pale Fire")
    table = corrected(TWO, Confirm(record, tuple(zip(COLUMNS, BOOKS[10], strict=True))))
    assert {(cell.origin, cell.confidence) for cell in row(table, "Pale Fire").cells.values()} == {
        ("confirmed", 1)
    }
    assert record not in [table.sources[q.source].records[q.record].ref for q in table.questions]


def test_a_value_reread_after_its_row_was_confirmed_holds():
    record = ref(corrected(TWO[:1]), "Pale Fire")
    confirm, reread = (
        Confirm(record, tuple(zip(COLUMNS, BOOKS[10], strict=True))),
        Reread(record, "author", "Nabokov"),
    )
    cells = corrected(TWO[:1], confirm, reread).rows[10].cells
    assert (cells["author"].value, cells["title"].origin) == ("Nabokov", "confirmed")


def test_rows_are_joined_and_split_and_the_later_word_holds():
    before = corrected(TWO)
    here, there, other = ref(before, "Pale Fire"), ref(before, "Pale Fire", 1), ref(before, "Nostromo", 1)
    assert len(corrected(TWO, Join(here, other)).rows) == len(BOOKS) - 1
    assert len(corrected(TWO, Separate(here, there)).rows) == len(BOOKS) + 1
    assert len(corrected(TWO, Separate(here, there), Join(there, here)).rows) == len(BOOKS)
    assert len(corrected(TWO, Join(here, other), Separate(other, here)).rows) == len(BOOKS)


def test_a_correction_follows_a_renumbered_record_and_is_listed_once_that_has_gone():
    def numbered(books):
        return [bullets([(n, *book) for n, book in enumerate(books, 1)], "{}. {} by {} ({})")]

    correction = Override(ref(corrected(numbered(BOOKS)), "Leopard"), "year", "1959")
    moved = corrected(numbered(BOOKS[::-1]), correction)
    assert (moved.rows[0].cells["year"].value, moved.lost_corrections) == ("1959", ())
    assert corrected(numbered(BOOKS[:-1]), correction).lost_corrections == (0,)


def test_a_section_can_be_excluded_and_another_list_included():
    page = f"<h2>Winners</h2>{bullets(BOOKS[:8])}<h2>Shortlist</h2>{bullets(BOOKS[8:12])}<h2>Later</h2>"
    pages = [page + "<div>" + "".join(f"<p>{t} by {a} ({y})</p>" for t, a, y in BOOKS[12:]) + "</div>"]
    regions = corrected(pages).sources[0].regions
    assert [(r.kind, r.size, r.included) for r in regions[:3]] == [
        ("section", 8, True),
        ("section", 4, True),
        ("list", 4, False),
    ]
    table = corrected(
        pages, ChooseRegion("page 1", "Shortlist", False), ChooseRegion("page 1", regions[2].name, True)
    )
    assert values(table.rows) == BOOKS[:8] + BOOKS[12:]
    assert [record.reason for record in table.sources[0].rejected] == ["You excluded its section."] * 4


def test_a_source_that_nothing_reaches_asks_for_an_example():
    table = corrected([bullets(BOOKS[:8]), grid(BOOKS[8:])], match_columns=False)
    assert [source.needs_example for source in table.sources] == [False, True]


def test_a_shared_cache_trains_once_and_changes_no_table(monkeypatch):
    pages, examples = list(map(read_page, snapshots(TWO))), Examples(COLUMNS, tuple(BOOKS[:3]))
    run = partial(extract_pages, examples, pages, rules="soft: year is a year")
    first = run()
    reread = Reread(ref(first, BOOKS[7][0]), "author", BOOKS[7][1].split()[-1])
    histories = [[reread], [reread, Reject(ref(first, BOOKS[5][0]))], []]
    expected, cache = [run(corrections=each) for each in histories], RunCache()
    assert expected[0] != expected[1] != expected[2]
    assert run(corrections=histories[1], cache=cache) == expected[1]
    monkeypatch.delattr("extraction.training.objective.minimize")
    assert [run(corrections=each, cache=cache) for each in histories] == expected
    stored = cache.dump()
    assert [run(corrections=each, cache=RunCache(stored)) for each in histories] == expected
    with pytest.raises(NameError):
        run(cache=RunCache(b"another version" + stored))
