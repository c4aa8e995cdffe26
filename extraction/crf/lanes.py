"""Eight numbers at a time, inside kernels.

A loop over a handful of labels is too short for the compiler to vectorise, so the hot kernels do that.
LLVM splits the vectors where the processor's are narrower. No bounds are checked: `load` and `store` are for
arrays whose rows are `padded`, and `load_part` and `add_part` for the others.
"""

import operator
from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from extraction.arrays import Floats

LANES = 8

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_FAST = ("reassoc", "contract")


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


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_lanes = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _instruction(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Makes a kernel's instruction of `emit(builder, a, b, c, d)`. An array arrives as its first address."""

    def declare(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            given = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else context.cast(builder, value, kind, types.int64)
                if isinstance(kind, types.Integer)
                else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            made = emit(builder, *given)
            return context.get_dummy_value() if result is types.none else made

        def typed(*kinds: Any) -> Any:
            is_strided = any(isinstance(kind, types.Array) and kind.layout != "C" for kind in kinds)
            return None if is_strided else (result(*kinds), generate)

        by_count = (
            lambda _, a: typed(a),
            lambda _, a, b: typed(a, b),
            lambda _, a, b, c: typed(a, b, c),
            lambda _, a, b, c, d: typed(a, b, c, d),
        )
        return intrinsic(by_count[emit.__code__.co_argcount - 2])

    return declare


def _at(builder: Any, data: Any, offset: Any) -> Any:
    return builder.bitcast(builder.gep(data, [offset]), _VECTOR.as_pointer())


def _repeat(builder: Any, value: Any) -> Any:
    index = ir.IntType(32)
    first = builder.insert_element(ir.Constant(ir.VectorType(value.type, LANES), None), value, index(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(index, LANES), None))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _first(builder: Any, count: Any) -> Any:
    positions = ir.Constant(ir.VectorType(count.type, LANES), list(range(LANES)))
    return builder.icmp_signed("<", positions, _repeat(builder, count))


def _load_part(builder: Any, data: Any, offset: Any, count: Any) -> Any:
    arguments = (_at(builder, data, offset), ir.IntType(32)(8), _first(builder, count), _VECTOR(None))
    return _call(builder, f"llvm.masked.load.v{LANES}f64.p0", _VECTOR, *arguments)


def _store_part(builder: Any, data: Any, offset: Any, count: Any, lanes: Any) -> None:
    arguments = (lanes, _at(builder, data, offset), ir.IntType(32)(8), _first(builder, count))
    _call(builder, f"llvm.masked.store.v{LANES}f64.p0", ir.VoidType(), *arguments)


spread = _instruction(_lanes)(_repeat)
"""(number): that number in every lane."""
load_part = _instruction(_lanes)(_load_part)
"""(array, offset, count): at most `count` numbers from a flat offset, and zeros after them."""
store_part = _instruction(types.none)(_store_part)


@_instruction(_lanes)
def load(builder: Any, data: Any, offset: Any) -> Any:
    return builder.load(_at(builder, data, offset), align=8)


@_instruction(types.none)
def store(builder: Any, data: Any, offset: Any, lanes: Any) -> None:
    builder.store(lanes, _at(builder, data, offset), align=8)


@_instruction(types.none)
def add(builder: Any, data: Any, offset: Any, lanes: Any) -> None:
    place = _at(builder, data, offset)
    builder.store(builder.fadd(builder.load(place, align=8), lanes, flags=_FAST), place, align=8)


@_instruction(types.none)
def add_part(builder: Any, data: Any, offset: Any, count: Any, lanes: Any) -> None:
    _store_part(builder, data, offset, count, builder.fadd(_load_part(builder, data, offset, count), lanes))


@_instruction(types.float64)
def total(builder: Any, lanes: Any) -> Any:
    index, half = ir.IntType(32), LANES
    while half := half // 2:
        upper = ir.Constant(ir.VectorType(index, LANES), [(n + half) % LANES for n in range(LANES)])
        lanes = builder.fadd(lanes, builder.shuffle_vector(lanes, lanes, upper))
    return builder.extract_element(lanes, index(0))


def _define(operation: Any, name: str) -> None:
    apply = _instruction(_lanes)(lambda builder, a, b: getattr(builder, name)(a, b, flags=_FAST))
    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _lanes else None)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
