"""One value, in a column of its own."""

from datetime import datetime

import pytest

from extraction.values.formats import type_values
from extraction.values.parse import Context

FETCHED = Context(fetched_at=datetime(2031, 6, 15, 12))


def typed(text, kind, context=FETCHED):
    return type_values([text], kind, context).values.get(text)


@pytest.mark.parametrize(
    ("text", "form", "unit"),
    [
        ("$1,299.00", "1299.00", "$"),
        ("1.299,90 €", "1299.90", "€"),
        ("CHF 1'299.–", "1299", "CHF"),
        ("1 299,- Kč", "1299", "Kč"),
        ("Rs.1,29,900", "129900", "Rs."),
        ("1,299円", "1299", "円"),
        ("-0,25 €", "-0.25", "€"),
        ("-$5.00", "-5.00", "$"),
        ("12€40", "12.40", "€"),
        ("12,50 € *", "12.50", "€"),
        ("£12.50 inc. VAT", "12.50", "£"),
        ("$12.99/mo", "12.99", "$/mo"),
        ("4.5 out of 5 stars", "4.5", "/5"),
        ("7,5/10", "7.5", "/10"),
        ("5 %", "5", "%"),
        ("120 m²", "120", "m²"),
        ("١٢٫٥", "12.5", ""),
    ],
)
def test_a_number_keeps_its_digits_sign_and_unit(text, form, unit):
    assert typed(text, "money")[1:] == (form, unit, False)


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("Sept. 4th, 2031", "2031-09-04"),
        ("4-Jan-31", "2031-01-04"),
        ("1er janvier 2031", "2031-01-01"),
        ("4 stycznia 2031", "2031-01-04"),
        ("2031年1月4日", "2031-01-04"),
        ("Published: Jan 4, 2031", "2031-01-04"),
        ("25/12/99", "1999-12-25"),
        ("January 2031", "2031-01"),
        ("4 January", "--01-04"),
        ("Saturday, January 4, 2031 - 6:30pm", "2031-01-04T18:30"),
    ],
)
def test_a_date_has_the_parts_that_its_text_has(text, form):
    assert typed(text, "datetime").form == form


@pytest.mark.parametrize(
    ("text", "form"),
    [("6:30 p.m.", "18:30"), ("12:00 AM", "00:00"), ("noon", "12:00"), ("18.30 Uhr", "18:30")],
)
def test_a_time_is_on_the_24_hour_clock(text, form):
    assert typed(text, "time").form == form


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("3 days ago", "2031-06-12"),
        ("3 d", "2031-06-12"),
        ("vor 3 Tagen", "2031-06-12"),
        ("Posted about 1 week ago", "2031-06-08"),
        ("Yesterday at 14:30", "2031-06-14"),
    ],
)
def test_a_relative_date_is_approximate_and_needs_the_fetch_time(text, form):
    assert typed(text, "date")[1:] == (form, "", True)
    assert typed(text, "date", Context()) is None


def test_a_rounded_number_is_approximate():
    assert typed("$1.2M", "money")[1:] == ("1200000", "$", True)


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        *(("number", text) for text in ("007", "31-4100", "<5", "4th", "1.2.3", "12/5", "03/10")),
        *(("money", text) for text in ("$10 - $20", "From $12", "$12+", "Free")),
        *(("date", text) for text in ("Feb 30, 2031", "Jan 4-6, 2031", "May", "30+ days ago")),
        *(("date", text) for text in ("$317/mo", "5%/y", "40/h")),
        *(("time", text) for text in ("25:00", "6:30-8:00 PM")),
    ],
)
def test_a_code_a_bound_and_a_range_stay_text(kind, text):
    assert typed(text, kind) is None
