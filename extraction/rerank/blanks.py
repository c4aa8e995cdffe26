"""The probability that a cell which was left blank is rightly so."""

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.labels.fields import Fields
from extraction.labels.slot_fields import State
from extraction.rerank.features import CandidateSet

_LEAST = 1e-4


def blank_features(
    case: CandidateSet, probabilities: Floats, fields: Fields
) -> tuple[tuple[Ints, Ints], dict[str, np.ndarray]]:
    """The records and columns of the blank cells, and their features."""
    problem, weights = case.problem, fields.probabilities * fields.filled
    records, columns = np.nonzero(~fields.filled)
    likeliest, expected = np.zeros((2, *weights.shape))
    np.maximum.at(likeliest, (case.records, case.columns), probabilities)
    np.add.at(expected, (case.records, case.columns), probabilities)
    starts, sources = [own.start for own in problem.records_of], problem.sources[records]
    surest = weights.max(axis=1, keepdims=True)
    usual = np.add.reduceat(weights, starts) / (np.add.reduceat(surest, starts) + 0.1)
    unread = np.log1p((np.diff(problem.offsets) - np.diff(fields.spans).sum(axis=(1, 2))).clip(0))
    usually_unread = np.add.reduceat(unread * surest[:, 0], starts) / (
        np.add.reduceat(surest, starts)[:, 0] + 0.1
    )
    table = case.round.label_table
    stated, found = (
        np.add.reduceat(array, starts)[sources, columns] for array in (table.stated, table.qualities)
    )
    return (records, columns), {
        "likeliest value": np.log(likeliest[records, columns] + _LEAST),
        "expected values": expected[records, columns].clip(max=1),
        "source has column": usual[sources, columns],
        "any source has column": usual.max(axis=0)[columns],
        "unread words": unread[records],
        "unread against usual": unread[records] - usually_unread[sources],
        "blanks in record": (~fields.filled).mean(axis=1)[records],
        "found in source": found / (stated + 0.5),
        "labels in source": np.log1p(stated).clip(0, 3.5),
        "matched here": table.qualities[records, columns],
        "source's likeliest": (
            np.add.reduceat(likeliest, starts) / np.diff([*starts, len(weights)])[:, None]
        )[sources, columns],
        "first column": columns == 0,
        "slot is absent": problem.slots.states[records, columns] == State.ABSENT,
        "slot is loose": problem.slots.states[records, columns] == State.LOOSE,
    }
