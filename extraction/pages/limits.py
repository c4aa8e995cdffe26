"""How large a page may be, checked before parsing: the parser cannot be stopped once it has begun."""

import re
from collections import Counter
from operator import itemgetter

from extraction.errors import SourceError

MAX_TOKENS = 1_000_000
MAX_TAGS = 300_000
MAX_DEPTH = 10_000
"""A list whose every entry leaves a tag open nests as deep as it is long."""
TOO_DEEP = f"The page nests its elements over {MAX_DEPTH:,} deep, which is the limit."
# The parser compares a tag with each open element, and an attribute with each other: this is some 10 seconds.
_MAX_COMPARISONS = 500_000_000
_MAX_COPIED_CHARACTERS = 10_000_000
"""Copies of unclosed tags may be as large as a page."""
_SHORT_TAG = 40
"""It has too few attributes to matter, and most tags are spared the count."""

VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "wbr"}
_FORMATTING = {"a", "b", "big", "code", "em", "font", "i", "s", "small", "strike", "strong", "tt", "u"}
_TABLE_PARTS = {"table", "tbody", "tr", "td"}
_ENDED_BY_NEXT = {"a", "dd", "li", "option", "p", "tbody", "td", "tr"}
_ALIKE = {"th": "td", "dt": "dd", "ol": "ul"}
# What keeps a tag from ending an element further out.
_SHIELDS = dict.fromkeys(_TABLE_PARTS, ("table",)) | {"li": ("table", "ul"), "dd": ("table", "dl")}
_QUOTED = re.compile(r"""=\s*(?:"[^"]*"|'[^']*')""")
_TAG = re.compile(
    r"<!--.*?(?:(?<=--)!?>|\Z)|<script[\s>].*?(?:</script|\Z)"
    rf"|<(/?)([a-z][^\s/>]*)(?:[^>=]+|{_QUOTED.pattern}|=)*+",
    re.DOTALL | re.IGNORECASE,
)


def check_markup(markup: str) -> Counter[str]:
    """Raises SourceError past a limit, by a rough copy of the parser's stack of open elements.

    Returns how many more start tags than end tags there are of each name.
    """
    unended: Counter[str] = Counter()
    names: list[str] = []  # the innermost first
    tags: list[str] = []
    carried: dict[str, str] = {}  # formatting that was left open, which browsers repeat in the next element
    elements = comparisons = copied = 0
    for found in filter(itemgetter(2), _TAG.finditer(markup)):
        tag, is_end, name = found.group(0, 1, 2)
        name = _ALIKE.get(name := name.lower(), name)
        unended[name] += -1 if is_end else 1
        if is_end and names and names[0] == name and not carried:
            del names[0], tags[0]
            continue
        attributes = len(_QUOTED.sub(" ", tag).split()) if len(tag) > _SHORT_TAG else 1
        comparisons += len(names) + len(carried) + attributes**2
        if (is_end or name in _ENDED_BY_NEXT) and (ended := _ended_by(name, names)):
            inner = zip(tags[ended.start : ended.stop - 1], names, strict=False)
            carried = {} if name in _TABLE_PARTS else carried | {t: n for t, n in inner if n in _FORMATTING}
            del names[ended], tags[ended]
        if not is_end:
            elements += 1
            if name not in VOID and not (tag.endswith("/") and "svg" in names):
                names[:0], tags[:0] = [*carried.values(), name], [*carried, tag]
                elements, copied, carried = elements + len(carried), copied + sum(map(len, carried)), {}
        if len(names) > MAX_DEPTH:
            raise SourceError(TOO_DEEP)
        if elements > MAX_TAGS:
            raise SourceError(f"The page has more than {MAX_TAGS:,} elements, which is the limit.")
        if comparisons > _MAX_COMPARISONS or copied > _MAX_COPIED_CHARACTERS:
            raise SourceError("The page has too many unclosed tags or attributes to be read in time.")
    return unended


def _ended_by(name: str, names: list[str]) -> slice | None:
    """The open elements that an end tag closes. That of formatting leaves the blocks inside it open."""
    if name not in names:
        return None
    depth = names.index(name)
    if any(shield in names[:depth] for shield in _SHIELDS.get(name, ("table",))):
        return None
    return slice(depth if name in _FORMATTING else 0, depth + 1)
