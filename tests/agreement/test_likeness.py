import pytest

from extraction.values.compare import Likeness, Value, compare, likeness


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1.5 kg", "15 kg"),
        ("$10", "€10"),
        ("-5", "5"),
        ("<5", ">5"),
        ("2020-03-04", "2020-04-03"),
        ("Cable 1.5 m", "Cable 15 m"),
        ("December 7", "December 21"),
        ("C++", "C#"),
    ],
)
def test_numbers_signs_and_units_are_never_typos(one, other):
    assert likeness(one, other) == Likeness.DIFFERENT


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (Value("4.5", "4.5"), Value("4,50", "4.50"), Likeness.SAME),
        (Value("$10", "10", "$"), Value("10 USD", "10", "USD"), Likeness.SAME),
        (Value("$10", "10", "$"), Value("10 €", "10", "€"), Likeness.DIFFERENT),
        (Value("2031", "2031"), Value("4 May 2031", "2031-05-04"), Likeness.PART),
        (Value("May 4", "--05-04"), Value("5 April", "--04-05"), Likeness.DIFFERENT),
    ],
)
def test_typed_values_compare_by_meaning(one, other, expected):
    assert compare(one, other) == compare(other, one) == expected
