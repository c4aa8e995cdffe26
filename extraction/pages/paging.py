"""What an address says about its place in a run of pages."""

import re
from collections.abc import Collection, Iterable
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
_SIZE_KEY = re.compile(
    rf".*(?:per|par|por|pro|items|results|rows)[._-]?{_PAGE}\]?|.*{_PAGE}[\[._-]*(?:size|limit|len|length)\]?"
    r"|limit|size|rows|rpp"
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


class Step(NamedTuple):
    """From one address to another. What both have, such as `from=2020`, is no part of their paging."""

    here: Place
    there: Place
    has_other_size: bool

    @property
    def is_within_list(self) -> bool:
        return self.here.stem == self.there.stem

    @property
    def follows(self) -> bool:
        """Whether the page number goes up by one."""
        number = 1 if self.here.page is None else self.here.page
        return self.is_within_list and self.there.page == number + 1

    @property
    def rise(self) -> int | None:
        """By how much the page number changes, where both have one."""
        here, there = self.here.page, self.there.page
        return there - here if self.is_within_list and here is not None and there is not None else None

    @property
    def only_resizes(self) -> bool:
        return self.has_other_size and self.is_within_list and not self.there.is_paged

    @property
    def goes_back(self) -> bool:
        here, there = self.here, self.there
        if not self.is_within_list or there.cursor:
            return False
        if there.page is not None and (there.offset is None or there.page != (here.page or 0)):
            return there.page <= (here.page or 0)
        return here.is_paged if there.offset is None else there.offset <= (here.offset or 0)

    @property
    def may_count_down(self) -> bool:
        """Whether the offset may be an id or a year, which falls in a list that has the newest first."""
        return self.there.page is None and 1 < (self.there.offset or 0) < (self.here.offset or 0)


def step_between(url: str, target: str) -> Step:
    """Raises ValueError for a malformed address."""
    ours, theirs = _pairs(url), _pairs(target)
    differing = set(ours) ^ set(theirs)
    sizes = {pair for pair in differing if _SIZE_KEY.fullmatch(pair.partition("=")[0].lower())}
    differing -= sizes
    constant = _numbers_in_path(url) & _numbers_in_path(target)
    return Step(
        _place(url, (pair for pair in ours if pair in differing), constant),
        _place(target, (pair for pair in theirs if pair in differing), constant),
        bool(sizes),
    )


def place_of(url: str) -> Place:
    """By one address alone, which may take a filter for paging. Raises ValueError for a malformed one."""
    return _place(url, _pairs(url), ())


def _pairs(url: str) -> list[str]:
    return [unquote(pair.replace("+", " ")) for pair in urlsplit(url).query.split("&") if pair]


def _numbers_in_path(url: str) -> set[str]:
    return {found[0] for found in _PAGE_IN_PATH.finditer(unquote(urlsplit(url).path).lower())}


def _place(url: str, pairs: Iterable[str], constant: Collection[str]) -> Place:
    path, page, offset, cursor, rest = unquote(urlsplit(url).path), None, None, "", []
    if found := next(
        (each for each in _PAGE_IN_PATH.finditer(path.lower()) if each[0] not in constant), None
    ):
        path, page = path[: found.start()] + path[found.end() :], int(found[1])
    for pair in pairs:
        key, _, value = pair.partition("=")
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
