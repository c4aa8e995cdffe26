"""Find texts that share rare words, without comparing all pairs."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
import scipy  # its sparse matrices are slow to load, and so wait for their first use

from extraction.arrays import Floats, Ints, Mask
from extraction.compiled import kernel

# A term in more records of one source than this proposes no pairs, which keeps the work linear.
_MAX_POSTINGS = 12


def term_matrix(texts: Sequence[Sequence[str]]) -> "scipy.sparse.csr_array":
    """A row per text, with a 1 for each of its words and each pair of neighbouring words."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    numbers: dict[str, int] = defaultdict(count().__next__)
    words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(texts)), np.int64, lengths.sum())
    rows = np.repeat(np.arange(len(texts)), lengths)
    follows = rows[1:] == rows[:-1]
    kinds, pairs = np.unique((words[:-1] * len(numbers) + words[1:])[follows], return_inverse=True)
    places = (np.concatenate((rows, rows[1:][follows])), np.concatenate((words, len(numbers) + pairs)))
    matrix = scipy.sparse.csr_array(
        (np.ones(len(places[0])), places), (len(texts), len(numbers) + len(kinds))
    )
    matrix.data[:] = 1
    return matrix


def rarities(terms: "scipy.sparse.csr_array") -> Floats:
    """Inverse document frequency."""
    counts = np.bincount(terms.indices, minlength=terms.shape[1])
    return np.asarray(np.log1p(terms.shape[0] / np.maximum(counts, 1)))


def scale_rows(matrix: "scipy.sparse.csr_array", totals: Floats) -> "scipy.sparse.csr_array":
    return scipy.sparse.csr_array(matrix * (1 / np.maximum(totals, 1e-12))[:, None])


class _Rows(NamedTuple):
    """A sparse matrix, for a kernel."""

    offsets: Ints
    columns: Ints
    values: Floats

    @classmethod
    def of(cls, matrix: "scipy.sparse.sparray") -> "_Rows":
        rows = scipy.sparse.csr_array(matrix)
        return cls(rows.indptr.astype(np.int64), rows.indices.astype(np.int64), rows.data)


class Index:
    """Known texts, by their terms."""

    def __init__(self, known: "scipy.sparse.csr_array") -> None:
        self._rows, self._postings = _Rows.of(known), _Rows.of(known.T)

    def close_pairs(
        self, queries: "scipy.sparse.csr_array", top: int, among: Mask
    ) -> tuple[Ints, Ints, Floats]:
        """Up to `top` of the known rows that are `among` those wanted for each query, with their dot product.

        The queries are one source's records. Only terms that are rare among them propose pairs.
        """
        is_rare = np.bincount(queries.indices, minlength=queries.shape[1]) <= _MAX_POSTINGS
        found, products = np.full((queries.shape[0], top), -1), np.zeros((queries.shape[0], top))
        _rank(_Rows.of(queries), is_rare, self._rows, self._postings, among, found, products)
        return np.nonzero(found >= 0)[0], found[found >= 0], products[found >= 0]


@kernel
def _rank(
    queries: _Rows, is_rare: Mask, known: _Rows, postings: _Rows, among: Mask, found: Ints, products: Floats
) -> None:
    shared, proposed, weights = np.zeros(len(among)), np.empty(len(among), np.int64), np.zeros(len(is_rare))
    top = found.shape[1]
    for query in range(len(found)):
        own, size = range(queries.offsets[query], queries.offsets[query + 1]), 0
        for at in own:
            term = queries.columns[at]
            weights[term] = queries.values[at]
            for posting in range(postings.offsets[term], postings.offsets[term + 1] if is_rare[term] else 0):
                row, product = postings.columns[posting], weights[term] * postings.values[posting]
                if among[row] and product > 0:
                    if not shared[row]:
                        proposed[size], size = row, size + 1
                    shared[row] += product
        best, scores = found[query], products[query]
        for row in proposed[:size]:
            score, shared[row], place = shared[row], 0.0, top
            while place and (score, -row) > (scores[place - 1], -best[place - 1]):
                place -= 1
                if place + 1 < top:
                    scores[place + 1], best[place + 1] = scores[place], best[place]
            if place < top:
                scores[place], best[place] = score, row
        for place in range(min(top, size)):
            scores[place] = 0.0
            for at in range(known.offsets[best[place]], known.offsets[best[place] + 1]):
                scores[place] += weights[known.columns[at]] * known.values[at]
        for at in own:
            weights[queries.columns[at]] = 0.0
