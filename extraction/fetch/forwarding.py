"""Pages that redirect by a `Refresh` header, or by `<meta http-equiv="refresh">`."""

import re
from string import punctuation
from urllib.parse import quote

from bs4 import BeautifulSoup
from w3lib.encoding import html_to_unicode

from extraction.fetch.substance import substance_of
from extraction.fetch.urls import redirect_target, with_encoded_query
from extraction.types import Snapshot

# A longer delay is a session's time-out or a slide show.
_MAX_DELAY = 10
_MAX_BYTES = 500_000
_NOTICE_LINES = 2
"""Plain text with more lines may be a list."""
_HINT = re.compile(r"""http-equiv\s*=\s*["']?refresh""", re.IGNORECASE)
_CONTENT = re.compile(
    r"""\s*(\d{1,9}|(?=\.))(?:\.[\d.]*)?[\s;,]+(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.IGNORECASE
)


def forwarding_target(page: Snapshot, header: str = "") -> str:
    """Where a page that has no list soon sends its reader, or "". Raises SourceError as a redirect does."""
    if "html" not in page.content_type or len(page.body) > _MAX_BYTES:
        is_notice = (
            page.content_type.startswith("text/plain") and page.body.strip().count(b"\n") < _NOTICE_LINES
        )
        return _unless_itself(page, _soon(header)) if is_notice else ""
    encoding, html = html_to_unicode(page.content_type, page.body)
    if not (header or _HINT.search(html)):
        return ""
    root = BeautifulSoup(html, "lxml")
    if (substance := substance_of(root)).has_records or not substance.is_slight:
        return ""
    if address := _soon(header):
        return _unless_itself(page, address)
    # One inside <noscript> turns away those who cannot run the scripts that build the list.
    tag = root.select_one('meta[http-equiv="refresh" i]:not(noscript *)')
    if not (address := _soon(str(tag.get("content", ""))) if tag else ""):
        return ""
    base = root.find("base", href=True)
    start = _resolve(page.url, str(base["href"])) if base else page.url
    return _unless_itself(page, _resolve(start, with_encoded_query(address, encoding)))


def _soon(refresh: str) -> str:
    found = _CONTENT.match(refresh)
    is_soon = found and int(found[1] or 0) <= _MAX_DELAY
    return (found[2] or found[3] or found[4] or "").strip() if found and is_soon else ""


def _unless_itself(page: Snapshot, address: str) -> str:
    target = redirect_target(page.url, address)
    return "" if target.partition("#")[0] == page.url else target


def _resolve(url: str, address: str) -> str:
    return redirect_target(url, quote(address.strip(), safe=punctuation, errors="replace"))
