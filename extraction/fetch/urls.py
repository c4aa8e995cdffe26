"""URLs as typed or as redirected to -> the ASCII form that is sent."""

from string import punctuation
from urllib.parse import quote, urljoin, urlsplit

from w3lib.url import safe_url_string

from extraction.types import SourceError

MAX_URL_LENGTH = 8_000


def normalize_url(url: str) -> str:
    """Encode the host and path as a browser does, and drop the fragment."""
    if len(url) > MAX_URL_LENGTH:
        raise SourceError(f"The address is over {MAX_URL_LENGTH:,} characters long.")
    if not url.strip().lower().startswith(("http://", "https://")):
        raise SourceError("Only addresses that start with http:// or https:// can be fetched.")
    try:
        parts = urlsplit(safe_url_string(url.strip()))
        valid = bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise SourceError("The address is not a valid URL. Check its host name and port.")
    if "@" in parts.netloc:
        raise SourceError("An address with a user name or password is not fetched. Use a saved copy.")
    return parts._replace(path=parts.path or "/", fragment="").geturl()


def redirect_target(url: str, location: str) -> str:
    """Where a Location header leads from `url`."""
    try:
        # Headers arrive read as Latin-1; escaping their bytes keeps a raw UTF-8 address intact.
        return normalize_url(urljoin(url, quote(location, safe=punctuation, encoding="latin-1")))
    except (SourceError, ValueError):
        raise SourceError(
            f"The site redirects to {location[:200]!r}, which is not a plain http or https address."
        ) from None
