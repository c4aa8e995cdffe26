"""Eight numbers at a time.

A loop over a handful of labels is too short for the compiler to vectorise, so the hot kernels do that. These
functions say what each step means. In a kernel, `instructions.py` makes each one vector instruction, which
checks no bounds: `load`, `store` and `add` are for arrays whose rows are `padded`, and the functions that end
in `_part` for the others. Offsets are flat.
"""

from math import prod

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.compiled import EXTENSIONS

LANES = 8

EXTENSIONS.append("extraction.crf.instructions")


def padded(width: int) -> int:
    return -(-width // LANES) * LANES


def aligned_zeros(shape: tuple[int, ...]) -> Floats:
    """Starts on a cache line, so that no load of padded rows straddles two."""
    room = np.zeros(prod(shape) + LANES)
    skip = -(room.ctypes.data // 8) % LANES
    return room[skip : skip + prod(shape)].reshape(shape)


def with_padding(array: Floats) -> Floats:
    """A copy whose last axis is filled up with zeros."""
    wide = aligned_zeros((*array.shape[:-1], padded(array.shape[-1])))
    wide[..., : array.shape[-1]] = array
    return wide


def spread(number: float) -> Floats:
    return np.full(LANES, number)


def total(lanes: Floats) -> float:
    return float(lanes.sum())


def load(array: Floats, offset: int) -> Floats:
    return load_part(array, offset, LANES)


def store(array: Floats, offset: int, lanes: Floats) -> None:
    store_part(array, offset, LANES, lanes)


def add(array: Floats, offset: int, lanes: Floats) -> None:
    add_part(array, offset, LANES, lanes)


def load_part(array: Floats, offset: int, count: int) -> Floats:
    """At most `count` numbers, and zeros after them."""
    lanes, places = np.zeros(LANES), _places(array, offset, count)
    lanes[: len(places)] = array.flat[places]
    return lanes


def store_part(array: Floats, offset: int, count: int, lanes: Floats) -> None:
    places = _places(array, offset, count)
    array.flat[places] = lanes[: len(places)]


def add_part(array: Floats, offset: int, count: int, lanes: Floats) -> None:
    store_part(array, offset, count, load_part(array, offset, count) + lanes)


def _places(array: Floats, offset: int, count: int) -> Ints:
    places = np.arange(offset, offset + min(count, LANES))
    if len(places) and not 0 <= places[0] <= places[-1] < array.size:
        raise IndexError(f"{places} is outside an array of {array.size}")
    return places
