"""Words that part values as punctuation does, such as "by" or "at"."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from extraction.arrays import Mask
from extraction.crf.chain import Scores
from extraction.labels.label import Label
from extraction.records.gaps import GapKind
from extraction.training.problem import Problem
from extraction.values.words import words_of

_BESIDE = -1.0
_INSIDE = 1.0
_HABIT_SHARE = 0.25


def find_separators(problem: Problem, labels: Sequence[Label]) -> Mask:
    """For each token, whether it is such a word."""
    beside, inside = _beside_matches(problem, labels)
    typed = {word for row in problem.examples.rows for value in row for word in words_of(value)}
    words = {word for word, count in beside.items() if count >= max(2, len(labels) / 40, 2 * inside[word])}
    words |= {word for word in _local_habits(problem) - typed if 2 * beside[word] >= inside[word]}
    is_listed = np.array([word in words for entry in problem.entries for word in entry.words])
    tokens = np.arange(len(is_listed))
    records = np.searchsorted(problem.offsets, tokens, "right") - 1
    is_typed = np.array([word in typed for entry in problem.entries for word in entry.words])
    return np.asarray(is_listed | (problem.gaps.before_caption[tokens + records] & ~is_typed))


def _beside_matches(problem: Problem, labels: Sequence[Label]) -> tuple[Counter[str], Counter[str]]:
    """How often each word stands a mere space away from a matched value, and how often inside one."""
    beside: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for label in labels:
        entry = problem.entries[label.record]
        matches = [match for match in label.places if match]
        held = {token for match in matches for token in range(match.first, match.last)}
        inside.update(entry.words[token] for token in held)
        beside.update(
            {
                entry.words[token]
                for match in matches
                for gap, token in ((match.first, match.first - 1), (match.last, match.last))
                if match.is_whole and GapKind.SPACE <= entry.gaps[gap].kind <= GapKind.WORD_CHANGE
                if token not in held and entry.shapes[token][0] != "9" and entry.shapes[token] != "A"
            }
        )
    return beside, inside


def _local_habits(problem: Problem) -> set[str]:
    """Small words that one source uses all the time. Were they part of the values, every source would."""
    shares = []
    for listing in problem.listings:
        counts = Counter(
            word
            for entry in listing.entries
            for word in {
                w for w, shape in zip(entry.words[1:-1], entry.shapes[1:-1], strict=True) if shape == "aa"
            }
        )
        shares.append({word: count / (len(listing.entries) + 2) for word, count in counts.items()})
    frequent = {
        word for own in shares for word, share in own.items() if share >= _HABIT_SHARE and len(word) <= 4
    }
    everywhere = [
        Counter(word for e in listing.entries for word in set(e.words)) for listing in problem.listings
    ]
    sizes = [len(listing.entries) for listing in problem.listings]
    return {
        word
        for word in frequent
        if 3 * sum(counts[word] < 0.04 * size for counts, size in zip(everywhere, sizes, strict=True))
        >= len(sizes)
    }


def cut_at(separators: Mask, prior: Scores) -> Scores:
    """Make it cheap to end a value beside a separator, and dear to take one in."""
    token, start = prior.token.copy(), prior.start.copy()
    start[(separators | np.roll(separators, 1)) & (start[:, 0] < _BESIDE)] = _BESIDE
    token[separators, 1:] -= _INSIDE
    return prior._replace(token=token, start=start)
