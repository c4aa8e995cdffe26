"""A site's answer to a page request -> the page, or the reason why there is none."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import Message
from http.client import responses

import urllib3

from extraction.errors import SourceError
from extraction.fetch import blocks
from extraction.fetch.connection import Reply, read_body
from extraction.fetch.content import check_media_type, check_size, content_type_of
from extraction.fetch.errors import TransientError
from extraction.fetch.manners import retry_after
from extraction.fetch.urls import redirect_target
from extraction.types import Snapshot

_ADVICE = {
    401: "The page needs a login; use a copy saved from your browser.",
    404: "Check the address.",
    410: "The page has been removed.",
}
# Not implemented, wrong HTTP version, and a network's login page: asking again changes none of them.
_LASTING = (501, 505, 511)
_NEXT_LINK = re.compile(r"""<([^<>]{1,8000})>[^<]*?;\s*rel\s*=\s*"?(?:\w+ )*next(?![\w-])""", re.IGNORECASE)
_VALIDATOR = re.compile(r"[!-~][ -~]{0,499}")


@dataclass(frozen=True)
class Served:
    """A page as it was served, with what a browser needs beside its bytes."""

    snapshot: Snapshot
    headers: urllib3.HTTPHeaderDict
    address: str
    fragment: str = ""
    """That of the address which was asked for, or of the last redirect that had one."""


def read_page(name: str, url: str, reply: Reply, max_bytes: int) -> Served:
    """The page that `url` answered with, or a SourceError."""
    response = reply.response
    blocks.check_headers(response.status, response.headers)
    media_type, charset = _declared_type(response)
    if response.status not in (200, 203):
        start = b""
        # The status is the better reason, where the body is broken too.
        with suppress(SourceError, OSError, EOFError, urllib3.exceptions.HTTPError):
            start = read_body(response, blocks.MAX_CHALLENGE_BYTES + 1)
        blocks.check_body(start, f"{media_type}; charset={charset}" if charset else media_type)
        raise status_error(response)
    check_media_type(media_type)
    check_size(response.length_remaining or 0, max_bytes)
    body = read_body(response, max_bytes + 1)
    check_size(len(body), max_bytes)
    content_type = content_type_of(body, media_type, charset)
    blocks.check_body(body, content_type)
    etag, last_modified = (_validator(response.headers.get(field, "")) for field in ("ETag", "Last-Modified"))
    onward = _NEXT_LINK.search(response.headers.get("Link", ""))
    snapshot = Snapshot(
        name,
        body,
        content_type,
        url,
        etag,
        last_modified,
        fetched_at=datetime.now(UTC),
        next_link=onward[1] if onward else "",
    )
    return Served(snapshot, response.headers, reply.address)


def redirect_of(url: str, response: urllib3.HTTPResponse) -> str:
    """Where the answer redirects to, or ""."""
    if response.status not in response.REDIRECT_STATUSES:
        return ""
    locations = set(filter(None, response.headers.getlist("Location")))
    if len(locations) > 1:
        raise SourceError("The site redirects to several addresses at once. Use the final address.")
    return redirect_target(url, locations.pop()) if locations else ""


def status_error(response: urllib3.HTTPResponse) -> SourceError:
    """Names a status that brings no page, with a way on."""
    status = f"{response.status} {responses.get(response.status, '')}".strip()
    otherwise = "Try again later." if response.status >= 500 else "Check the address in your browser."
    return failure(f"The site answered {status}. {_ADVICE.get(response.status, otherwise)}", response)


def failure(message: str, response: urllib3.HTTPResponse) -> SourceError:
    """The error for an answer's status: a TransientError where another try may help."""
    if response.status == 429 or (response.status >= 500 and response.status not in _LASTING):
        return TransientError(message, response.status, retry_after(response.headers))
    return SourceError(message)


def conditions(url: str, previous: Snapshot | None) -> dict[str, str]:
    """The headers that ask `url` whether `previous` still holds. Only the address that gave it is asked."""
    if previous is None or previous.is_rendered or previous.url != url:
        return {}
    fields = {"If-None-Match": previous.etag, "If-Modified-Since": previous.last_modified}
    return {name: value for name, value in fields.items() if _validator(value)}


def _validator(value: str) -> str:
    return value if _VALIDATOR.fullmatch(value) else ""


def _declared_type(response: urllib3.HTTPResponse) -> tuple[str, str | None]:
    # Of a repeated header, browsers take the last.
    value = (response.headers.getlist("Content-Type") or [""])[-1]
    header = Message()
    header["Content-Type"] = value
    charset = header.get_content_charset("")
    media_type = re.split("[;,]", value)[0].strip().lower()
    return media_type, charset if re.fullmatch(r"[\w-]{1,40}", charset) else None
