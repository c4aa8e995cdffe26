"""Names for the array types that the stages share."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
T = TypeVar("T")


def offsets_of(lengths: Ints | list[int]) -> Ints:
    """Where each of several runs starts when they are laid end to end, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def ranges(starts: Ints, ends: Ints) -> Ints:
    """`arange(start, end)` for each pair, laid end to end."""
    offsets = offsets_of(ends - starts)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], ends - starts)


def running_sums(values: np.ndarray) -> Floats:
    """The sum of the rows `a:b` is the result's row b less its row a."""
    sums = np.zeros((len(values) + 1, *values.shape[1:]))
    np.cumsum(values, axis=0, out=sums[1:])
    return sums


def spread_evenly(items: Sequence[T]) -> list[T]:
    """Reordered so that any first few are a fair sample of the whole, with no random numbers."""
    golden_ratio = 0.6180339887
    return [items[i] for i in np.argsort(np.arange(len(items)) * golden_ratio % 1)]


# These two spare every run the import of scipy.special.
def expit(odds: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -odds)))


def logit(probabilities: Floats | float) -> Floats:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(probabilities) - np.log1p(-probabilities))


def frozen(value: Any) -> Any:
    """JSON has lists where the engine has tuples."""
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value
