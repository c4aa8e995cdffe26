"""Find texts that share rare words, without comparing all pairs."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count, pairwise

import numpy as np
from scipy import sparse

from extraction.arrays import Floats, Ints, offsets_of

# A term in more records of one source than this proposes no pairs, which keeps the work linear.
_MAX_POSTINGS = 12


def term_matrix(texts: Sequence[Sequence[str]]) -> sparse.csr_array:
    """A row per text, with a 1 for each of its words and each pair of neighbouring words."""
    numbers: dict[object, int] = defaultdict(count().__next__)
    rows = [sorted({numbers[term] for term in (*words, *pairwise(words))}) for words in texts]
    terms = np.array([term for row in rows for term in row], dtype=np.int64)
    offsets = offsets_of([len(row) for row in rows])
    return sparse.csr_array((np.ones(len(terms)), terms, offsets), (len(texts), len(numbers)))


def rarities(terms: sparse.csr_array) -> Floats:
    """Inverse document frequency."""
    counts = np.bincount(terms.indices, minlength=terms.shape[1])
    return np.asarray(np.log1p(terms.shape[0] / np.maximum(counts, 1)))


def scale_rows(matrix: sparse.csr_array, totals: Floats) -> sparse.csr_array:
    return sparse.csr_array(matrix * (1 / np.maximum(totals, 1e-12))[:, None])


def close_pairs(queries: sparse.csr_array, known: sparse.csr_array, top: int) -> tuple[Ints, Ints, Floats]:
    """Up to `top` rows of `known` for each query, with the dot product of each pair.

    The queries are one source's records. Only terms that are rare among them propose pairs.
    """
    is_rare = np.bincount(queries.indices, minlength=queries.shape[1]) <= _MAX_POSTINGS
    rare = sparse.csr_array(queries * is_rare)
    rare.eliminate_zeros()
    proposed = (rare @ known.T).tocoo()
    order = np.lexsort((proposed.col, -proposed.data, proposed.row))
    rows, columns = proposed.row[order].astype(np.int64), proposed.col[order].astype(np.int64)
    is_top = np.arange(len(rows)) - np.searchsorted(rows, rows) < top
    rows, columns = rows[is_top], columns[is_top]
    return rows, columns, np.asarray((queries[rows] * known[columns]).sum(axis=1)).ravel()
