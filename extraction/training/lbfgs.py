"""L-BFGS. SciPy's is built for bounds, and spends as long on a step as these objectives take."""

from collections import deque
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from extraction.arrays import Floats
from extraction.compiled import kernel

_MEMORY = 5
_BLOCK = 1024
_MAX_TRIALS = 20
# Wolfe's conditions: enough of the promised descent, and a slope that has flattened.
_DESCENT = 1e-3
_FLATTENING = 0.9
_FLAT = 1e-5

Rows = NDArray[np.float32]
Function = Callable[[Floats], tuple[float, Floats]]
"""Gives a value and its gradient."""


def minimize(function: Function, point: Floats, iterations: int, tolerance: float) -> tuple[Floats, bool]:
    """The point reached, and whether a step there gained less than `tolerance` of the value."""
    value, gradient = function(point)
    memory = _Memory(gradient)
    for _ in range(iterations):
        if memory.steepness <= _FLAT:
            return point, True
        direction, slope = memory.direction(gradient)
        found = _search(function, point, value, slope, direction) if slope < 0 else None
        if found is None:
            return point, False
        gain, scale = value - found[1], max(abs(value), abs(found[1]), 1)
        if gain <= tolerance * scale:
            return found[0], True
        memory.add(point, found[0], gradient, found[2])
        point, value, gradient = found
    return point, False


class _Memory:
    """The last moves, and the turns of the gradient that they made.

    Reading them is what takes the time. So they are kept in single precision, and the two-loop recursion
    runs on their dot products, which takes two passes over them.
    """

    def __init__(self, gradient: Floats) -> None:
        self.rows = np.zeros((2 * _MEMORY, len(gradient)), np.float32)
        self.products = np.zeros((2 * _MEMORY + 1, 2 * _MEMORY + 1))
        """Of the moves, the turns and the gradient with each other. Those of two moves are not needed."""
        self.products[-1, -1] = gradient @ gradient
        self.slots: deque[int] = deque(maxlen=_MEMORY)
        self.added = 0

    @property
    def steepness(self) -> float:
        return float(self.products[-1, -1] ** 0.5)

    def add(self, start: Floats, end: Floats, before: Floats, gradient: Floats) -> None:
        slot, self.added = self.added % _MEMORY, self.added + 1
        with_turn, with_gradient = _remember(self.rows, slot, start, end, before, gradient)
        self.products[_MEMORY + slot, :-1] = self.products[:-1, _MEMORY + slot] = with_turn
        self.products[-1, :-1] = self.products[:-1, -1] = with_gradient
        self.products[-1, -1] = gradient @ gradient
        self.slots.append(slot)
        if with_turn[slot] <= 0:
            self.slots.clear()

    def direction(self, gradient: Floats) -> tuple[Floats, float]:
        """With the slope along it. With nothing known, a step of length 1 downhill."""
        products, mix, shares = self.products, np.zeros(2 * _MEMORY + 1), {}
        mix[-1] = -1
        for slot in reversed(self.slots):
            shares[slot] = products[slot] @ mix / products[slot, _MEMORY + slot]
            mix[_MEMORY + slot] -= shares[slot]
        turn = _MEMORY + self.slots[-1] if self.slots else 0
        mix *= products[turn - _MEMORY, turn] / products[turn, turn] if turn else 1 / self.steepness
        for slot in self.slots:
            mix[slot] += shares[slot] - products[_MEMORY + slot] @ mix / products[slot, _MEMORY + slot]
        return _combine(self.rows, gradient, mix), float(products[-1] @ mix)


def _search(
    function: Function, point: Floats, value: float, slope: float, direction: Floats
) -> tuple[Floats, float, Floats] | None:
    step, low, high, best = 1.0, 0.0, np.inf, None
    for _ in range(_MAX_TRIALS):
        trial = point + (direction if step == 1 else step * direction)
        reached, gradient = function(trial)
        if not reached <= value + _DESCENT * step * slope:
            # To the bottom of the parabola through what is known.
            high, bottom = step, -slope * step**2 / (2 * (reached - value - slope * step))
            step = float(np.clip(np.nan_to_num(bottom), low + (high - low) / 10, (low + high) / 2))
            continue
        best = trial, reached, gradient
        if gradient @ direction >= _FLATTENING * slope:
            break
        low, step = step, min(4 * step, (step + high) / 2)
    return best


@kernel
def _remember(rows: Rows, slot: int, start: Floats, end: Floats, before: Floats, gradient: Floats) -> Floats:
    """Stores a move and its turn. Returns every row's products with that turn, and with the gradient."""
    found = np.zeros((2, len(rows)))
    for first in range(0, len(start), _BLOCK):
        block = slice(first, first + _BLOCK)
        move, turn, own = rows[slot, block], rows[_MEMORY + slot, block], gradient[block]
        starts, ends, earlier = start[block], end[block], before[block]
        for i in range(len(own)):
            move[i], turn[i] = ends[i] - starts[i], own[i] - earlier[i]
        for number in range(len(rows)):
            row, with_turn, with_gradient = rows[number, block], 0.0, 0.0
            for i in range(len(own)):
                with_turn += np.float64(row[i]) * turn[i]
                with_gradient += row[i] * own[i]
            found[0, number] += with_turn
            found[1, number] += with_gradient
    return found


@kernel
def _combine(rows: Rows, gradient: Floats, mix: Floats) -> Floats:
    direction = np.empty_like(gradient)
    for i in range(len(gradient)):
        value = mix[2 * _MEMORY] * gradient[i]
        for number in range(2 * _MEMORY):
            value += mix[number] * rows[number, i]
        direction[i] = value
    return direction
