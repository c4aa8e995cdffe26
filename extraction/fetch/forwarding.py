"""Pages that redirect by `<meta http-equiv="refresh">`."""

import re
from string import punctuation
from urllib.parse import quote

from bs4 import BeautifulSoup
from w3lib.encoding import html_to_unicode

from extraction.fetch.substance import substance_of
from extraction.fetch.urls import redirect_target
from extraction.types import Snapshot

# A longer delay is a session's time-out or a slide show.
_MAX_DELAY = 10
_MAX_BYTES = 500_000
_HINT = re.compile(r"""http-equiv\s*=\s*["']?refresh""", re.IGNORECASE)
_CONTENT = re.compile(
    r"""\s*(\d{1,9})(?:\.\d*)?[\s;,]+(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.IGNORECASE
)


def forwarding_target(page: Snapshot) -> str:
    """Where a page that has no list soon sends its reader, or "". Raises SourceError as a redirect does."""
    if "html" not in page.content_type or len(page.body) > _MAX_BYTES:
        return ""
    _, html = html_to_unicode(page.content_type, page.body)
    if not _HINT.search(html):
        return ""
    root = BeautifulSoup(html, "lxml")
    # One inside <noscript> turns away those who cannot run the scripts that build the list.
    tag = root.select_one('meta[http-equiv="refresh" i]:not(noscript *)')
    found = _CONTENT.match(str(tag.get("content", ""))) if tag else None
    if not found or int(found[1]) > _MAX_DELAY:
        return ""
    address, substance = (found[2] or found[3] or found[4] or "").strip(), substance_of(root)
    if not address or substance.has_records or not substance.is_slight:
        return ""
    base = root.find("base", href=True)
    target = _resolve(_resolve(page.url, str(base["href"])) if base else page.url, address)
    return "" if target == page.url else target


def _resolve(url: str, address: str) -> str:
    return redirect_target(url, quote(address.strip(), safe=punctuation, errors="replace"))
