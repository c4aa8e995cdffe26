"""The fitted models: whether a change is right in another record too, and how much an answer would mend.

benchmarks/fit_propagation.py fits them.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

from extraction.network import Network, read_networks


class Networks(NamedTuple):
    values: Network
    records: Network
    gains: Network
    """It gives the logarithm of a number of cells."""


@cache
def fitted() -> Networks:
    return read_weights(files(__package__).joinpath("weights.json").read_text(encoding="utf-8"))


def read_weights(text: str) -> Networks:
    return Networks(**read_networks(text))
