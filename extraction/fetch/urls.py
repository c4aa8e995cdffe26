"""URLs as typed or as redirected to -> the ASCII form that is sent."""

import re
from string import punctuation
from urllib.parse import quote, urlsplit

import ada_url

from extraction.errors import SourceError

MAX_URL_LENGTH = 8_000

_QUERY = re.compile(r"(?!mailto:|tel:)[^?#]*\?([^#]*)", re.IGNORECASE)
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")


def normalize_url(url: str) -> str:
    """Encode the host and path as a browser does, and drop the fragment."""
    if len(url) > MAX_URL_LENGTH:
        raise SourceError(f"The address is over {MAX_URL_LENGTH:,} characters long.")
    if not url.strip().lower().startswith(("http://", "https://")):
        raise SourceError("Only addresses that start with http:// or https:// can be fetched.")
    try:
        parts = urlsplit(ada_url.normalize_url(url.strip()))
        valid = bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise SourceError("The address is not a valid URL. Check its host name and port.")
    if "@" in parts.netloc:
        raise SourceError("An address with a user name or password is not fetched. Use a saved copy.")
    return parts._replace(fragment="").geturl()


def redirect_target(url: str, location: str) -> str:
    """Where an address in a header leads from `url`, with its own fragment if it has one."""
    try:
        # Headers arrive read as Latin-1; escaping their bytes keeps a raw UTF-8 address intact.
        target = ada_url.join_url(url, quote(location, safe=punctuation, encoding="latin-1"))
        return normalize_url(target) + "".join(target.partition("#")[1:])
    except (SourceError, ValueError):
        raise SourceError(
            f"The site redirects to {location[:200]!r}, which is not a plain http or https address."
        ) from None


def with_encoded_query(address: str, encoding: str) -> str:
    """A browser sends a link's query in the encoding of its page, and all else in UTF-8."""
    if address.isascii() or encoding.startswith("utf") or not (query := _QUERY.match(address)):
        return address

    def escaped(found: re.Match[str]) -> str:
        try:
            return quote(found[0].encode(encoding), safe=punctuation)
        except UnicodeError:
            return quote(f"&#{ord(found[0])};")

    return address[: query.start(1)] + _BEYOND_ASCII.sub(escaped, query[1]) + address[query.end(1) :]
