"""URL -> snapshot: follows redirects, asking robots.txt at each hop."""

import re
from email.message import Message
from http.client import responses

import urllib3

from extraction.fetch.connection import read_body, request
from extraction.fetch.content import check_media_type, check_size, content_type_of
from extraction.fetch.deadline import Deadline
from extraction.fetch.policy import FetchPolicy
from extraction.fetch.robots import Robots
from extraction.fetch.urls import normalize_url, redirect_target
from extraction.types import Snapshot, SourceError

_ADVICE = {
    401: "The page needs a login; use a copy saved from your browser.",
    403: "It refuses this program; if the page opens in your browser, use a saved copy.",
    404: "Check the address.",
    410: "The page has been removed.",
    429: "Wait a while, then try again.",
}


def fetch_url(url: str, policy: FetchPolicy) -> Snapshot:
    """Fetch one page, or raise SourceError with the cause."""
    return fetch_with_robots(url, policy, Robots(policy))


def fetch_with_robots(url: str, policy: FetchPolicy, robots: Robots) -> Snapshot:
    """As `fetch_url`, for a batch that shares what it knows of robots.txt files."""
    deadline = Deadline(policy.deadline)
    hops = [normalize_url(url)]
    while True:
        robots.check(hops[-1], deadline)
        with request(hops[-1], policy, deadline) as response:
            location = response.get_redirect_location()
            if not location:
                body, content_type = _read_page(response, policy.max_bytes)
                return Snapshot(url, body, content_type, hops[-1])
        target = redirect_target(hops[-1], location)
        if target in hops:
            raise SourceError("The site redirects in a loop; it may need cookies. Use a saved copy.")
        if len(hops) > policy.max_redirects:
            raise SourceError(f"The site redirects over {policy.max_redirects} times. Use the final address.")
        hops.append(target)


def _read_page(response: urllib3.HTTPResponse, max_bytes: int) -> tuple[bytes, str]:
    if response.status not in (200, 203):
        status = f"{response.status} {responses.get(response.status, '')}".strip()
        otherwise = "Try again later." if response.status >= 500 else "Check the address in your browser."
        raise SourceError(f"The site answered {status}. {_ADVICE.get(response.status, otherwise)}")
    media_type, charset = _declared_type(response)
    check_media_type(media_type)
    check_size(response.length_remaining or 0, max_bytes)
    body = read_body(response, max_bytes + 1)
    check_size(len(body), max_bytes)
    return body, content_type_of(body, media_type, charset)


def _declared_type(response: urllib3.HTTPResponse) -> tuple[str, str | None]:
    # Of a repeated header, browsers take the last.
    value = (response.headers.getlist("Content-Type") or [""])[-1]
    header = Message()
    header["Content-Type"] = value
    charset = header.get_content_charset("")
    media_type = re.split("[;,]", value)[0].strip().lower()
    return media_type, charset if re.fullmatch(r"[\w-]{1,40}", charset) else None
