from dataclasses import replace

import pytest

from extraction.agreement.key import Listed, infer_key
from extraction.resolve.merge import merge
from extraction.types import Examples, Reading, Record, SourceResult, Span
from extraction.values.compare import Value
from tests.support.pages import BOOKS, COLUMNS, values


def merged(*sources, columns=COLUMNS, key=(), confidence=0.9, copies=()):
    def record(source, row):
        cells = {c: Reading(v, confidence, Span(0, 1)) for c, v in zip(columns, row, strict=True) if v}
        return Record(f"{row} in style {0 if source in copies else source}", (), cells)

    results = [SourceResult(str(n), tuple(record(n, row) for row in rows)) for n, rows in enumerate(sources)]
    examples = Examples(columns, tuple(sources[0][:3]))
    return merge(examples, results, range(len(sources)), key)[:2]


def extra_rows(one, other, **options):
    rows, _ = merged([*BOOKS, *one], [*BOOKS[2:], *other], **options)
    return values(rows)[len(BOOKS) :]


WOLF_HALL = ("Wolf Hall", "Hilary Mantel", "2009")
DUNE = ("Dune", "Frank Herbert", "1965")


@pytest.mark.parametrize(
    "spelling",
    [
        ("WOLF HALL", "Mantel, Hilary", "2009"),
        ("Wolf Hall: A Novel", "H. Mantel", ""),
        ("Wolf Hall: 2 Kings", "Hilary Mantel", "2009"),
        ("Wolf Halll", "Hilary Mantel", "2009"),
        ("Wolf Hall", "", ""),
    ],
)
def test_spellings_of_one_thing_join_in_the_examples_form(spelling):
    assert extra_rows([WOLF_HALL], [spelling]) == [WOLF_HALL]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (DUNE, ("Dune Messiah", "Frank Herbert", "")),
        (("Rocky II", "Sylvester Stallone", ""), ("Rocky III", "Sylvester Stallone", "")),
        (("Dune", "Frank Herbert", ""), ("Dune: Part 2", "Frank Herbert", "")),
        (("Foundation", "Isaac Asimov", ""), ("Second Foundation", "Isaac Asimov", "")),
        (("Let It Be", "The Beatles", ""), ("Let It Be", "The Replacements", "")),
        (("Learning C", "Ann Lee", ""), ("Learning C++", "Ann Lee", "")),
        (
            ("Earthsea: The Tombs", "Ursula Le Guin", ""),
            ("Earthsea: The Farthest Shore", "Ursula Le Guin", ""),
        ),
    ],
)
def test_different_things_with_like_names_stay_apart(one, other):
    assert extra_rows([one], [other]) == [one, other]


def test_two_john_adamses_stay_apart_and_each_finds_his_own():
    terms = [
        ("George Washington", "1789", "1797"),
        ("John Adams", "1797", "1801"),
        ("James Monroe", "1817", "1825"),
    ]
    son = ("John Adams", "1825", "1829")
    rows, _ = merged(terms, [son, terms[0], terms[2]], [son, terms[1]], columns=("name", "from", "to"))
    assert [len(row.records) for row in rows] == [2, 2, 2, 2]


def test_two_wins_by_one_person_stay_apart():
    wins = [(author, str(1990 + n)) for n, (_, author, _) in enumerate(BOOKS)] + [("Toni Morrison", "2012")]
    rows, _ = merged(wins, wins[1:], columns=("winner", "year"))
    assert values(rows, ("winner", "year")) == wins


def test_a_repeat_on_one_page_joins_only_if_it_is_the_same_record():
    rows, _ = merged([*BOOKS, BOOKS[4], ("Mrs Dalloway", "Marleen Gorris", "1997")])
    assert len(rows) == len(BOOKS) + 1


def test_two_records_of_one_source_that_differ_in_any_value_are_two_rows():
    ours = [(title, f"a novel by {author}") for title, author, _ in BOOKS]
    theirs = [(title, f"first out in {year}") for title, _, year in BOOKS]
    rows, _ = merged([*ours, ("Nostromo", "silver and revolution")], theirs, columns=("title", "gloss"))
    glosses = [row.cells["gloss"].value for row in rows if row.cells["title"].value == "Nostromo"]
    assert {"a novel by Joseph Conrad", "silver and revolution"} <= set(glosses)
    assert len(rows) - len(glosses) == len(BOOKS) - 1
    for one, other in [("A-", "A+"), ("4.7%", "4.7"), ("", "@"), ("-5", "5")]:
        assert len(merged([("Kim", one), ("Kim", other), ("Emma", one)], columns=("title", "mark"))[0]) == 3


def test_an_amount_in_the_first_column_is_not_taken_for_the_name():
    def key(*typed):
        rows = [(Value(text, text), Value(title)) for text, (title, _, _) in zip(typed, BOOKS, strict=False)]
        return infer_key(Listed(rows, [0] * len(rows)))

    assert (key("4.50", "12.00", "7.25"), key("1901", "1902", "1903")) == ((1,), (0,))


def test_the_key_is_inferred_and_can_be_overridden():
    assert merged(BOOKS, BOOKS[2:])[1] == ("title",)
    rows, key = merged(BOOKS, BOOKS[2:], key=("year",))
    assert (key, len(rows)) == (("year",), len({year for _, _, year in BOOKS}))


def test_disagreement_keeps_each_value_with_its_supporters_apart_from_doubt_about_the_reading():
    rows, _ = merged(
        [DUNE, *BOOKS], [DUNE, *BOOKS], [("Dune", "Frank Herbert", "1966"), *BOOKS], confidence=1.0
    )
    year, title = rows[0].cells["year"], rows[0].cells["title"]
    assert (year.value, [m.source for m in year.mentions]) == ("1965", [0, 1])
    assert [(a.value, [m.source for m in a.mentions]) for a in year.alternatives] == [("1966", [2])]
    assert (year.reading, year.support) == (1, pytest.approx(2 / 3))
    assert year.confidence < title.confidence


def test_a_copy_is_no_second_witness():
    def title(*sources, **options):
        return replace(merged(*sources, confidence=0.7, **options)[0][0].cells["title"], mentions=())

    assert title(BOOKS, BOOKS, copies=(1,)) == title(BOOKS)
    assert title(BOOKS, BOOKS).confidence > title(BOOKS).confidence
