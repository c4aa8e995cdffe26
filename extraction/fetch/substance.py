"""A rough measure of what a page shows, for choices that come before its lists are found."""

from typing import NamedTuple

from bs4 import BeautifulSoup, Tag

_FRAME = {"head", "noscript", "nav", "header", "footer", "aside"}
_RECORDS = {"li", "td", "dd", "article"}
_LIST_TEXTS = 10


class Substance(NamedTuple):
    """What stands outside a page's menus, header and footer."""

    texts: int
    has_records: bool

    @property
    def is_slight(self) -> bool:
        return self.texts < _LIST_TEXTS


def substance_of(root: BeautifulSoup) -> Substance:
    shown = {id(text) for text in root.strings if text.strip()}
    texts, has_records = 0, False
    pending: list[tuple[Tag, bool]] = [(root, False)]
    while pending:
        tag, in_record = pending.pop()
        for child in tag.children:
            if id(child) in shown:
                texts += 1
                has_records |= in_record
            # A record may have a header of its own.
            elif isinstance(child, Tag) and (in_record or child.name not in _FRAME):
                pending.append((child, in_record or child.name in _RECORDS))
    return Substance(texts, has_records)
