"""Where an API's or a feed's list goes on: by its next link, its cursor, or its page or offset parameter."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from w3lib.url import add_or_replace_parameter

from extraction.pages.links import is_web_address
from extraction.pages.model import resolve
from extraction.pages.paging import identity_of, place_of, site_of
from extraction.types import Snapshot

# Key paths are compared in lower case, with only their letters and the points between keys.
_NEXT = re.compile(r"(?:.*\.)?(?:odata)?next(?:page)?(?:url|uri|link|href)?(?:\.(?:href|url|uri))?")
_CURSORS = {
    "nextpagetoken": "pageToken",
    "nextcursor": "cursor",
    "nexttoken": "next_token",
    "endcursor": "after",
    "after": "after",
}
_MORE = re.compile(r"(?:.*\.)?(?:has)?(?:more|next)(?:page|pages|results|items)?")
_PAGE = re.compile(r"(?:.*\.)?(?:current)?page(?:number|num|no|index)?")
_PAGES = re.compile(r"(?:.*\.)?(?:(?:total|nb|num|max)?pages|pagecount|lastpage)")
_OFFSET = re.compile(r"(?:.*\.)?(offset|skip|start)")
_TOTAL = re.compile(r"(?:.*\.)?(?:total(?:count|results|items|records|elements|hits)?|numfound|nbhits)")
_SIZE = re.compile(r"(?:.*\.)?(?:limit|perpage|pagesize|size|rows)")
_MAX_DEPTH = 4


def next_url_in(data: Any, snapshot: Snapshot) -> str:
    """Only an address on the same site is taken."""
    facts, count = dict(_facts(data, "", 0)), _longest(data, 0)
    url = snapshot.url
    with suppress(ValueError):
        target = resolve(url, snapshot.next_link) if snapshot.next_link else _target(facts, count, url)
        if (
            is_web_address(target)
            and site_of(target) == site_of(url)
            and identity_of(target) != identity_of(url)
        ):
            return target
    return ""


def _target(facts: dict[str, Any], count: int, url: str) -> str:
    def stated(pattern: re.Pattern[str], among: dict[str, Any]) -> int | None:
        found = (own for key, own in among.items() if pattern.fullmatch(key) and str(own).isdecimal())
        return next(map(int, found), None)

    links = [own for key, own in facts.items() if _NEXT.fullmatch(key)]
    if link := next((own for own in links if isinstance(own, str) and re.match(r"https?://|[/?]", own)), ""):
        return resolve(url, link)
    if (links and not any(links)) or any(own is False for key, own in facts.items() if _MORE.fullmatch(key)):
        return ""
    query = dict(parse_qsl(urlsplit(url).query))
    for key, own in facts.items():
        if name := _CURSORS.get(key.rpartition(".")[2]):
            name = next((given for given in query if place_of(f"//x/?{given}=x").cursor), name)
            return add_or_replace_parameter(url, name, own) if own and isinstance(own, str) else ""
    places = {name: place_of(f"//x/?{name}={value}") for name, value in query.items()}
    total, pages = stated(_TOTAL, facts), stated(_PAGES, facts)
    size = stated(_SIZE, facts) or stated(_SIZE, {_plain(name): own for name, own in query.items()})
    if not count or (total is not None and count >= total):
        return ""
    has_end = total is not None or pages is not None or any(links) or any(map(_MORE.fullmatch, facts))
    offsets = [(name, place.offset) for name, place in places.items() if place.offset is not None]
    numbers = [(name, place.page) for name, place in places.items() if place.page is not None]
    if not offsets and not numbers and has_end:
        numbers = [("page", page)] if (page := stated(_PAGE, facts)) is not None else []
        keys = ((_OFFSET.fullmatch(key), str(own)) for key, own in facts.items())
        offsets = [(found[1], int(own)) for found, own in keys if found and own.isdecimal() and not numbers]
    for name, offset in offsets:
        is_last = total is not None and offset + count >= total
        return "" if is_last else add_or_replace_parameter(url, name, str(offset + count))
    for name, number in numbers:
        # Some APIs count pages from 0, so one that seems the last may have another after it.
        is_last = number >= pages if pages is not None else bool(total and size and number * size >= total)
        return "" if is_last else add_or_replace_parameter(url, name, str(number + 1))
    return ""


def _plain(key: str) -> str:
    return re.sub("[^a-z]", "", key.lower())


def _facts(value: Any, path: str, depth: int) -> Iterator[tuple[str, Any]]:
    """The plain values outside the records. A link that names its relation stands under that name."""
    members = value if isinstance(value, list) else [value]
    for link in members[:20]:
        if isinstance(link, dict) and link.get("rel", link.get("relation")) == "next":
            yield "next", link.get("href", link.get("url"))
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        for key, own in value.items():
            yield from _facts(own, f"{path}.{_plain(key)}".lstrip("."), depth + 1)
    elif not isinstance(value, dict | list):
        yield path, value


def _longest(value: Any, depth: int) -> int:
    """How many records the page has."""
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        return max((_longest(own, depth + 1) for own in value.values()), default=0)
    return len(value) if isinstance(value, list) else 0
