"""Statements about one word, as they stand after “for every word:” and in “words … belong to”."""

from collections.abc import Sequence
from typing import Any, Self

from extraction.rules.grammar import Grammar
from extraction.rules.kinds import Statement, Words, WordTest
from extraction.rules.logic import among, between
from extraction.rules.view import View
from extraction.values.words import words_of


def letters_of(text: str) -> str:
    return "".join(words_of(text))


class WordParser(Grammar[WordTest]):
    @classmethod
    def within(cls, outer: Grammar[Any]) -> Self:
        parser = cls(outer.scanner, outer.columns)
        parser.current_field, parser.depth = outer.current_field, outer.depth
        return parser

    def count(self, parts: Sequence[WordTest], bounds: tuple[int, int] | None) -> WordTest:
        least, most = bounds or (len(parts), len(parts))
        return lambda view, word: between(least, most, [part(view, word) for part in parts])

    def atom(self) -> WordTest:
        offset = {"word": 0, "next word": 1, "previous word": -1}[
            self.scanner.expect("word", "next word", "previous word")
        ]
        test = self._predicate()
        return lambda view, word: 0 <= word + offset < view.size and test(view, word + offset)

    def _predicate(self) -> WordTest:
        scanner = self.scanner
        if scanner.accept("is in no field"):
            return _is_in(frozenset({0}))
        if scanner.accept("is in a field"):
            return _is_in(frozenset(range(1, len(self.columns) + 1)))
        if scanner.accept("is in"):
            return _is_in(self.fields())
        if scanner.accept("is quoted"):
            return _is_quoted
        if scanner.accept("follows punctuation"):
            return lambda view, word: view.is_marked[word]
        return self._matching() if scanner.expect("matches", "is") == "matches" else self._listed()

    def belonging(self) -> Statement | None:
        """“words "pp", "pages" belong to pages”, if that is what comes next."""
        scanner = self.scanner
        if scanner.accept("every word belongs"):
            scanner.expect("to a field")
            return Words(_is_in(frozenset(range(1, len(self.columns) + 1))))
        if scanner.accept("quotations"):
            chosen: WordTest = _is_quoted
        elif scanner.accept("words matching"):
            chosen = self._matching()
        elif scanner.accept("words") and (
            scanner.next.kind == "text" or "words" not in map(str.casefold, self.columns)
        ):
            chosen = self._listed()
        else:
            return None
        may_be_outside = scanner.expect("belong only to", "belong to") == "belong only to"
        is_placed = _is_in(self.fields() | ({0} if may_be_outside else set()))
        return Words(lambda view, word: is_placed(view, word) if chosen(view, word) else True)

    def _matching(self) -> WordTest:
        pattern = self.pattern()
        return lambda view, word: pattern.matches(view.texts[word])

    def _listed(self) -> WordTest:
        """A listed text of several words makes each of them pass."""
        phrases = {words_of(text) for text in self.texts()}
        single = {phrase[0] for phrase in phrases if len(phrase) == 1}
        longer = [list(phrase) for phrase in phrases if len(phrase) > 1]

        def test(view: View, word: int) -> bool:
            words = view.entry.words
            return words[word] in single or any(
                words[start : start + len(phrase)] == phrase
                for phrase in longer
                for start in range(max(word - len(phrase) + 1, 0), word + 1)
            )

        return test


def _is_in(labels: frozenset[int]) -> WordTest:
    return lambda view, word: among(word, labels)


def _is_quoted(view: View, word: int) -> bool:
    return view.is_quoted[word]
