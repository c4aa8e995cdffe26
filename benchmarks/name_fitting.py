"""Fit what a column's name says of its values."""

from collections.abc import Sequence
from random import Random

import numpy as np

from benchmarks.corpus import FOLDS
from benchmarks.matching_samples import Marked
from benchmarks.synthetic.subjects import Site, subjects
from extraction.labels.matching.encoder import Encoder
from extraction.labels.matching.profiles import SAMPLE, Profiles
from extraction.labels.matching.wanted import spoken, value_vectors
from extraction.labels.matching.weights import NameModel

_COMPONENTS = 32
_RIDGE = 1.0
_REAL_WEIGHT = 0.5


def fit_names(pages: Sequence[Marked], encoder: Encoder, without: int) -> NameModel:
    """From the real pages' columns, and every name of the made-up fields outside the fold `without`."""
    names: list[str] = []
    profiles, weights = [], []
    for page in (page for page in pages if page.task.kind != "made-up"):
        names += page.best_parts
        profiles.append(page.source.profiles.only(list(page.best_parts.values())))
        weights += [_REAL_WEIGHT] * len(page.best_parts)
    for number, fields in enumerate(subjects().values()):
        site = Site(Random(number))
        for field in fields if number % FOLDS != without else ():
            values = [site.write(field.ways[n % len(field.ways)]) for n in range(SAMPLE)]
            names += field.names
            profiles.append(Profiles.of_values([values] * len(field.names)))
            weights += [1 / (1 + rank / 2) for rank in range(len(field.names))]
    joined = Profiles.join(profiles)
    meanings = value_vectors(encoder, joined).mean(axis=1)
    mean = meanings.mean(axis=0)
    components = np.linalg.svd(meanings - mean, full_matrices=False)[2][:_COMPONENTS]
    given = np.column_stack((encoder.vectors(map(spoken, names)), np.ones(len(names))))
    weighted = given.T * weights
    solve = np.linalg.solve(weighted @ given + _RIDGE * np.diag([1] * (given.shape[1] - 1) + [0]), weighted)
    return NameModel(
        solve @ joined.writing, solve @ (meanings - mean) @ components.T, np.vstack((components, mean))
    )
