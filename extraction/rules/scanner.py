"""One line of rules as words, quoted texts and patterns, each with its column."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from extraction.errors import InputError

_PIECE = re.compile(
    r"""\s*(?:(?P<text>"(?:[^"]|"")*"|“[^”]*”)|(?P<pattern>/(?:[^/\\]|\\.)+/)"""
    r"""|(?P<word>[0-9]{1,6}\.[0-9]+|[(),:]|[^\s(),:"“/#]+)|(?P<comment>#.*)|(?P<stray>\S))"""
)


class RuleError(InputError):
    """A mistake in a rule. Lines and columns count from 1."""

    def __init__(self, line: int, column: int, hint: str) -> None:
        super().__init__(f"Rule on line {line}, column {column}: {hint}")
        self.line, self.column, self.hint = line, column, hint


class Piece(NamedTuple):
    kind: str
    """word, text, pattern or end."""
    text: str
    column: int


def quote(text: str) -> str:
    """A column's name, a source's name or a word, as a rule spells it."""
    return '"' + " ".join(text.split()).replace('"', '""') + '"'


def fold_name(name: str) -> str:
    """What two spellings of one column's name have in common."""
    return " ".join(name.casefold().split())


class Scanner:
    """Remembers what was tried at the furthest place reached, to say what could have stood there."""

    def __init__(self, text: str, line: int) -> None:
        self.line, self.position, self._whole = line, 0, text
        self.pieces: list[Piece] = []
        self._tried: dict[int, list[str]] = {}
        end = 0
        for match in _PIECE.finditer(text):
            kind = match.lastgroup or ""
            found, column = match[kind], match.start(kind) + 1
            if kind == "stray":
                raise RuleError(line, column, f"This {found} is never closed.")
            if kind != "comment":
                inner = found if kind == "word" else found[1:-1]
                self.pieces.append(Piece(kind, inner.replace('""', '"') if kind == "text" else inner, column))
                end = match.end()
        self.text = text[:end].strip()
        self.pieces.append(Piece("end", "", end + 1))

    @property
    def next(self) -> Piece:
        return self.pieces[self.position]

    def take(self) -> Piece:
        self.position += 1
        return self.pieces[self.position - 1]

    def note(self, expected: Iterable[str]) -> None:
        self._tried.setdefault(self.position, []).extend(expected)

    def accept(self, *phrases: str) -> str:
        """Pass over the first of these phrases that comes next, in any letter case, and return it."""
        for phrase in phrases:
            words = phrase.split()
            ahead = self.pieces[self.position : self.position + len(words)]
            same = [p.kind == "word" and p.text.casefold() == w for p, w in zip(ahead, words, strict=False)]
            if all(same):
                self.position += len(words)
                return phrase
            matched = same.index(False)
            self._tried.setdefault(self.position + matched, []).append(f"“{' '.join(words[matched:])}”")
        return ""

    def expect(self, *phrases: str) -> str:
        if phrase := self.accept(*phrases):
            return phrase
        raise self.unexpected()

    def unexpected(self) -> RuleError:
        furthest = max(self._tried)
        piece, options = self.pieces[furthest], list(dict.fromkeys(self._tried[furthest]))
        folded = {fold_name(option): option for option in options}
        if near := get_close_matches(f"“{fold_name(piece.text)}”", folded, 1, 0.75):
            hint = f"Did you mean {folded[near[0]]}?"
        else:
            hint = f"Expected {' or '.join(options[:14])}{' or the like' * (len(options) > 14)}."
        found = (
            "The rule ends too soon." if piece.kind == "end" else f"“{piece.text[:40]}” makes no sense here."
        )
        return self.error(f"{found} {hint}", piece)

    def spelled_out(self, names: Iterable[str]) -> str:
        """The longest of these with which the rest of the line starts, in however many pieces."""
        rest = fold_name(self._whole[self.next.column - 1 :])
        found = (name for name in names if re.match(rf"{re.escape(fold_name(name))}(?!\w)", rest))
        return max(found, key=len, default="")

    def error(self, hint: str, piece: Piece) -> RuleError:
        return RuleError(self.line, piece.column, hint)
