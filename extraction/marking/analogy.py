"""Cuts a record as a marked one is cut, by aligning their punctuation, markup and kinds of word."""

from collections.abc import Hashable
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from extraction.records.entries import Entry
from extraction.records.find import Match
from extraction.records.gaps import GapKind


class Skeleton(NamedTuple):
    """A record as phrases, and the gaps between and around them. Gap `i` is symbol `2 * i`."""

    symbols: list[Hashable]
    starts: list[int]
    """The token after each gap."""
    kinds: list[GapKind]

    @classmethod
    def of(cls, entry: Entry) -> "Skeleton":
        symbols: list[Hashable] = []
        starts = []
        for token, gap in enumerate(entry.gaps):
            if gap.kind > GapKind.INITIAL:
                symbols.append((gap.text.strip(), gap.markup, gap.kind >= GapKind.LINE))
                starts.append(token)
                if token < len(entry):
                    symbols.append((entry.words[token][:1].isdecimal(), entry.roles[token]))
        return cls(symbols, starts, [entry.gaps[start].kind for start in starts])

    def likeness(self, other: "Skeleton") -> float:
        return Indel.normalized_similarity(self.symbols, other.symbols)


def carry_over(example: Skeleton, match: Match, record: Skeleton) -> tuple[int, int] | None:
    """The record's first and last token that answer to the example's, if it has any."""
    partners = {
        block.src_start + step: block.dest_start + step
        for block in Levenshtein.opcodes(example.symbols, record.symbols)
        if block.tag in ("equal", "replace")
        for step in range(block.src_end - block.src_start)
    }
    phrases = [
        phrase
        for phrase, (start, end) in enumerate(zip(example.starts, example.starts[1:], strict=False))
        if start < match.last and match.first < end
    ]
    opening, closing = 2 * phrases[0], 2 * phrases[-1] + 2
    inner = [partners[symbol] for symbol in range(opening + 1, closing) if symbol in partners]
    if not inner:
        return None

    strongest = max([GapKind.STOP, *example.kinds[phrases[0] + 1 : phrases[-1] + 1]])

    def bound(symbol: int, nearest: int) -> int:
        """Where both have the same gap, it bounds the value, unless a stronger one than its own is nearer."""
        partner = partners.get(symbol, -1)
        if partner < 0 or example.symbols[symbol] != record.symbols[partner]:
            return record.starts[nearest]
        gaps = range(nearest, partner // 2, 1 if partner // 2 > nearest else -1)
        return record.starts[next((gap for gap in gaps if record.kinds[gap] > strongest), partner // 2)]

    first, last = bound(opening, inner[0] // 2), bound(closing, (inner[-1] + 1) // 2)
    # Within a phrase, the example leaves out so many words.
    first += match.first - example.starts[phrases[0]]
    last -= example.starts[phrases[-1] + 1] - match.last
    return (first, last) if first < last else None
