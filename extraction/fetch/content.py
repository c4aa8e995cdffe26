"""Whether some bytes are HTML, plain text, or nothing that can be a source."""

import re

from w3lib.encoding import html_to_unicode

from extraction.types import SourceError

HTML = "text/html"
TEXT = "text/plain"

_READABLE = {
    HTML: HTML,
    "application/xhtml+xml": "application/xhtml+xml",
    TEXT: TEXT,
    "text/csv": TEXT,
    "text/markdown": TEXT,
    "text/tab-separated-values": TEXT,
}
_UNDECLARED = ("", "application/octet-stream")

_SAMPLE_BYTES = 65_536
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
# Compressed or random bytes hold about twice this; a page with a stray NUL, far less.
_MAX_CONTROL_SHARE = 0.05
# Documents that begin as text would, or that deserve to be named.
_SIGNATURES = {b"%PDF-": "a PDF", b"{\\rtf": "an RTF document", b"PK\x03\x04": "an Office or ZIP file"}
# Angle brackets alone, as around an e-mail address, don't make markup.
_MARKUP = re.compile(
    r"<!doctype\s+html|</[a-z][a-z0-9]*\s*>|<(?:html|body|table|tr|ul|ol|li|dl|div|pre|p|br)(?:\s[^<>]*|/)?>",
    re.IGNORECASE,
)


def check_media_type(media_type: str) -> None:
    """Refuse a declared type that is neither HTML nor text."""
    if media_type not in _READABLE and media_type not in _UNDECLARED:
        raise _not_a_page(repr(media_type[:80]))


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise SourceError(
            f"The page is too large: the limit is {limit / 1e6:g} MB. Use just the part that holds the list."
        )


def content_type_of(body: bytes, media_type: str = "", charset: str | None = None) -> str:
    """A snapshot's content type: the declared one, or else what the body looks like."""
    if not body.strip():
        raise SourceError("The page is empty.")
    for signature, kind in _SIGNATURES.items():
        if body.startswith(signature):
            raise _not_a_page(kind)
    parameter = f"; charset={charset}" if charset else ""
    _, sample = html_to_unicode(TEXT + parameter, body[:_SAMPLE_BYTES])
    if len(_CONTROL.findall(sample)) > _MAX_CONTROL_SHARE * len(sample):
        raise _not_a_page("binary data")
    return _READABLE.get(media_type, HTML if _MARKUP.search(sample) else TEXT) + parameter


def _not_a_page(kind: str) -> SourceError:
    return SourceError(f"This is {kind}, not HTML or text. Use a web page, or the list copied as text.")
