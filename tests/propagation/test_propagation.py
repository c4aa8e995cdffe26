"""What a correction changes in the other records, and what it leaves alone."""

from functools import partial

import pytest

from extraction import Examples
from extraction.corrections import Confirm, Reject, Reread
from extraction.loading.reading import read_page
from extraction.pipeline import extract_pages, learn
from extraction.resolve.rejection import LIKE_REJECTED
from extraction.saved.apply import apply_model
from extraction.saved.cache import RunCache
from extraction.saved.file import read_model
from tests.support.pages import BOOKS, COLUMNS, bullets, each, grid, snapshots, values

CARD = '<div class="card"><h3>{}</h3><p class="by">{}</p><p class="year">{}</p></div>'
REISSUED = CARD.replace("</div>", '<p class="first">{}</p></div>')

REISSUES = each(CARD, BOOKS[:8]) + each(
    REISSUED, [(t, a, 2000 + n, y) for n, (t, a, y) in enumerate(BOOKS[8:])]
)
"""The later cards have the year of a reissue where the others have that of the book."""


def runner(*pages, examples=BOOKS[:3]):
    """The table under any corrections. The pages are trained on once."""
    read = list(map(read_page, snapshots(pages)))
    run = partial(extract_pages, Examples(COLUMNS, tuple(examples)), read, cache=RunCache())
    return lambda *corrections: run(corrections=corrections)


def ref(table, text, source=0):
    own = table.sources[source]
    return next(record.ref for record in (*own.records, *own.rejected) if text in record.text)


def confirm(table, book, source=0):
    return Confirm(ref(table, book[0], source), tuple(zip(COLUMNS, book, strict=True)))


def asked(table):
    sources = ((q, table.sources[q.source]) for q in table.questions)
    return [(own.rejected if q.is_rejected else own.records)[q.record] for q, own in sources]


@pytest.fixture(scope="module")
def reissued():
    return runner(REISSUES)


def test_one_answer_says_that_another_slot_is_the_column(reissued):
    before = reissued()
    assert values(before.rows)[8:10] == [(*BOOKS[8][:2], "2000"), (*BOOKS[9][:2], "2001")]
    assert values(reissued(Reread(ref(before, "Nostromo"), "year", "1904")).rows) == BOOKS


def test_a_record_that_was_confirmed_stops_a_change_to_those_like_it(reissued):
    before = reissued()
    after = reissued(
        Reread(ref(before, "Nostromo"), "year", "1904"), confirm(before, (*BOOKS[8][:2], "2000"))
    )
    expected = values(before.rows)
    assert values(after.rows) == [*expected[:13], BOOKS[13], *expected[14:]]


def test_a_saved_model_reads_as_the_correction_taught(reissued):
    pages, said = [read_page(snapshots([REISSUES])[0])], Reread(ref(reissued(), "Nostromo"), "year", "1904")
    run = learn(Examples(COLUMNS, tuple(BOOKS[:3])), pages, corrections=[said])
    assert values(apply_model(read_model(run.model_file()), pages).rows) == BOOKS


def test_one_answer_moves_a_cut_wherever_the_same_words_stand():
    marked = [(t, f"Edited by {a}" if n > 2 and n % 2 else a, y) for n, (t, a, y) in enumerate(BOOKS)]
    run = runner(grid(marked))
    before = run()
    assert values(before.rows) == marked
    assert values(run(Reread(ref(before, "Nostromo"), "author", "Joseph Conrad")).rows) == BOOKS


def test_one_answer_empties_the_cells_that_hold_the_same():
    unknown = [(t, "not known" if n > 2 and n % 2 else a, y) for n, (t, a, y) in enumerate(BOOKS)]
    run = runner(grid(unknown))
    before = run()
    assert values(before.rows) == unknown
    after = run(Reread(ref(before, "Nostromo"), "author", ""))
    assert values(after.rows) == [(t, a.replace("not known", ""), y) for t, a, y in unknown]


def test_two_answers_alike_outweigh_the_examples_and_one_does_not():
    run = runner(grid([(*book, 2000 + n) for n, book in enumerate(BOOKS)]))
    before = run()
    said = [Reread(ref(before, BOOKS[n][0]), "year", str(2000 + n)) for n in (9, 13)]
    assert values(run(said[0]).rows) == [*BOOKS[:9], (*BOOKS[9][:2], "2009"), *BOOKS[10:]]
    assert values(run(*said).rows)[3:] == [(*book[:2], str(2000 + n)) for n, book in enumerate(BOOKS)][3:]


def test_a_record_with_its_values_swapped_changes_no_other():
    swapped = [*BOOKS[:13], ("Joseph Conrad", "Nostromo", "1904"), *BOOKS[14:]]
    run = runner(grid(swapped))
    record = ref(run(), "Nostromo")
    after = run(Reread(record, "title", "Nostromo"), Reread(record, "author", "Joseph Conrad"))
    assert values(after.rows) == BOOKS


def test_rejecting_ordinary_records_removes_no_other():
    run = runner(each(CARD, BOOKS))
    before = run()
    after = run(*(Reject(ref(before, title)) for title, _, _ in BOOKS[12:]))
    assert values(after.rows) == BOOKS[:12]


def test_rejections_that_share_their_markup_speak_for_the_records_that_have_it():
    used = CARD.replace("</div>", '<span class="used">Second hand</span></div>')
    run = runner(
        "".join((used if n > 2 and n % 3 == 0 else CARD).format(*book) for n, book in enumerate(BOOKS))
    )
    before = run()
    said = [Reject(ref(before, BOOKS[n][0])) for n in (3, 6, 9)]
    assert len(run(said[0]).rows) == len(BOOKS) - 1
    after = run(*said)
    assert values(after.rows) == [book for n, book in enumerate(BOOKS) if n < 3 or n % 3]
    assert [record.reason for record in after.sources[0].rejected][3:] == [LIKE_REJECTED] * 2
    assert len(run(*said, confirm(before, BOOKS[12])).rows) == len(BOOKS) - 3


def test_a_further_row_is_asked_about_and_its_rejection_removes_those_like_it():
    lines = [
        (f"<a>{t}</a>, <a>Reviews</a>" if n > 11 else f"<a>{t}</a>", a, y)
        for n, (t, a, y) in enumerate(BOOKS)
    ]
    run = runner(bullets(lines), grid(BOOKS))
    before = run()
    assert len(before.rows) > len(BOOKS)
    further = [record.ref for record in asked(before) if record.ref.row]
    assert len(further) == 1
    assert values(run(Reject(further[0])).rows) == BOOKS


def test_a_second_question_of_one_kind_promises_far_less():
    noted = [(f"{t} [abridged]", a, y) for t, a, y in BOOKS[6:11]] + [
        (t, f"{a} and others", y) for t, a, y in BOOKS[11:]
    ]
    page = bullets([*BOOKS[:6], *noted], "{} – {}, {}").replace(
        "</ul>", "<li>More soon<li>Back to top<li>Write to us</ul>"
    )
    table = runner(page)()
    gains = [
        q.gain for q, record in zip(table.questions, asked(table), strict=True) if "abridged" in record.text
    ]
    assert gains
    assert max(gains[1:], default=0) < gains[0] / 2
