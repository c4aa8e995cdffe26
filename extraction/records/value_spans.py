"""The characters of a value: its tokens, and the punctuation at their ends that belongs to them."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from extraction.records.entries import Entry
from extraction.records.gaps import CLOSERS
from extraction.types import Span
from extraction.values.words import TOKEN

_OPENERS = {closer: opener for opener, closer in CLOSERS.items() if opener != "„"}
_OWN_ENDING = re.compile(r"[+#]+(?!\w)|\s?(\.\.\.|…)|[?!？！]+")
_ABBREVIATION = re.compile(r"(^|[\s.-])(\w\.\w|[^\W\d_a-z]|al|[JS]r|Inc|Ltd|Co|Corp|Bros|etc)$")
_REACH = 4


@dataclass(frozen=True)
class Convention:
    """The marks that a column's examples keep at their ends, such as a currency sign or a full stop."""

    leading: frozenset[str] = frozenset()
    trailing: frozenset[str] = frozenset()

    @classmethod
    def of(cls, values: Iterable[str]) -> "Convention":
        leading, trailing = set(), set()
        for value in values:
            tokens = list(TOKEN.finditer(value))
            if tokens:
                leading |= set(map(_mark_kind, value[: tokens[0].start()]))
                if not _ABBREVIATION.search(value[: tokens[-1].end()]):
                    trailing |= set(map(_mark_kind, value[tokens[-1].end() :]))
        ignored = set(" ,;:|-–—") | set(CLOSERS) | set(_OPENERS) | {'"'}
        return cls(frozenset(leading - ignored), frozenset(trailing - ignored))


def _mark_kind(character: str) -> str:
    return "$" if unicodedata.category(character) == "Sc" else character


def value_span(entry: Entry, first: int, last: int, convention: Convention) -> Span:
    page = entry.page
    head, tail = page.tokens[entry.tokens[first]], page.tokens[entry.tokens[last - 1]]
    before = entry.gaps[first].text.rpartition("\n")[2]
    after = entry.gaps[last].text.partition("\n")[0]
    core = page.text[head.start : tail.end]
    lead = _lead(before, core, convention, opens_line=entry.gaps[first].text != before)
    trail = _trail(after, core, convention)
    closes, opens = _unbalanced(core)
    for opener in opens:
        lead = max(lead, _reach(before[::-1], opener, lead))
    for closer in closes:
        trail = max(trail, _reach(after, closer, trail))
    if core.count('"') % 2:
        if re.search(r'(^|\s)"', core):
            trail = max(trail, _reach(after, '"', 0))
        else:
            lead = max(lead, _reach(before[::-1], '"', 0))
    return Span(head.start - lead, tail.end + trail)


def _lead(before: str, core: str, convention: Convention, *, opens_line: bool) -> int:
    length = _kept(before[::-1], convention.leading)
    rest = before[: len(before) - length]
    stands_free = rest[-2:-1] in (" ", "\t", "(") or (len(rest) == 1 and opens_line)
    is_sign = rest[-1:] in ("-", "−") and core[0].isdigit()
    return length + (stands_free and (is_sign or (rest[-1:] in (".", "¿", "¡") and not opens_line)))


def _trail(after: str, core: str, convention: Convention) -> int:
    own = _OWN_ENDING.match(after)
    length = own.end() if own else int(after[:1] == "." and bool(_ABBREVIATION.search(core)))
    return length + _kept(after[length:], convention.trailing)


def _kept(marks: str, wanted: frozenset[str]) -> int:
    """How many of the marks next to a value are of the wanted kinds. A currency may stand a space apart."""
    length = 0
    for position, mark in enumerate(marks):
        if _mark_kind(mark) in wanted:
            length = position + 1
        elif position or mark != " " or _mark_kind(marks[1:2] or " ") not in "$%":
            break
    return length


def _unbalanced(text: str) -> tuple[list[str], list[str]]:
    """The closers that the text still needs, and the openers."""
    needed: list[str] = []
    missing = []
    for character in text:
        if needed and character == needed[-1]:
            needed.pop()
        elif character in CLOSERS:
            needed.append(CLOSERS[character])
        elif character in _OPENERS:
            missing.append(_OPENERS[character])
    return needed[::-1], missing


def _reach(marks: str, wanted: str, start: int) -> int:
    return marks.find(wanted, start, start + _REACH) + 1
