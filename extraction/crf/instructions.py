"""The functions of `lanes.py` as vector instructions. LLVM splits them where the processor's are narrower."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from extraction.crf import lanes
from extraction.crf.lanes import LANES

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_FAST = ("reassoc", "contract")


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_lanes = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _define(function: Callable[..., Any], result: Any, emit: Callable[..., Any], *operands: Any) -> None:
    """In a kernel, `emit(builder, …)` takes the function's place. An array arrives as its first address."""

    @infer_global(function)
    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, kinds: Any, keywords: Any) -> Any:
            is_strided = any(isinstance(kind, types.Array) and kind.layout != "C" for kind in kinds)
            return None if is_strided or (operands and kinds != operands) else result(*kinds)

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

    lower_builtin(function, *(operands or [types.VarArg(types.Any)]))(generate)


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


def _store_part(builder: Any, data: Any, offset: Any, count: Any, vector: Any) -> None:
    arguments = (vector, _at(builder, data, offset), ir.IntType(32)(8), _first(builder, count))
    _call(builder, f"llvm.masked.store.v{LANES}f64.p0", ir.VoidType(), *arguments)


def _load(builder: Any, data: Any, offset: Any) -> Any:
    return builder.load(_at(builder, data, offset), align=8)


def _store(builder: Any, data: Any, offset: Any, vector: Any) -> None:
    builder.store(vector, _at(builder, data, offset), align=8)


def _add(builder: Any, data: Any, offset: Any, vector: Any) -> None:
    _store(builder, data, offset, builder.fadd(_load(builder, data, offset), vector, flags=_FAST))


def _add_part(builder: Any, data: Any, offset: Any, count: Any, vector: Any) -> None:
    _store_part(builder, data, offset, count, builder.fadd(_load_part(builder, data, offset, count), vector))


def _total(builder: Any, vector: Any) -> Any:
    index, half = ir.IntType(32), LANES
    while half := half // 2:
        upper = ir.Constant(ir.VectorType(index, LANES), [(n + half) % LANES for n in range(LANES)])
        vector = builder.fadd(vector, builder.shuffle_vector(vector, vector, upper))
    return builder.extract_element(vector, index(0))


_define(lanes.spread, _lanes, _repeat)
_define(lanes.total, types.float64, _total)
_define(lanes.load, _lanes, _load)
_define(lanes.store, types.none, _store)
_define(lanes.add, types.none, _add)
_define(lanes.load_part, _lanes, _load_part)
_define(lanes.store_part, types.none, _store_part)
_define(lanes.add_part, types.none, _add_part)
_define(operator.add, _lanes, lambda builder, a, b: builder.fadd(a, b, flags=_FAST), _lanes, _lanes)
_define(operator.sub, _lanes, lambda builder, a, b: builder.fsub(a, b, flags=_FAST), _lanes, _lanes)
_define(operator.mul, _lanes, lambda builder, a, b: builder.fmul(a, b, flags=_FAST), _lanes, _lanes)
