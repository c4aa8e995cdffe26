"""A table's cells counted against right answers."""

from itertools import permutations

import pytest

from extraction import Examples, InputError
from extraction.checks.answers import AnswerKey
from tests.support.pages import grid, run

COLUMNS = ("item", "day", "price")
SALES = [
    ("Steel kettle", "March 14, 2031", "$1,299.00"),
    ("Oak board", "March 15, 2031", "$18.95"),
    ("Linen apron", "March 15, 2031", "$1.50"),
    ("Iron pan", "March 17, 2031", "$18.95"),
    ("Pepper mill", "March 17, 2031", "$9.75"),
]
EXAMPLES = Examples(COLUMNS, tuple(SALES[:2]))


@pytest.fixture(scope="module")
def table():
    return run(grid(SALES), columns=COLUMNS, examples=EXAMPLES.rows)


def count(table, answers, order=(0, 1, 2), *, is_complete=True):
    columns, *rows = ([row[at] for at in order] for row in (COLUMNS, *answers))
    return AnswerKey(EXAMPLES, columns, rows, is_complete=is_complete).count(table)


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2), (1,), (2,)])
def test_a_perfect_table_is_all_right_though_its_values_repeat(table, order):
    assert count(table, SALES, order) == (3 * len(order),) * 3


def test_the_order_of_columns_and_rows_changes_nothing(table):
    answers = [*SALES[:3], ("Iron pan", "May 1, 2031", "$2.00"), ("Tea cosy", "May 2, 2031", "$9.75")]
    counts = {count(table, rows, o) for o in permutations(range(3)) for rows in (answers, answers[::-1])}
    assert counts == {(4, 9, 9)}


@pytest.mark.parametrize(
    ("day", "price", "right"),
    [
        ("2031-03-15", "1.5", 3),
        ("2031-03-16", "1.5", 2),
        ("15 Mar 2031", "$150", 2),
        ("15.3.2031", "€1.50", 2),
    ],
)
def test_values_are_compared_by_type(table, day, price, right):
    assert count(table, [("linen APRON", day, price)], is_complete=False) == (right, 3, 3)


def test_answers_that_are_only_the_examples_in_any_spelling_are_refused(table):
    with pytest.raises(InputError, match="only the examples"):
        count(table, [("Steel kettle", "2031-03-14", "1299"), SALES[1]])
