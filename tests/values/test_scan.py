"""Typed values in running text."""

import pytest

from extraction.values.scan import scan


def found(text, kind, language="en"):
    return [text[start:end] for own, start, end in scan(text, (language,)) if own == kind]


@pytest.mark.parametrize(
    ("text", "kind", "values"),
    [
        ("Filed March 4, 2031 by the clerk", "date", ["March 4, 2031"]),
        ("From 2031-03-04 to 4 April 2031", "date", ["2031-03-04", "4 April 2031"]),
        ("Posted 3 days ago in Lowick", "date", ["3 days ago"]),
        ("Was $1,200.50, now 9,99 €", "money", ["$1,200.50", "9,99 €"]),
        ("Case 31-4100 of 1998", "code", ["31-4100"]),
        ("Case 31-4100 of 1998", "year", ["1998"]),
        ("On 4 April 2031, 12 came", "number", ["12"]),
    ],
)
def test_each_kind_is_found_whole(text, kind, values):
    assert found(text, kind) == values


def test_month_names_are_those_of_the_language():
    assert found("Am 4. März 2031 um acht", "date", "de") == ["4. März 2031"]
