"""What an address says about its place in a run of pages."""

import re
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

_PAGE = (
    r"(?:page|paged|pg|pag|pagina|pagenum|pageno|pagenumber|pageindex|seite|strona|strana|sayfa|sida|side)"
)
_PAGE_KEY = re.compile(
    rf"(?:.*[\[._-]|cur|current)?{_PAGE}(?:[\[._-]+(?:no|nr|num|number|index|\d))?\]?|p|pn"
)
_OFFSET_KEY = re.compile(r"(?:.*[\[._-])?(?:start|offset|skip|from|first|startindex|limitstart)\]?")
_CURSOR_KEY = re.compile(
    r".*(?:cursor|token|after|before|marker|continue|pagefrom|max_id|updated-max)\]?|next"
)
_PAGE_IN_PATH = re.compile(
    rf"(?:[/_,-]{_PAGE}[/_=-]?|[/_-]p|/(?:index|list|default)[_-]?)(\d{{1,6}})(?=/|\.\w+$|$)"
)
_PATH_END = re.compile(r"(?:/(?:index|default))?(?:\.\w{2,5})?/*$")


class Place(NamedTuple):
    """An address without its paging, and the paging."""

    stem: tuple[str, ...]
    page: int | None = None
    offset: int | None = None
    cursor: str = ""

    @property
    def is_paged(self) -> bool:
        return self.page is not None or self.offset is not None or bool(self.cursor)


def place_of(url: str) -> Place:
    """Raises ValueError for a malformed address."""
    parts = urlsplit(url)
    path, page, offset, cursor, rest = unquote(parts.path), None, None, "", []
    if found := _PAGE_IN_PATH.search(path.lower()):
        path, page = path[: found.start()] + path[found.end() :], int(found[1])
    for pair in filter(None, parts.query.split("&")):
        key, _, value = unquote(pair.replace("+", " ")).partition("=")
        is_number = value.isdecimal() and len(value) < 10
        if is_number and _PAGE_KEY.fullmatch(key.lower()):
            page = int(value)
        elif is_number and _OFFSET_KEY.fullmatch(key.lower()):
            offset = int(value)
        elif _CURSOR_KEY.fullmatch(key.lower()):
            cursor += value
        elif value or "=" not in pair:
            rest.append(f"{key}={value}")
    return Place((site_of(url), _PATH_END.sub("", path.rstrip("/")), *sorted(rest)), page, offset, cursor)


def site_of(url: str) -> str:
    """The host and port, with or without `www.` and TLS. Raises ValueError for a malformed address."""
    parts = urlsplit(url)
    host = (parts.hostname or "").removeprefix("www.").encode("idna").decode()
    return host if parts.port in (None, 80, 443) else f"{host}:{parts.port}"


def identity_of(url: str) -> str:
    """Equal for spellings of one address."""
    parts = urlsplit(url)
    return unquote(f"{site_of(url)}{parts.path or '/'}?{'&'.join(sorted(parts.query.split('&')))}")
