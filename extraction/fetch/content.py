"""Whether some bytes are HTML, plain text, JSON, XML, a PDF, or nothing that can be a source."""

import re

from w3lib.encoding import html_to_unicode

from extraction.errors import SourceError
from extraction.fetch.errors import EmptyPageError

HTML = "text/html"
TEXT = "text/plain"
JSON = "application/json"
XML = "application/xml"
PDF = "application/pdf"
ZIP = "application/zip"
ZIP_START = b"PK\x03\x04"

_READABLE = {
    HTML: HTML,
    "application/xhtml+xml": "application/xhtml+xml",
    TEXT: TEXT,
    "text/csv": TEXT,
    "text/markdown": TEXT,
    "text/tab-separated-values": TEXT,
    "application/x-ndjson": JSON,
}
_FAMILY = re.compile(r"(?:application|text)/(?:[\w.-]+[+-])?(json|xml)(?:l|-?lines)?")
# What these say is not trusted, since servers give them to any file.
_UNDECLARED = ("", "application/octet-stream", "binary/octet-stream", PDF, "application/x-pdf")

_SAMPLE_BYTES = 65_536
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
# Compressed or random bytes hold about twice this; a page with a stray NUL, far less.
_MAX_CONTROL_SHARE = 0.05
# Documents that begin as text would, or that deserve to be named.
_SIGNATURES = {b"{\\rtf": "an RTF document", ZIP_START: "an Office or ZIP file"}
# Angle brackets alone, as around an e-mail address, don't make markup.
_MARKUP = re.compile(
    r"<!doctype\s+html|</[a-z][a-z0-9]*\s*>|<(?:html|body|table|tr|ul|ol|li|dl|div|pre|p|br)(?:\s[^<>]*|/)?>",
    re.IGNORECASE,
)
_LIKE_JSON = re.compile(r"""\s*(?:\[\s*)*(?:\{\s*"[^"\n]*"\s*:|\[\s*"[^"\n]*"\s*,)""")
_PROLOG = r"\s*(?:<\?[^<>]*>\s*|<!--.*?-->\s*)*+"
_LIKE_XML = re.compile(
    rf"(?=\s*<\?xml){_PROLOG}<(?!!doctype\s+html|html)|{_PROLOG}<(?:rss|feed)\s", re.I | re.S
)
_LIKE_XHTML = re.compile(rf"{_PROLOG}<(?:!doctype\s+html|html)", re.IGNORECASE | re.DOTALL)
_PDF_START = 1024
"""Readers look so far for a PDF's header."""


def check_media_type(media_type: str) -> None:
    """Refuse a declared type that cannot be read."""
    if media_type not in _READABLE and media_type not in _UNDECLARED and not _FAMILY.fullmatch(media_type):
        raise _not_a_page(repr(media_type[:80]))


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise SourceError(
            f"The page is too large: the limit is {limit / 1e6:g} MB. Use just the part that holds the list."
        )


def content_type_of(body: bytes, media_type: str = "", charset: str | None = None) -> str:
    """A snapshot's content type: the declared one, or else what the body looks like."""
    if not body.strip():
        raise EmptyPageError("The page is empty.")
    if re.search(rb"(?m)^%PDF-\d", body[:_PDF_START]):
        return PDF
    for signature, kind in _SIGNATURES.items():
        if body.startswith(signature):
            raise _not_a_page(kind)
    parameter = f"; charset={charset}" if charset else ""
    _, sample = html_to_unicode(TEXT + parameter, body[:_SAMPLE_BYTES])
    if len(_CONTROL.findall(sample)) > _MAX_CONTROL_SHARE * len(sample):
        raise _not_a_page("binary data")
    return _media_type(sample, media_type) + parameter


def _media_type(sample: str, declared: str) -> str:
    """Servers and people often call data HTML or text, so how it starts outranks those two."""
    if _LIKE_JSON.match(sample):
        return JSON
    if declared != "application/xhtml+xml" and (family := _FAMILY.fullmatch(declared)):
        if family[1] == "json":
            return JSON
        return "application/xhtml+xml" if _LIKE_XHTML.match(sample) else XML
    if _LIKE_XML.match(sample):
        return XML
    return _READABLE.get(declared, HTML if _MARKUP.search(sample) else TEXT)


def _not_a_page(kind: str) -> SourceError:
    return SourceError(
        f"This is {kind}, not HTML, text, JSON, XML or a PDF. Use a web page, or the list copied as text."
    )
