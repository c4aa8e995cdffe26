"""Sources that share little with the examples: only codes, or things that each words for itself."""

import subprocess
import sys
from textwrap import fill

import pytest

from extraction.pages.model import Break
from tests.support.pages import BOOKS, bullets, each, grid, page_of, rows_of, run, values

COUNTRIES = [
    ("AT", "Austria", "Österreich", "奥地利"),
    ("CH", "Switzerland", "Schweiz", "瑞士"),
    ("DE", "Germany", "Deutschland", "德国"),
    ("EG", "Egypt", "Ägypten", "埃及"),
    ("FR", "France", "Frankreich", "法国"),
    ("GR", "Greece", "Griechenland", "希腊"),
    ("HU", "Hungary", "Ungarn", "匈牙利"),
    ("LV", "Latvia", "Lettland", "拉脱维亚"),
    ("NL", "Netherlands", "Niederlande", "荷兰"),
    ("NZ", "New Zealand", "Neuseeland", "新西兰"),
    ("SE", "Sweden", "Schweden", "瑞典"),
    ("ZA", "South Africa", "Südafrika", "南非"),
]
ENGLISH = [row[:2] for row in COUNTRIES]
COLUMNS = ("code", "country")


def countries(*pages):
    return run(grid(ENGLISH), *pages, examples=ENGLISH[:3], columns=COLUMNS)


@pytest.mark.parametrize("language", [2, 3], ids=["German", "Chinese"])
@pytest.mark.parametrize(
    "form", ["<li><b>{}</b> – {}</li>", "<h4>{}</h4><p>{}</p>", "<tr><td>{}</td><td>{}</td></tr>"]
)
def test_a_translation_that_shares_only_codes_is_read_and_merged(form, language):
    rows = [(row[0], row[language]) for row in COUNTRIES[3:]]
    table = countries(("<table>{}</table>" if "<tr>" in form else "<div>{}</div>").format(each(form, rows)))
    assert table.sources[1].origin == "taught"
    assert values(table.sources[1].records, COLUMNS) == rows
    assert [row.cells["code"].value for row in table.rows] == [code for code, _ in ENGLISH]


def test_lists_that_share_only_their_ranks_are_not_merged():
    ranked = [(str(rank % 8 + 1), title) for rank, (title, _, _) in enumerate(BOOKS)]
    table = run(
        grid(ranked[:8]), grid(ranked[8:]), examples=ranked[:2] + ranked[11:13], columns=("rank", "title")
    )
    assert sorted(values(table.rows, table.columns)) == sorted(ranked)


@pytest.mark.parametrize("spacer", ["", "<td></td>"])
def test_records_side_by_side_in_a_table_are_rows_of_their_own(spacer):
    cells = [f"<td>{code}</td><td>{name}</td>" for code, name in ENGLISH[:11]]
    lines = [["<th>Code</th><th>Name</th>"] * 2, *(cells[start : start + 2] for start in range(0, 11, 2))]
    page = f"<table>{''.join(f'<tr>{spacer.join(line)}</tr>' for line in lines)}</table>"
    assert rows_of(page, examples=ENGLISH[:6:2], columns=COLUMNS) == ENGLISH[:11]


def test_a_header_that_repeats_cuts_no_row_whose_halves_are_both_wanted():
    matches = [
        (a[1], str(n), b[1], str(n % 3)) for n, (a, b) in enumerate(zip(ENGLISH, ENGLISH[::-1], strict=True))
    ]
    page = grid(matches).replace("<table>", f"<table><tr>{'<th>Team</th><th>Goals</th>' * 2}</tr>")
    assert rows_of(page, examples=matches[3:6], columns=("home", "for", "away", "against")) == matches


@pytest.mark.parametrize(("bullet", "between"), [("* ", "\n"), ("", "\n\n")])
def test_a_value_that_wraps_in_plain_text_is_read_whole(bullet, between):
    lines = (f"{bullet}{year} - {author} - {title}" for title, author, year in BOOKS)
    text = between.join(fill(line, 38, subsequent_indent=" " * len(bullet)) for line in lines)
    assert "Things Fall\n" in text or "Things\n" in text
    assert rows_of(f"<pre>{text}</pre>", examples=[BOOKS[0], BOOKS[2], BOOKS[6]]) == BOOKS


@pytest.mark.parametrize("form", ["{0:30}{1:30}{2}\n", "{0}\n    {1}, {2}\n", "{0}\n{1}\n{2}\n\n"])
def test_lines_that_were_not_full_stay_lines(form):
    page = page_of(f"<pre>{each(form, BOOKS)}</pre>")
    assert Break.SOFT not in {line.before for line in page.lines}


def test_a_value_without_the_emphasis_that_the_examples_have_is_read():
    page = bullets(BOOKS[:11], "<b>{}</b> – {}, {}").replace(
        "</ul>", each("<li>{} – {}, {}</li>", BOOKS[11:])
    )
    assert rows_of(page) == BOOKS


def test_a_plain_table_is_read_without_numba(tmp_path):
    (page := tmp_path / "page.html").write_text(grid(BOOKS))
    script = f"""
import sys
from extraction import Examples, extract
table = extract(Examples(("title", "author", "year"), {tuple(BOOKS[:3])}), [{str(page)!r}])
print(len(table.rows), {{"numba", "scipy.sparse"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "16 set()\n"


def test_a_word_in_a_slot_of_numbers_is_unsure_and_asked_about():
    table = run(grid([*BOOKS, ("Untitled", "Anonymous", "unknown")]))
    assert [row.cells["year"].confidence >= 0.9 for row in table.rows] == [True] * len(BOOKS) + [False]
    assert [question.record for question in table.questions] == [len(BOOKS)]


def test_known_rows_show_where_a_record_starts_though_the_markup_says_otherwise():
    """Each paragraph has one book's year, and the next one's title."""
    page = "<p>" + each("{}</p><p>{}</p><p>{}\n", BOOKS) + "</p>"
    assert values(run(page, grid(BOOKS[:12])).sources[0].records) == BOOKS


def test_the_colour_codes_of_a_terminal_are_no_part_of_a_value():
    lines = "".join(f"\x1b[1;32m{title}\x1b[0m | {author} | {year}\x1b[K\n" for title, author, year in BOOKS)

    assert rows_of(f"<pre>{lines}</pre>") == BOOKS
