"""Sixteen float32 that a kernel works on at once, in the processor's vector registers.

The compiler vectorises only long, plain loops. Lanes serve short ones: a channel's paths, the slots
of a frame, or a panel's codewords. They have a number's arithmetic, and a number among them stands
for sixteen, so a kernel that chooses by `where` in place of `if` takes either. Only kernels can
call these. A row that they load from or store to needs room for a whole sixteen at its end.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global

from netsim.core.compiled import Array, kernel

LANES = 16
Lanes: TypeAlias = Any
_NUMBERS = np.arange(LANES, dtype=np.float32)


def load(values: Array, start: int) -> Lanes:
    """From a contiguous row of float32."""


def store(values: Array, start: int, lanes: Lanes) -> None:
    """To a contiguous row of float32."""


def gather(values: Array, start: Lanes) -> Any:
    """Four values in a row, from a number's or from each lane's own start."""


def pick(lanes: Lanes, lane: int) -> Any:
    """One lane's value."""


def highest(lanes: Lanes) -> Any:
    """The highest lane's value."""


def summed(lanes: Lanes) -> Any:
    """The sum of all lanes."""


def multiplied(lanes: Lanes) -> Any:
    """The product of all lanes."""


def lanes_with(condition: Lanes) -> Any:
    """A bit for each lane in which it holds. See `next_lane`."""


def _lowest_bit(bits: int) -> Any:
    """Its place."""


def where(condition: Lanes, a: Lanes, b: Lanes) -> Lanes:
    """`a if condition else b`, for numbers or lane by lane."""


@kernel
def next_lane(bits: int) -> tuple[int, int]:
    """The first of some `lanes_with` a condition, and the rest."""
    return _lowest_bit(bits), bits & (bits - 1)


@kernel
def lane_numbers() -> Lanes:
    """From 0 to 15."""
    return load(_NUMBERS, 0)


@kernel
def in_every_lane(value: float) -> Lanes:
    """For `pick` and the reductions, which take no plain number."""
    return 0 * lane_numbers() + value


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.llvm = ir.VectorType(element, LANES)
        super().__init__(str(self.llvm))

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, types.Float | types.Integer | types.Boolean) else None


_FLOATS, _MASK = _Vector(ir.FloatType()), _Vector(ir.IntType(1))
_ROW, _I32 = types.float32[::1], ir.IntType(32)


@extending.register_model(_Vector)  # type: ignore[untyped-decorator]
def _model(manager: Any, kind: _Vector) -> Any:
    return extending.models.PrimitiveModel(manager, kind, kind.llvm)


@extending.lower_cast(types.Number, _Vector)  # type: ignore[untyped-decorator]
def _to_every_lane(context: Any, builder: Any, kind: Any, _: Any, value: Any) -> Any:
    zero, zeros = _I32(0), ir.VectorType(_I32, LANES)(None)
    value = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_FLOATS.llvm(None), value, zero)
    return builder.shuffle_vector(first, first, zeros)


def _define(function: Any, result: Any, takes: tuple[Any, ...], emit: Callable[..., Any]) -> None:
    """`emit` gets LLVM's builder, and the arguments as the types that the function `takes`."""
    classes = {_FLOATS: (_Vector, types.Number), _MASK: (_Vector,), _ROW: (types.Array,)}
    classes[types.boolean] = (types.Boolean,)
    forms = list(product(*(classes.get(it, (types.Number,)) for it in takes)))
    if _FLOATS in takes and function is not store:  # numbers alone have another definition
        forms = [it for it in forms if _Vector in it]

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, given: tuple[Any, ...], keywords: Any) -> Any:
            fits = len(given) == len(takes) and any(all(map(isinstance, given, it)) for it in forms)
            rows = {(it.dtype, it.ndim, it.layout) for it in given if isinstance(it, types.Array)}
            return result(*given) if fits and rows <= {(types.float32, 1, "C")} else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        values = [
            context.make_array(kind)(context, builder, value).data
            if taken is _ROW
            else context.cast(builder, value, kind, taken)
            for value, kind, taken in zip(values, signature.args, takes, strict=True)
        ]
        found = emit(builder, *values)
        return context.get_dummy_value() if result is types.none else found

    infer_global(function)(Template)
    for form in forms:
        extending.lower_builtin(function, *form)(lower)


def _at(builder: Any, values: Any, start: Any) -> Any:
    return builder.bitcast(builder.gep(values, [start]), _FLOATS.llvm.as_pointer())


