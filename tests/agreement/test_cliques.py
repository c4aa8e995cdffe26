from random import Random

import numpy as np
import pytest

from extraction.agreement.cliques import agreement_set, segment_cliques
from extraction.agreement.clusters import cluster_records
from extraction.loading.reading import read_page
from extraction.records.entries import lay_out
from tests.support.pages import bullets, snapshots


def entries_of(*texts):
    page = read_page(snapshots([bullets(zip(texts), "{}")])[0])
    return [lay_out(page, parts) for parts in next(c for c in page.lists if c.family == "li").records]


def spelled(entries, cliques):
    return {
        (
            entries[c.members[0][0]].quote(c.members[0][1], c.members[0][1] + c.length),
            tuple(r for r, _ in c.members),
        )
        for c in cliques
    }


def test_each_maximal_repeated_segment_is_a_clique():
    entries = entries_of("Ada Lovelace wrote Notes", "Notes, Ada Lovelace 1843", "Lovelace 1843 Notes")
    assert spelled(entries, segment_cliques(entries, range(3))) == {
        ("Ada Lovelace", (0, 1)),
        ("Lovelace 1843", (1, 2)),
        ("Lovelace", (0, 1, 2)),
        ("Notes", (0, 1, 2)),
    }


@pytest.mark.parametrize("seed", range(10))
def test_segment_cliques_match_a_search_of_all_segments(seed):
    random = Random(seed)
    words = ["ash", "birch", "cedar", "elm", "fir", "oak"]
    texts = [" ".join(w for w in words[n % 2 :] + words[: n % 2] if random.random() < 0.8) for n in range(4)]
    holders = {}
    for record, text in enumerate(texts):
        own = text.split()
        for first in range(len(own)):
            for last in range(first + 1, len(own) + 1):
                holders.setdefault(" ".join(own[first:last]), []).append(record)
    expected = {
        (segment, tuple(records))
        for segment, records in holders.items()
        if len(records) > 1
        and not any(segment in o and o != segment and holders[o] == records for o in holders)
    }
    entries = entries_of(*texts)
    assert spelled(entries, segment_cliques(entries, range(4))) == expected


def test_a_cluster_takes_at_most_one_record_of_each_source():
    entries = entries_of(
        "Emma, Jane Austen", "Persuasion, Jane Austen", "Jane Austen: Persuasion", "Kim, Kipling"
    )
    assert cluster_records(entries, np.array([0, 0, 1, 1])) == [[1, 2]]


def test_sources_without_duplicates_fall_back_to_single_words():
    entries = entries_of("Emma by Austen", "Kim by Kipling", "Persuasion – Austen", "Ulysses – Joyce")
    assert spelled(entries, agreement_set(entries, np.array([0, 0, 1, 1]), [])) == {("Austen", (0, 2))}
