"""Eight numbers that a compiled loop treats as one, in whatever registers the processor has.

The compiler vectorises only innermost loops, and then keeps their state in memory. A `Vector`
takes +, - and *, and stays in registers through any loop.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_jitable, register_model

from fselect_core.arrays import Floats

WIDTH = 8
Vector = Any

_INDEX, _VECTOR = ir.IntType(32), ir.VectorType(ir.DoubleType(), WIDTH)


@register_jitable
def aligned(lines: int, length: int) -> Floats:
    """An empty matrix in which no vector straddles two cache lines."""
    cells = np.empty(lines * length + WIDTH)
    start = -np.intp(cells.ctypes.data // 8) % WIDTH
    return cells[start : start + lines * length].reshape(lines, length)


class _VectorType(types.Type):
    pass


_vector = _VectorType("Vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _operation(result: Any, build: Any) -> Any:
    """A function of two vectors, from the instructions that `build` emits for them."""

    def typed(context: Any, a: Any, b: Any) -> Any:
        return result(_vector, _vector), lambda _, emit, __, values: build(emit, *values)

    return intrinsic(typed)


def _choose(comparison: str) -> Any:
    return _operation(_vector, lambda e, a, b: e.select(e.fcmp_ordered(comparison, a, b), a, b))


def _bits_below(emit: Any, a: Any, b: Any) -> Any:
    bits = emit.bitcast(emit.fcmp_ordered("<", a, b), ir.IntType(WIDTH))
    return emit.zext(bits, ir.IntType(64))


lesser, greater = _choose("<"), _choose(">")
bits_below = _operation(types.int64, _bits_below)  # the lowest bit is the first place's
one_if_below = _operation(
    _vector, lambda e, a, b: e.select(e.fcmp_ordered("<", a, b), _VECTOR(1.0), _VECTOR(0.0))
)


def _define(symbol: Any, instruction: str) -> None:
    apply = _operation(_vector, lambda emit, a, b: getattr(emit, instruction)(a, b))

    @overload(symbol, strict=False)
    def _(a: Any, b: Any) -> Any:
        return (lambda a, b: apply(a, b)) if a == b == _vector else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")


@intrinsic
def every(context: Any, number: Any) -> Any:
    """The same number in each place."""

    def build(context: Any, emit: Any, signature: Any, values: Any) -> Any:
        one = emit.insert_element(_VECTOR(None), values[0], _INDEX(0))
        return emit.shuffle_vector(one, one, ir.VectorType(_INDEX, WIDTH)(None))

    return _vector(types.float64), build


def _address(context: Any, emit: Any, kind: Any, array: Any, index: Any) -> Any:
    cells = cgutils.create_struct_proxy(kind)(context, emit, value=array).data
    return emit.gep(emit.bitcast(cells, _VECTOR.as_pointer()), [index], source_etype=_VECTOR)


@intrinsic
def load(context: Any, array: Any, index: Any) -> Any:
    """The `index`-th eight numbers of a contiguous array of floats."""

    def build(context: Any, emit: Any, signature: Any, values: Any) -> Any:
        return emit.load(_address(context, emit, array, *values), align=8, typ=_VECTOR)

    return _vector(array, types.intp), build


@intrinsic
def store(context: Any, array: Any, index: Any, vector: Any) -> Any:
    def build(context: Any, emit: Any, signature: Any, values: Any) -> Any:
        emit.store(values[2], _address(context, emit, array, *values[:2]), align=8)
        return context.get_dummy_value()

    return types.none(array, types.intp, _vector), build
