"""Distinct rows stay distinct, in any number of sources and spellings."""

import random
from datetime import date, timedelta
from itertools import product

import pytest

from extraction.resolve.merge import merge
from extraction.resolve.typed_columns import with_typed_readings
from extraction.types import Examples, Reading, Record, SourceResult, Span
from extraction.values.parse import Context

TYPES = {"name": "text", "day": "date", "price": "money"}
NAMES = [
    ["City Council", "Planning Board", "Library Board"],
    ["Cable 1.5 m", "Cable 15 m", "Cable 1.5 cm", "Cable 150 m", "Cable 0.5 m"],
    ["Grade A", "Grade A+", "Grade A-", "Grade B"],
    ["Room 101", "Room 110", "Room 011", "Room -1", "Room 1"],
    ["Rocky", "Rocky II", "Rocky III", "Rocky IV"],
]
DAYS = ["{:%Y-%m-%d}", "{0:%B} {0.day}, {0.year}", "{0.day} {0:%b} {0.year}"]
PRICES = ["${:,.2f}".format, "{:.2f} USD".format, lambda price: f"{price:.2f} $".replace(".", ",")]


def merged(*sources, key=()):
    def record(row):
        cells = {name: Reading(value, 0.9, Span(0, 1)) for name, value in zip(TYPES, row, strict=True)}
        return Record(" ".join(row), (), cells)

    results = [SourceResult(str(n), tuple(map(record, rows))) for n, rows in enumerate(sources)]
    examples = Examples(tuple(TYPES), (sources[0][0],))
    results = with_typed_readings(examples, TYPES, results, [Context()] * len(results), ())
    return merge(examples, results, range(len(sources)), key)


def spelled(things, rng):
    case, day, price = rng.choice([str, str.upper]), rng.choice(DAYS), rng.choice(PRICES)
    return [(case(name), day.format(when), price(cost)) for name, when, cost in things]


@pytest.mark.parametrize("key", [(), ("name", "day")])
def test_no_row_holds_two_things(key):
    for seed in range(60):
        rng = random.Random(seed)
        days = [date(2031, 1, 4) + timedelta(rng.choice([1, 7, 14]) * n) for n in range(rng.randint(1, 8))]
        grid = list(product([name for own in rng.sample(NAMES, 2) for name in own], set(days)))
        things = [(*pair, rng.choice([9.99, 15, 1299])) for pair in sorted(grid) if rng.random() < 0.7]
        lists = [rng.sample(things, rng.randint(1, len(things))) for _ in range(rng.randint(1, 5))]
        rows = merged(*(spelled(own, rng) for own in lists), key=key).rows
        held = [{lists[source][record] for source, record in row.records} for row in rows]
        assert [own for own in held if len(own) > 1] == [], seed
        if key:
            assert len(rows) == len({thing for own in lists for thing in own}), seed


def test_the_same_meetings_in_two_spellings_join():
    things = [(name, date(2031, month, 7), 15) for name in NAMES[0] for month in range(1, 13)]
    rows = merged(spelled(things, random.Random(1)), spelled(things, random.Random(5))).rows
    assert [len(row.records) for row in rows] == [2] * len(things)


def test_sources_that_share_only_a_common_title_keep_both_rows_and_ask():
    def source(town, day):
        names = ["Budget Hearing", *(f"{town} {body}" for body in NAMES[0])]
        return [(name, f"2031-03-{day + n:02}", f"${day + n}.00") for n, name in enumerate(names)]

    assert len(merged(source("Alder", 1), source("Birchwood", 11)).rows) == 8


def test_a_near_name_with_all_else_equal_is_offered_as_a_duplicate():
    shared = [(f"{name} Session", f"2031-03-{n + 10}", f"${n}.50") for n, name in enumerate(NAMES[0])]
    one, other = ("Harbour Walk", "2031-05-04", "$17.25"), ("Harbour Walk Tour", "2031-05-04", "$17.25")
    rows, _, duplicates = merged([*shared, one], [*shared, other])
    assert [{rows[n].cells["name"].value for n in (d.row, d.other)} for d in duplicates] == [
        {one[0], other[0]}
    ]
    assert min(row.cells["name"].confidence for row in rows[3:]) < 0.9 * rows[0].cells["name"].confidence


def test_votes_sum_to_one_and_a_misspelling_is_a_dispute():
    row = ("A Prayer for Owen Meany", "2031-05-04", "$17.25")
    (joined,) = merged([row], [("A Prayer for Owen Meaney", "4 May 2031", "17,25 $")]).rows
    name = joined.cells["name"]
    assert name.support + name.alternatives[0].support == pytest.approx(1)
    assert [cell.is_disputed for cell in joined.cells.values()] == [True, False, False]


def test_a_long_list_joins_its_copy_though_only_a_number_tells_its_rows_apart():
    rows = [("Board", f"2031-01-{n % 28 + 1:02}", f"${n}.00") for n in range(600)]
    assert len(merged(rows, rows).rows) == len(rows)
