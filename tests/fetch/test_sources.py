import random

import pytest
from w3lib.encoding import html_to_unicode

from extraction.errors import SourceError
from extraction.fetch import snapshot_from_file, snapshot_from_paste, snapshot_from_upload
from extraction.types import Snapshot


@pytest.mark.parametrize(
    ("text", "media_type"),
    [
        ("<ul><li>Emma<li>Ulysses", "text/html"),
        ("Books: <b>Emma</b>", "text/html"),
        ("Emma<br/>Ulysses", "text/html"),
        ("Emma, 1815\nUlysses, 1922", "text/plain"),
        ("Sales <p@books.test>\n1 < 2 and 3 > 2", "text/plain"),
    ],
)
def test_a_paste_is_html_only_if_it_has_markup(text, media_type):
    assert snapshot_from_paste("Paste", text).content_type == f"{media_type}; charset=utf-8"


def test_a_pasted_page_is_not_garbled_by_its_own_charset():
    text = '<meta charset="windows-1251"><p>Война и мир</p>'
    snapshot = snapshot_from_paste("Paste", text)
    assert html_to_unicode(snapshot.content_type, snapshot.body)[1] == text


@pytest.mark.parametrize(
    ("name", "body", "content_type"),
    [
        ("list.HTML", b"Emma", "text/html"),
        ("list.txt", b"<p>Emma</p>", "text/plain"),
        ("list", b"<p>Emma</p>", "text/html"),
        ("list", "<p>Emma</p>".encode("utf-16"), "text/html"),
        ("list.md", b"- Emma", "text/plain"),
        ("list.html", b"<p>A page with one stray \x00 in its text</p>", "text/html"),
    ],
)
def test_an_upload_is_typed_by_its_name_or_else_its_content(name, body, content_type):
    assert snapshot_from_upload(name, body) == Snapshot(name, body, content_type)


REFUSED = {
    "empty": ("list.html", b""),
    "binary data": ("list.html", random.Random(2).randbytes(5000)),
    "Office or ZIP": ("list.docx", b"PK\x03\x04"),
    "web archive": ("list.mhtml", b"MIME-Version: 1.0"),
    "too large": ("list.html", b"x" * 10_000_001),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_is_no_page_is_refused_with_the_cause(cause, tmp_path):
    name, body = REFUSED[cause]
    (tmp_path / name).write_bytes(body)
    with pytest.raises(SourceError, match=cause):
        snapshot_from_file(tmp_path / name)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("absent.html", r"no such file\.$"),
        ("books.test/list", "start the address with https"),
        (".", "cannot be read"),
    ],
)
def test_a_wrong_path_is_explained(path, cause):
    with pytest.raises(SourceError, match=cause):
        snapshot_from_file(path)
