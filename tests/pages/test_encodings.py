"""Text that older versions of the libraries misread. `make test-lowest` holds their bounds by these."""

import pytest

from extraction.pages.parse import parse
from extraction.types import Snapshot


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ("<!-- <meta charset=koi8-r> --><p>Brontë".encode(), "text/html"),
        ("<meta charset=utf-16><p>Brontë".encode(), "text/html"),
        ("<p>Brontë".encode("cp1252"), 'text/html; charset="windows-1252"'),
    ],
)
def test_a_pages_encoding_is_found_as_a_browser_finds_it(body, content_type):
    assert parse(Snapshot("page", body, content_type)).text == "Brontë"


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1", "UTF-16"])
@pytest.mark.parametrize("fault", ["", "<br>", "\x0b", "<x:y/>"])
def test_xml_keeps_its_letters_and_signs_even_after_a_fault(encoding, fault):
    items = f"<book><by>Austen{fault}</by></book><book><by>Brontë &amp; Gaskell &lt;3</by></book>"
    body = f'<?xml version="1.0" encoding="{encoding}"?><books>{items}</books>'.encode(encoding)

    assert parse(Snapshot("feed", body, "application/xml")).text == "Austen\nBrontë & Gaskell <3"
