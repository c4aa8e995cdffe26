"""Records about the same thing, by staged bipartite matching (section 3 of the paper)."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from extraction.arrays import Floats, Ints
from extraction.records.entries import Entry
from extraction.values.similarity import Index, rarities, scale_rows, term_matrix

_LEAST_SIMILARITY = 0.3
# Words that one source alone uses are mostly its own remarks, and say less against a match.
_PRIVATE_WEIGHT = 0.5


def cluster_records(entries: Sequence[Entry], sources: Ints) -> list[list[int]]:
    """Clusters of two or more records, each from another source. `sources` gives each record's source."""
    vectors = _vectors(entries, sources)
    index, cluster_of = Index(vectors), np.full(len(entries), -1)
    for source in _by_similarity(vectors, sources):
        records, earlier = np.flatnonzero(sources == source), cluster_of >= 0
        cluster_of[records] = records
        if earlier.any():
            rows, columns, similarities = index.close_pairs(vectors[records], 5, earlier)
            close = similarities >= _LEAST_SIMILARITY
            matched, clusters = _match(rows[close], cluster_of[columns[close]], similarities[close])
            cluster_of[records[matched]] = clusters
    members: dict[int, list[int]] = {}
    for record, cluster in enumerate(cluster_of.tolist()):
        members.setdefault(cluster, []).append(record)
    return [records for records in members.values() if len(records) > 1]


def _vectors(entries: Sequence[Entry], sources: Ints) -> sparse.csr_array:
    terms = term_matrix([entry.words for entry in entries])
    spread = np.bincount((_by_source(sources) @ terms).indices, minlength=terms.shape[1])
    weighted = sparse.csr_array(terms * (rarities(terms) * np.where(spread > 1, 1.0, _PRIVATE_WEIGHT)))
    return scale_rows(weighted, np.sqrt((weighted * weighted).sum(axis=1)))


def _by_source(sources: Ints) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(sources)), (sources, np.arange(len(sources)))))


def _by_similarity(vectors: sparse.csr_array, sources: Ints) -> list[int]:
    """Sources, the one most like the others first."""
    totals = _by_source(sources) @ vectors
    totals = scale_rows(totals, np.sqrt((totals * totals).sum(axis=1)))
    return [int(source) for source in np.argsort(-(totals @ totals.T).sum(axis=1), kind="stable")]


def _match(records: Ints, clusters: Ints, similarities: Floats) -> tuple[Ints, Ints]:
    """The one-to-one pairing of greatest total similarity. A cluster counts as its nearest member."""
    if not len(records):
        return records, clusters
    record_names, rows = np.unique(records, return_inverse=True)
    cluster_names, columns = np.unique(clusters, return_inverse=True)
    order = np.argsort(-similarities, kind="stable")
    nearest = order[np.unique((rows * len(cluster_names) + columns)[order], return_index=True)[1]]
    costs = sparse.csr_array((2 - similarities[nearest], (rows[nearest], columns[nearest])))
    stay_single = 2 * sparse.eye_array(len(record_names))
    rows, columns = min_weight_full_bipartite_matching(sparse.hstack((costs, stay_single)).tocsr())
    paired = columns < len(cluster_names)
    return record_names[rows[paired]], cluster_names[columns[paired]]
