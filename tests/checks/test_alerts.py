"""The checks are given their readings, so that none depends on how well pages are read."""

import pytest

from extraction.corrections import ChooseRegion, Confirm, Override, Reject, Reread
from tests.support.pages import BOOKS, COLUMNS, bullets, grid
from tests.support.readings import read_as

SHELF = BOOKS[:8]
PAGE = bullets(SHELF)


def doubted(table):
    return {
        (n, c) for n, row in enumerate(table.rows) for c, cell in row.cells.items() if cell.confidence < 0.9
    }


def changed(position, row):
    return [row if n == position else book for n, book in enumerate(SHELF)]


def test_a_page_that_was_read_rightly_raises_no_alert():
    table = read_as([(PAGE, SHELF)])
    assert (table.alerts, table.notes, doubted(table)) == ((), (), set())


def test_an_example_that_is_not_given_back_is_named_and_only_its_cell_is_doubted():
    table = read_as([(PAGE, changed(1, ("Song of", "Toni Morrison", "1977")))])
    assert table.notes == (
        "page 1: Example 2 has “Song of Solomon” for “title”, but “Song of” was read. "
        "Type the value as the page writes it, or correct the row.",
    )
    assert doubted(table) == {(1, "title")}
    assert table.sources[0].records[1].cells["title"].confidence < 0.9


def test_a_column_that_fails_most_examples_is_doubted_throughout():
    table = read_as([(PAGE, [(title, author.split()[0], year) for title, author, year in SHELF])])
    assert "3 examples differ in that column" in table.notes[0]
    assert doubted(table) == {(n, "author") for n in range(len(SHELF))}


@pytest.mark.parametrize("typed", ["GEORGE ELIOT", "Géorge Eliot.", "Eliot, George", "George Elliot"])
def test_what_matching_forgives_is_forgiven(typed):
    assert not read_as([(PAGE, SHELF)], examples=[("Middlemarch", typed, "1871"), *SHELF[1:3]]).alerts


def test_an_empty_column_is_told_and_its_blanks_are_doubted():
    table = read_as([(PAGE, [(title, author, "") for title, author, _ in SHELF])])
    assert "“year”, but that column is empty on this source" in table.notes[0]
    assert all(row.blanks["year"] < 0.9 for row in table.rows)
    assert not doubted(table)


def test_another_source_may_lack_a_value_or_word_it_otherwise_but_not_overlook_it():
    surnames = [(title, author.split()[-1], "") for title, author, _ in SHELF]
    assert not read_as([(PAGE, SHELF), (bullets(surnames, "{} / {}"), surnames)]).alerts

    (alert,) = read_as([(PAGE, SHELF), (bullets(SHELF, "{} / {} / {}"), surnames)]).alerts
    assert (alert.kind, alert.source) == ("example", 1)


def test_an_example_whose_record_was_rejected_is_told():
    table = read_as([(PAGE, changed(0, None))])
    assert table.alerts[0].message.startswith("Example 1 gave no row.")


@pytest.mark.parametrize("page", [PAGE, grid(SHELF)])
@pytest.mark.parametrize("is_learned", [True, False])
def test_swapped_columns_are_told_of_the_one_example(page, is_learned):
    swapped = changed(2, ("Franz Kafka", "The Trial", "1925"))
    table = read_as([(page, swapped if is_learned else SHELF)], examples=swapped[:3])
    (note,) = table.notes
    assert note.startswith("page 1: Example 3 seems to have “title” and “author” swapped")
    assert doubted(table) == {(2, "title"), (2, "author")}


def test_a_list_that_writes_some_entries_in_another_order_has_no_swapped_example():
    page = PAGE.replace("The Trial by Franz Kafka", "Franz Kafka: <i>The Trial</i>")
    assert not read_as([(page, SHELF)]).alerts


def test_rejected_entries_are_counted_and_one_is_offered():
    table = read_as([(PAGE, [*SHELF[:6], None, None])])
    (alert,) = table.alerts
    assert alert.offer == table.sources[0].rejected[alert.rejected].text
    assert alert.message.startswith(f"2 entries of its list were left out, such as “{alert.offer}”.")
    assert not doubted(table)


@pytest.mark.parametrize(("gap", "kinds"), [("\n\n", []), ("\n", ["left out"])])
def test_a_title_that_a_blank_line_sets_off_is_no_entry(gap, kinds):
    lines = "\n".join(f"{title} by {author}, {year}" for title, author, year in SHELF)
    table = read_as([(f"<pre>Books Read by Our Club, 2020{gap}{lines}", [None, *SHELF])])
    assert [alert.kind for alert in table.alerts] == kinds


def test_an_entry_that_was_never_taken_for_a_record_is_offered():
    table = read_as([(PAGE, SHELF)], skipped={5})
    assert [(a.kind, a.offer, a.rejected) for a in table.alerts] == [
        ("left out", "Invisible Man by Ralph Ellison (1952)", None)
    ]


def test_a_header_and_what_the_user_left_out_are_no_cause_for_alarm():
    page = f"<h2>Old</h2>{grid([COLUMNS, *SHELF])}<h2>New</h2>{grid(BOOKS[8:12])}"
    sources = [(page, [COLUMNS, *BOOKS[:12]])]
    ref = read_as(sources).sources[0].records[0].ref
    table = read_as(sources, corrections=[Reject(ref), ChooseRegion("page 1", "New", False)])
    assert (len(table.sources[0].rejected), table.alerts) == (6, ())


def test_an_entry_that_became_two_rows_is_told_until_the_user_confirms_or_rejects_one():
    page = bullets(SHELF, "<i>{}</i> by {} ({})").replace("Persuasion</i>", "Persuasion</i>, <i>Emma</i>")
    table = read_as([(page, SHELF)])
    assert table.notes[0].startswith("page 1: 1 entry became 2 rows: “Persuasion, Emma by Jane Austen")
    assert {row for row, _ in doubted(table)} == {6, 7}

    confirm = Confirm(table.sources[0].records[6].ref, tuple(zip(COLUMNS, SHELF[6], strict=True)))
    for correction in (confirm, Reject(confirm.record)):
        assert not read_as([(page, SHELF)], corrections=[correction]).alerts


def test_an_entry_whose_lines_became_rows_is_told():
    page = PAGE.replace("Persuasion by", "Persuasion<li>by")
    table = read_as([(page, [*SHELF[:6], ("Persuasion", "", ""), ("", "Jane Austen", "1817"), SHELF[7]])])
    assert [alert.kind for alert in table.alerts] == ["split"]


@pytest.mark.parametrize("kind", [Reread, Override])
def test_the_users_own_value_is_never_doubted(kind):
    sources = [(PAGE, [(title, author.split()[0], year) for title, author, year in SHELF])]
    ref = read_as(sources).sources[0].records[5].ref
    table = read_as(sources, corrections=[kind(ref, "author", "Ralph Ellison")])
    assert doubted(table) == {(n, "author") for n in range(len(SHELF)) if n != 5}
