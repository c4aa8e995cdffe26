"""A value is found in any spelling, and never as another number."""

import pytest

from extraction.pages.model import Part
from extraction.records.entries import lay_out
from extraction.records.find import find_in_entry, find_on_page
from tests.support.pages import page_of


def found(value, html):
    """The longest whole match, which must be the same on the page and in its one entry."""
    page = page_of(f"<p>Kettle {html} left</p>")
    entry = lay_out(page, (Part(0, len(page.tokens)),))
    matches = [match for match in find_in_entry(entry, value) if match.is_whole]
    assert sorted(matches) == find_on_page(page, value, forgive_typos=True)
    return max((entry.quote(first, last) for first, last, _ in matches), key=len, default=None)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("2031-01-04", "January 4th, 2031"),
        ("2031-01-04", "4 Jan 2031"),
        ("2031-01-04", "1/4/31"),
        ("2031-01-04", "04.01.2031"),
        ("2031-01-04", "4. Januar 2031"),
        ("2031-01-04", "4 de enero de 2031"),
        ("2031-01-04", "2031年1月4日"),
        ("2031-01-04", "4 มกราคม 2574"),
        ("2031-01-04", "Jan 4th"),
        ("2031-01-04 00:00:00", "Jan 4, 2031"),
        ("2031-01-04T18:30", "Jan 4, 2031 at 6:30 PM"),
        ("January 4, 2031", "2031-01-04"),
        ("1/4/2031", "01/04/2031"),
        ("January 4", "4 Jan"),
        ("18:30", "6:30 PM"),
        ("18:00:00", "6pm"),
        ("6:30 PM", "18h30"),
        ("1871.0", "1871"),
        ("1299", "1,299.00"),
        ("1299", "1 299,00"),
        ("1299.5", "1’299.50"),
        ("129900", "1,29,900.00"),
        ("12.4", "12,40"),
        ("1.5 kg", "1,50 kg"),
        ("€12.4", "12,40 EUR"),
        ("1200", "1.2K"),
        ("7", "٧"),
    ],
)
def test_another_spelling_matches(value, text):
    assert found(value, text) == text


@pytest.mark.parametrize(
    ("value", "html", "text"),
    [
        ("2031-01-04", "<i>Saturday, 4 January 2031</i>", "Saturday, 4 January 2031"),
        ("2031-01-04", "A January 4, 2031 6:30 PM", "January 4, 2031"),
        ("12.4", "$12<sup>40</sup>", "1240"),
        ("0.047", "4.7%", "4.7"),
        ("-5.0", "–5", "5"),
        ("1815", "Emma,1815,12", "1815"),
        ("2031", "04.01.2031", "2031"),
        ("5551234", "555-1234", "555-1234"),
    ],
)
def test_a_match_has_the_value_and_no_more(value, html, text):
    assert found(value, html) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("1.5", "15"),
        ("15", "1,5"),
        ("5", "1.5"),
        ("299", "1,299"),
        ("2", "2,000"),
        ("-5", "5"),
        ("5", "−5"),
        ("Cable 1.5 m", "Cable 15 m"),
        ("Extension cable 15 m", "Extension cable 25 m"),
        ("$10.0", "€10"),
        ("5.0 kg", "5 lb"),
        ("1/12/2031", "11/2/2031"),
        ("2031-01-04", "January 4, 2030"),
        ("2031-01-04", "1/4/2030"),
        ("2031-01-04", "February 4, 2031"),
        ("06:30", "6:30 PM"),
    ],
)
def test_another_number_does_not_match(value, text):
    assert found(value, text) is None
