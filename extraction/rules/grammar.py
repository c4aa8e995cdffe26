"""What statements about a record and statements about a word have in common: logic, names and numbers."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from extraction.rules.patterns import Pattern
from extraction.rules.scanner import Scanner, fold_name

ANY_NUMBER = 10**6
_MAX_DEPTH = 20
# After “a or b”, these show that b opens a statement of its own and doesn't lengthen a list.
_VERBS = {"appears", "always", "never", "comes", "requires", "excludes", "has", "is", "matches"}

T = TypeVar("T")


class Grammar(Generic[T]):
    def __init__(self, scanner: Scanner, columns: Sequence[str]) -> None:
        self.scanner, self.columns = scanner, columns
        self.current_field = 0
        self.depth = 0

    def atom(self) -> T:
        raise NotImplementedError

    def count(self, parts: Sequence[T], bounds: tuple[int, int] | None) -> T:
        """True if all the parts are or, given bounds, a number of them between those."""
        raise NotImplementedError

    def formula(self) -> T:
        parts = [self._conjunction()]
        while self.scanner.accept("or"):
            parts.append(self._conjunction())
        return self.count(parts, (1, len(parts))) if parts[1:] else parts[0]

    def _conjunction(self) -> T:
        parts = [self._term()]
        while self.scanner.accept("and"):
            parts.append(self._term())
        return self.count(parts, None) if parts[1:] else parts[0]

    def _term(self) -> T:
        scanner = self.scanner
        if self.depth == _MAX_DEPTH:
            raise scanner.error(f"A rule may nest at most {_MAX_DEPTH} deep.", scanner.next)
        self.depth += 1
        if scanner.accept("not"):
            term = self.count([self._term()], (0, 0))
        elif scanner.accept("("):
            term = self.formula()
            scanner.expect(")")
        elif scanner.accept("if"):
            condition = self.count([self.formula()], (0, 0))
            scanner.expect("then")
            term = self.count([condition, self.formula()], (1, 2))
        elif scanner.next.text.casefold() in ("at", "exactly") and scanner.next.kind == "word":
            bounds = self.bounds()
            scanner.expect("of (")
            parts = [self.formula()]
            while scanner.expect(",", ")") == ",":
                parts.append(self.formula())
            term = self.count(parts, bounds)
        else:
            term = self.atom()
        self.depth -= 1
        return term

    def bounds(self) -> tuple[int, int]:
        if phrase := self.scanner.accept("at most", "at least", "exactly"):
            number = int(self.number())
            return 0 if phrase == "at most" else number, ANY_NUMBER if phrase == "at least" else number
        piece, least = self.scanner.next, int(self.number())
        most = int(self.number()) if self.scanner.accept("to") else least
        if most < least:
            raise self.scanner.error("The smaller number comes first.", piece)
        return least, most

    def number(self, *, whole: bool = True) -> float:
        piece = self.scanner.next
        digits = piece.text if whole else piece.text.replace(".", "", 1)
        if piece.kind == "word" and digits.isascii() and digits.isdecimal() and len(digits) <= 6:
            return float(self.scanner.take().text)
        self.scanner.note(["a whole number" if whole else "a number"])
        raise self.scanner.unexpected()

    def text(self) -> str:
        if self.scanner.next.kind == "text" and self.scanner.next.text.strip():
            return self.scanner.take().text
        self.scanner.note(['some text in "quotes"'])
        raise self.scanner.unexpected()

    def texts(self) -> list[str]:
        found = [self.text()]
        while self._list_goes_on() and self.scanner.pieces[self.scanner.position + 1].kind == "text":
            self.scanner.take()
            found.append(self.text())
        return found

    def pattern(self) -> Pattern:
        if self.scanner.next.kind != "pattern":
            self.scanner.note(["a pattern between /slashes/"])
            raise self.scanner.unexpected()
        piece = self.scanner.take()
        try:
            return Pattern(piece.text)
        except ValueError as error:
            raise self.scanner.error(str(error), piece) from error

    def field(self) -> int:
        if label := self._label_at(self.scanner.position):
            self.scanner.take()
            return label
        if name := self.scanner.spelled_out(self.columns):
            raise self.scanner.error(f"Put the name “{name}” in quotes.", self.scanner.next)
        self.scanner.note(f"“{column}”" for column in self.columns)
        raise self.scanner.unexpected()

    def fields(self) -> frozenset[int]:
        found = {self.field()}
        while self._list_goes_on() and (
            self._label_at(self.scanner.position + 1) or self.scanner.next.text == ","
        ):
            self.scanner.take()
            found.add(self.field())
        return frozenset(found)

    def _list_goes_on(self) -> bool:
        ahead = [
            piece.text.casefold() if piece.kind == "word" else ""
            for piece in self.scanner.pieces[self.scanner.position :][:3]
        ]
        return ahead[0] in (",", "or") and len(ahead) == 3 and ahead[2] not in _VERBS

    def _label_at(self, position: int) -> int:
        piece = self.scanner.pieces[position]
        name = fold_name(piece.text)
        if self.current_field and (piece.kind, name) == ("word", "field"):
            return self.current_field
        names = list(map(fold_name, self.columns))
        return names.index(name) + 1 if name in names and piece.kind in ("word", "text") else 0
