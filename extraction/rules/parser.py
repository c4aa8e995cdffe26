"""Text to rules, by recursive descent. docs/rules.md has the language."""

from collections.abc import Sequence
from math import inf

from extraction.rules.grammar import ANY_NUMBER, Grammar
from extraction.rules.kinds import Cuts, End, Order, Presence, Rule, Several, Statement, Values, Words
from extraction.rules.scanner import RuleError, Scanner, fold_name
from extraction.rules.value_tests import VALUE_TESTS
from extraction.rules.word_tests import WordParser, letters_of

MAX_RULES = 200
MAX_LINE_LENGTH = 20_000
MAX_PENALTY = 1000
_LONGEST_TYPED = 8


def parse_rules(text: str, columns: Sequence[str]) -> tuple[Rule, ...]:
    """One rule to a line. Raises RuleError at the first mistake."""
    rules: list[Rule] = []
    for number, line in enumerate(text.splitlines(), 1):
        if len(line) > MAX_LINE_LENGTH:
            raise RuleError(
                number, MAX_LINE_LENGTH, f"A rule may have at most {MAX_LINE_LENGTH:,} characters."
            )
        scanner = Scanner(line, number)
        if scanner.next.kind != "end":
            if len(rules) == MAX_RULES:
                raise RuleError(number, 1, f"There may be at most {MAX_RULES} rules.")
            rules.append(_Parser(scanner, columns).rule())
    return tuple(rules)


class _Parser(Grammar[Statement]):
    def rule(self) -> Rule:
        scanner = self.scanner
        penalty: float | None = inf
        source, has_prefix = "", ":" in (piece.text for piece in scanner.pieces if piece.kind == "word")
        if has_prefix and (strength := scanner.accept("soft", "hard")) == "soft":
            piece = scanner.next
            penalty = self.number(whole=False) if piece.text[:1].isdecimal() else None
            if penalty is not None and not 0 < penalty <= MAX_PENALTY:
                raise scanner.error(f"A penalty is above 0 and at most {MAX_PENALTY}.", piece)
        is_exact = False
        if has_prefix and scanner.accept("on"):
            is_exact, source = bool(scanner.accept("exactly")), self.text()
        if has_prefix and (strength or source):
            scanner.expect(":")
        start, statement = scanner.position, self.formula()
        if scanner.next.kind != "end":
            scanner.note(["the end of the line"])
            raise scanner.unexpected()
        wording = tuple(p.text if p.kind == "pattern" else fold_name(p.text) for p in scanner.pieces[start:])
        return Rule(scanner.text, scanner.line, statement, penalty, source, is_exact, wording)

    def count(self, parts: Sequence[Statement], bounds: tuple[int, int] | None) -> Statement:
        return Several(tuple(parts), bounds)

    def atom(self) -> Statement:
        scanner, start = self.scanner, self.scanner.position
        if scanner.accept("fields change only at punctuation"):
            scanner.accept("or markup")
            return Cuts()
        if verb := scanner.accept("record starts with", "record ends with"):
            return End(self.fields(), is_first="starts" in verb)
        if scanner.accept("each field"):
            return self._each_field(None, is_sugar=True)
        if scanner.accept("for"):
            bounds = (
                None
                if scanner.accept("every")
                else (1, ANY_NUMBER)
                if scanner.accept("some")
                else self.bounds()
            )
            if scanner.expect("word :", "words :", "field :", "fields :").startswith("word"):
                return Words(WordParser.within(self).formula(), bounds)
            return self._each_field(bounds, is_sugar=False)
        if statement := WordParser.within(self).belonging():
            return statement
        scanner.position = start
        return self._about(self.field())

    def _each_field(self, bounds: tuple[int, int] | None, *, is_sugar: bool) -> Statement:
        """The rest is read once per column, with “field” standing for that column."""
        if self.current_field:
            raise self.scanner.error("One “for … field” cannot stand inside another.", self.scanner.next)
        start, parts = self.scanner.position, []
        for label in range(1, len(self.columns) + 1):
            self.scanner.position, self.current_field = start, label
            parts.append(self._about(self.current_field) if is_sugar else self.formula())
        self.current_field = 0
        return Several(tuple(parts), bounds)

    def _about(self, label: int) -> Statement:
        scanner, this, none = self.scanner, frozenset({label}), frozenset[int]()
        if scanner.accept("appears at most once"):
            return Order(label, label)
        if scanner.accept("always appears", "appears"):
            return Presence(none, this)
        if scanner.accept("never appears"):
            return Presence(this, none)
        if verb := scanner.accept("comes before", "comes after"):
            pairs = ((label, other)[:: 1 if "before" in verb else -1] for other in sorted(self.fields()))
            return Several(tuple(Order(*pair) for pair in pairs))
        if scanner.accept("requires"):
            return Presence(this, self.fields())
        if scanner.accept("excludes"):
            return Several(tuple(Presence(this | {other}, none) for other in sorted(self.fields())))
        if scanner.accept("has"):
            least, most = self.bounds()
            scanner.expect("words", "word")
            return Values(label, lambda view, first, last: least <= last - first <= most)
        if scanner.accept("is one of"):
            listed = set(map(letters_of, self.texts()))
            return Values(label, lambda view, first, last: "".join(view.entry.words[first:last]) in listed)
        kind = scanner.expect("matches", *(f"is {name}" for name in VALUE_TESTS))
        fits = self.pattern().matches if kind == "matches" else VALUE_TESTS[kind.removeprefix("is ")]
        longest = ANY_NUMBER if kind == "matches" else _LONGEST_TYPED
        return Values(label, lambda view, a, b: b - a <= longest and fits(view.entry.quote(a, b)))
