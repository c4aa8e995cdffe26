"""Records about the same thing, by the rare words that they share. No fields are needed."""

from collections.abc import Sequence

import numpy as np
import scipy  # its sparse matrices are slow to load, and so wait for their first use

from extraction.agreement.linkage import Linkage, each_pair
from extraction.arrays import Floats, Ints
from extraction.records.entries import Entry
from extraction.values.similarity import Index, rarities, scale_rows, term_matrix

_LEAST_SIMILARITY = 0.3
# Words that one source alone uses are mostly its own remarks, and say less against a match.
_PRIVATE_WEIGHT = 0.5
_NEIGHBOURS = 8


def cluster_records(entries: Sequence[Entry], sources: Ints) -> list[list[int]]:
    """Clusters of two or more records, each from another source. `sources` gives each record's source."""
    pairs, similarities = similar_pairs([entry.words for entry in entries], sources, _LEAST_SIMILARITY)
    surest_first = each_pair(pairs[np.argsort(-similarities, kind="stable")])
    groups = Linkage(sources.tolist(), range(len(entries))).link(surest_first)
    return [records for records in groups if len(records) > 1]


def similar_pairs(texts: Sequence[Sequence[str]], sources: Ints, least: float) -> tuple[Ints, Floats]:
    """Each text with its nearest in other sources, as sorted pairs of shape (pairs, 2), and their cosines."""
    vectors = _vectors(texts, sources)
    index, codes, cosines = Index(vectors), [], []
    for source in np.unique(sources):
        records = np.flatnonzero(sources == source)
        rows, others, similarities = index.close_pairs(vectors[records], _NEIGHBOURS, sources != source)
        ones, close = records[rows], similarities >= least
        codes.append((np.minimum(ones, others) * len(texts) + np.maximum(ones, others))[close])
        cosines.append(similarities[close])
    distinct, firsts = np.unique(np.concatenate(codes), return_index=True)
    return np.column_stack(np.divmod(distinct, len(texts))), np.concatenate(cosines)[firsts]


def _vectors(texts: Sequence[Sequence[str]], sources: Ints) -> "scipy.sparse.csr_array":
    terms = term_matrix(texts)
    by_source = scipy.sparse.csr_array((np.ones(len(sources)), (sources, np.arange(len(sources)))))
    spread = np.bincount((by_source @ terms).indices, minlength=terms.shape[1])
    weighted = scipy.sparse.csr_array(terms * (rarities(terms) * np.where(spread > 1, 1.0, _PRIVATE_WEIGHT)))
    return scale_rows(weighted, np.sqrt((weighted * weighted).sum(axis=1)))