def _intrinsic(name: str, *first: float) -> Callable[..., Any]:
    """One of LLVM's. Some of its reductions take a `first` value, and then may go in any order."""

    def emit(builder: Any, *lanes: Any) -> Any:
        given = [*map(ir.FloatType(), first), *lanes]
        result = ir.FloatType() if "reduce" in name else _FLOATS.llvm
        kind = ir.FunctionType(result, [it.type for it in given])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32")
        return builder.call(function, given, fastmath=["reassoc" if first else "nnan"])

    return emit


def _four(builder: Any, values: Any, start: Any) -> Any:
    kind = ir.VectorType(ir.FloatType(), 4).as_pointer()
    return builder.load(builder.bitcast(builder.gep(values, [start]), kind), align=4)


def _gather_one(builder: Any, values: Any, start: Any) -> Any:
    four = _four(builder, values, builder.fptosi(start, ir.IntType(64)))
    return cgutils.pack_array(builder, [builder.extract_element(four, _I32(it)) for it in range(4)])


def _gather_all(builder: Any, values: Any, starts: Any) -> Any:
    """Sixteen short loads and a transposition, which any processor has."""

    def shuffled(a: Any, b: Any, order: list[int]) -> Any:
        return builder.shuffle_vector(a, b, ir.VectorType(_I32, len(order))(order))

    def joined(parts: list[Any]) -> Any:
        if len(parts) == 1:
            return parts[0]
        a, b = joined(parts[: len(parts) // 2]), joined(parts[len(parts) // 2 :])
        return shuffled(a, b, list(range(2 * a.type.count)))

    def in_each_four(a: Any, b: Any, order: tuple[int, ...]) -> Any:
        return shuffled(a, b, [four + it for four in range(0, LANES, 4) for it in order])

    starts = builder.fptosi(starts, ir.VectorType(_I32, LANES))
    places = (builder.extract_element(starts, _I32(it)) for it in range(LANES))
    fours = [_four(builder, values, builder.zext(it, ir.IntType(64))) for it in places]
    a, b, c, d = (joined(fours[it::4]) for it in range(4))
    found = []
    for half in ((0, 16, 1, 17), (2, 18, 3, 19)):
        pairs = in_each_four(a, b, half), in_each_four(c, d, half)
        found += [in_each_four(*pairs, it) for it in ((0, 1, 16, 17), (2, 3, 18, 19))]
    return cgutils.pack_array(builder, found)


def _bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(64))


def _either(sign: str) -> Callable[..., Any]:
    return lambda it, a, b: it.select(it.fcmp_ordered(sign, a, b), a, b)


def _define_all() -> None:
    one, two, place = (_FLOATS,), (_FLOATS, _FLOATS), (_ROW, types.intp)
    for name in ("add", "sub", "mul", "truediv"):
        emit = partial(getattr(ir.IRBuilder, f"f{name[-3:]}"), flags=["contract"])
        for function in (getattr(operator, name), getattr(operator, f"i{name}")):
            _define(function, _FLOATS, two, emit)
    for function, name in ((abs, "fabs"), (math.sqrt, "sqrt"), (np.rint, "rint")):
        _define(function, _FLOATS, one, _intrinsic(name))
    _define(np.floor, _FLOATS, one, _intrinsic("floor"))
    _define(min, _FLOATS, two, _either("<"))
    _define(max, _FLOATS, two, _either(">"))
    _define(operator.and_, _MASK, (_MASK, _MASK), ir.IRBuilder.and_)
    _define(operator.lt, _MASK, two, lambda it, a, b: it.fcmp_ordered("<", a, b))
    _define(operator.gt, _MASK, two, lambda it, a, b: it.fcmp_ordered(">", a, b))
    _define(where, _FLOATS, (_MASK, *two), ir.IRBuilder.select)
    _define(where, types.float64, (types.boolean, *[types.float64] * 2), ir.IRBuilder.select)
    _define(load, _FLOATS, place, lambda it, *at: it.load(_at(it, *at), align=4))
    _define(store, types.none, (*place, *one), lambda it, a, b, c: it.store(c, _at(it, a, b), 4))
    _define(pick, types.float32, (*one, types.intp), ir.IRBuilder.extract_element)
    _define(gather, types.UniTuple(_FLOATS, 4), (_ROW, *one), _gather_all)
    _define(gather, types.UniTuple(types.float32, 4), (_ROW, types.float64), _gather_one)
    _define(highest, types.float32, one, _intrinsic("vector.reduce.fmax"))
    _define(summed, types.float32, one, _intrinsic("vector.reduce.fadd", -0.0))
    _define(multiplied, types.float32, one, _intrinsic("vector.reduce.fmul", 1.0))
    _define(lanes_with, types.intp, (_MASK,), _bits)
    _define(_lowest_bit, types.intp, (types.intp,), lambda it, a: it.cttz(a, ir.IntType(1)(1)))


_define_all()
