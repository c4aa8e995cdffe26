"""The fitted parts of column matching. benchmarks/fit_matcher.py writes their files."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats
from extraction.network import Network, read_networks

NETWORKS, NAMES = "networks.json", "names.npz"


class NameModel(NamedTuple):
    """A ridge regression from the meaning of a column's name to what its values are like."""

    writing: Floats
    """Shape (dimensions + 1, figures of a profile's writing); the last row is the bias."""
    meaning: Floats
    """The same, to the principal components of the values' meanings."""
    components: Floats
    """Shape (components + 1, dimensions); the last row is the mean."""

    def expect(self, names: Floats) -> tuple[Floats, Floats]:
        """The writing of each name's values, and how their meaning differs from that of any values."""
        names = np.column_stack((names, np.ones(len(names))))
        return names @ self.writing, names @ self.meaning @ self.components[:-1]


class Weights(NamedTuple):
    shapes: Network
    """Ranks a page's lists by their shape."""
    fields: Network
    """Tells a whole value from the parts that overlap it, whatever its column."""
    shortlist: Network
    """Scores every part for a column, without encoding any value."""
    parts: Network
    """Scores the shortlisted parts."""
    lists: Network
    """Picks the list by its best parts, or none."""
    names: NameModel


@cache
def fitted() -> Weights:
    return read_weights(Path(__file__).parent)


def read_weights(folder: Path) -> Weights:
    with np.load(folder / NAMES, allow_pickle=False) as arrays:
        names = NameModel(*(arrays[name].astype(float) for name in NameModel._fields))
    return Weights(**read_networks((folder / NETWORKS).read_text(encoding="utf-8")), names=names)
