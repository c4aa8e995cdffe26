"""Every source gets learned, and none does harm."""

import json
from random import Random

import pytest

from extraction import Examples, InputError, extract
from extraction.formats import write_extraction
from tests.support.pages import BOOKS, COLUMNS, bullets, grid, rows_of, run, snapshots, values

FIRST = bullets(BOOKS[:9])
UNRELATED = bullets(
    [(f"{n}00 g", food) for n, food in enumerate(("flour", "butter", "brown sugar"), 1)], "{} {}"
)


@pytest.mark.parametrize("method", ["auto", "clique"])
def test_a_source_with_no_example_is_learned_from_its_overlap(method):
    table = run(FIRST, bullets(BOOKS[3:], "{2}. {1}: <i>{0}</i>"), method=method)
    assert table.sources[1].examples_found == ()
    assert values(table.sources[1].records) == BOOKS[3:]


def test_base_gives_nothing_for_a_source_with_no_example():
    source = run(FIRST, grid(BOOKS[3:]), method="base").sources[1]
    assert (source.records, bool(source.error)) == ((), True)


def test_learning_reaches_a_source_through_another():
    table = run(bullets(BOOKS[:7]), grid(BOOKS[3:12]), bullets(BOOKS[8:], "{1} | {0} | {2}"))
    assert values(table.rows) == BOOKS


def test_a_column_that_a_source_lacks_stays_empty_there():
    table = run(
        FIRST, bullets([(t, a, n) for n, (t, a, _) in enumerate(BOOKS[3:], 100)], "{} – {} [{} votes]")
    )
    assert values(table.sources[1].records) == [(title, author, "") for title, author, _ in BOOKS[3:]]


def test_a_column_that_a_source_abbreviates_is_found():
    levels = [(t, ("Easy", "Medium", "Hard")[n % 3]) for n, (t, _, _) in enumerate(BOOKS)]
    short = [(title, level[0]) for title, level in levels[3:]]
    table = run(grid(levels[:12]), bullets(short, "{} [{}]"), examples=levels[:3], columns=("title", "level"))
    assert values(table.sources[1].records, table.columns) == short


def test_a_description_that_each_source_words_for_itself_is_found():
    sentences = [
        "A slow study of life in a provincial town.",
        "One man goes looking for gold and finds his family.",
        "He is arrested one morning and never learns why.",
        "The first wife gets to tell her side of it.",
        "A day in London, ending with a party.",
        "Nobody sees him, and he explains how that came about.",
        "Eight years on, she has a second chance.",
        "A proud man watches his village change.",
        "The lawsuit outlives nearly everyone in it.",
        "Rats die first, and then the gates are shut.",
        "A poem, with notes by a neighbour who is mad.",
        "Two sisters are raised by an aunt who drifts.",
    ]
    ours = [(book[0], sentence) for book, sentence in zip(BOOKS, sentences, strict=False)]
    theirs = [(book[0], sentence) for book, sentence in zip(BOOKS[3:], sentences[:2:-1], strict=False)]
    pages = grid(ours), bullets(theirs, "<b>{}</b>: {}")
    table = run(*pages, examples=ours[:3], columns=("title", "review"))
    assert values(table.sources[1].records, table.columns) == theirs


def test_an_unrelated_page_adds_no_rows_and_is_named():
    table = run(FIRST, UNRELATED)
    assert values(table.rows) == BOOKS[:9]
    assert "No list on the page holds an example" in table.sources[1].error


def test_another_book_by_an_examples_author_is_not_that_example():
    table = run(FIRST, bullets([*BOOKS[3:], ("Silas Marner", "George Eliot", "1861")]))
    assert table.sources[1].examples_found == ()


def test_the_order_of_sources_and_examples_changes_no_value_or_confidence():
    pages = [FIRST, grid(BOOKS[3:]), bullets(BOOKS[1:12], "{1}: {0}")]

    def cells(table):
        return sorted([(c.value, c.confidence) for c in row.cells.values()] for row in table.rows)

    assert cells(run(*pages)) == cells(run(*pages[::-1], examples=BOOKS[2::-1]))


def test_examples_that_match_nothing_get_the_nearest_text():
    table = run(FIRST, examples=[("Bleak Mouse Hunt", "Carl Dix", "")], match_columns=False)
    assert table.rows == ()
    assert "None of the examples" in table.notes[0]
    assert "Bleak House by Charles Dickens" in table.notes[1]


@pytest.mark.parametrize(
    ("options", "cause"), [({"method": "best"}, "no method"), ({"key": ["isbn"]}, "not one")]
)
def test_a_wrong_option_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        extract(Examples(COLUMNS, tuple(BOOKS[:3])), snapshots([FIRST]), **options)


def test_a_table_with_a_source_that_holds_no_example_is_written_as_json():
    table = extract(Examples(COLUMNS, tuple(BOOKS[:3])), snapshots([bullets(BOOKS[:12]), grid(BOOKS[4:])]))
    sources = json.loads(write_extraction(table, "json"))["sources"]
    assert [(each["examples_found"], each["needs_example"]) for each in sources] == [
        ([0, 1, 2], False),
        ([], False),
    ]


@pytest.mark.parametrize("seed", [6, 9, 17])
def test_a_record_that_shares_a_maker_and_a_word_with_an_example_is_not_taken_for_it(seed):
    random = Random(seed)
    kinds, things = "Fjord Cedar Ember Tundra Raven Onyx Amber Sable", "Mirror Kettle Vase Stool Basket Rug"
    makers = ("Casa Verde", "Nordhaus", "Brightwell", "Maison Lune", "Okuda", "Tamm")
    names = random.sample([f"{kind} {thing}" for kind in kinds.split() for thing in things.split()], 35)
    rows = [
        (name, random.choice(makers), f"${random.randint(10, 300)}.{random.choice(('00', '99'))}")
        for name in names
    ]
    form = '<h2><a href="/">{}</a></h2><span class="brand">{}</span> <span class="price">{}</span>'
    assert rows_of(bullets(rows[:20], form), bullets(rows[15:], form), examples=rows[:3]) == rows
