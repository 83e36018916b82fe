"""A SIMD value for numba: WIDTH numbers on which arithmetic acts at once.

Kernels put one candidate feature in each lane. LLVM maps these vectors to whatever the CPU has,
so no loop depends on the auto-vectoriser and running totals stay in registers. Every operation is
plain IEEE arithmetic within a lane, so results depend neither on WIDTH nor on the CPU.

`lanes(array)` sees a C-ordered array as consecutive vectors and `flat(array)` as consecutive
numbers. Either view takes one index, and `view + n` starts n items later.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from foldsift.kernels.jit import CPU_FEATURES

# Two registers of doubles, so that one hides the other's latency.
WIDTH = 16 if "+avx512f" in CPU_FEATURES else 8

# What kernels' annotations call a vector and a view; they exist only in compiled code.
Lanes = Any
View = Any


class _Vector(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


class _View(types.Type):
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"View({item})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), WIDTH))


@register_model(_View)
class _ViewModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _View) -> None:
        super().__init__(manager, kind, manager.lookup(kind.item).get_data_type().as_pointer())


def _view(array: Any, item: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        return builder.bitcast(data, context.get_value_type(signature.return_type))

    return (_View(item)(array), emit) if array.layout == "C" else None


@intrinsic
def lanes(_: Any, array: Any) -> Any:
    return _view(array, _Vector(array.dtype))


@intrinsic
def flat(_: Any, source: Any) -> Any:
    if isinstance(source, types.Array):
        return _view(source, source.dtype)
    result = _View(source.item.dtype)
    return result(source), lambda context, builder, _, args: builder.bitcast(args[0], context.get_value_type(result))


def _spread(context: Any, builder: Any, value: Any, kind: Any, wanted: Any) -> Any:
    """`value` as the type wanted; a number goes into every lane."""
    if kind != wanted and isinstance(kind, _Vector):
        raise TypeError(f"{kind} must be converted to {wanted} first.")
    if kind == wanted or not isinstance(wanted, _Vector):
        return context.cast(builder, value, kind, wanted)
    empty = ir.Constant(context.get_value_type(wanted), ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, kind, wanted.dtype), ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None))


def _vector_among(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, _Vector)), None)


def _operands(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    wanted = _vector_among(*kinds)
    return [_spread(context, builder, value, kind, wanted) for kind, value in zip(kinds, values, strict=True)]


def _alignment(view: _View) -> int:
    return getattr(getattr(view.item, "dtype", view.item), "bitwidth", 8) // 8


type_callable(operator.getitem)(lambda _: lambda view, index: view.item if isinstance(view, _View) else None)
type_callable(operator.setitem)(lambda _: lambda view, index, value: types.none if isinstance(view, _View) else None)
type_callable(operator.add)(lambda _: lambda view, offset: view if isinstance(view, _View) else None)


@lower_builtin(operator.add, _View, types.Integer)
def _advance(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.gep(args[0], [context.cast(builder, args[1], signature.args[1], types.intp)], inbounds=True)


@lower_builtin(operator.getitem, _View, types.Integer)
def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = builder.load(_advance(context, builder, signature, args), align=_alignment(signature.args[0]))
    return context.data_model_manager[signature.return_type].from_data(builder, data)


@lower_builtin(operator.setitem, _View, types.Integer, types.Any)
def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    view, _, kind = signature.args
    data = context.data_model_manager[view.item].as_data(builder, _spread(context, builder, args[2], kind, view.item))
    builder.store(data, _advance(context, builder, signature, args), align=_alignment(view))
    return context.get_dummy_value()


def _define(name: str, emit: Callable[[Any, bool, Any, Any], Any], result: Any = None) -> None:
    """Give vectors the operator `name`. `emit` takes the builder, whether lanes are floats, and both sides."""

    def typer(left: Any, right: Any) -> Any:
        vector = _vector_among(left, right)
        return vector and (result or vector)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        is_float = isinstance(_vector_among(*signature.args).dtype, types.Float)
        return emit(builder, is_float, *_operands(context, builder, signature.args, args))

    for function in filter(None, (getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__", None))):
        type_callable(function)(lambda _: typer)
        for sides in ((_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector)):
            lower_builtin(function, *sides)(lower)


def _arithmetic(name: str, on_floats: str, on_integers: str) -> None:
    _define(name, lambda builder, floats, a, b: getattr(builder, on_floats if floats else on_integers)(a, b))


def _comparison(name: str, sign: str) -> None:
    def emit(builder: Any, floats: bool, a: Any, b: Any) -> Any:
        return (builder.fcmp_ordered if floats else builder.icmp_signed)(sign, a, b)

    _define(name, emit, _Vector(types.boolean))


_arithmetic("add", "fadd", "add")
_arithmetic("sub", "fsub", "sub")
_arithmetic("mul", "fmul", "mul")
_arithmetic("truediv", "fdiv", "")
_arithmetic("and", "", "and_")
_arithmetic("or", "", "or_")
_arithmetic("lshift", "", "shl")
_arithmetic("rshift", "", "lshr")
for _name, _sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _comparison(_name, _sign)


def _llvm(name: str) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = _operands(context, builder, signature.args, args)
        kind = ir.FunctionType(values[0].type, [value.type for value in values])
        suffix = f"v{WIDTH}f{signature.return_type.dtype.bitwidth}"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.{suffix}"), values)

    return emit


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, rounded once."""
    return _vector_among(a, b, c)(a, b, c), _llvm("fma")


@intrinsic
def sqrt(_: Any, x: Any) -> Any:
    return x(x), _llvm("sqrt")


@intrinsic
def fabs(_: Any, x: Any) -> Any:
    return x(x), _llvm("fabs")


@intrinsic
def rint(_: Any, x: Any) -> Any:
    """The nearest whole number, halves to even."""
    return x(x), _llvm("rint")


def _extreme(sign: str) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        a, b = _operands(context, builder, signature.args, args)
        is_float = isinstance(signature.return_type.dtype, types.Float)
        return builder.select((builder.fcmp_ordered if is_float else builder.icmp_signed)(sign, a, b), a, b)

    return emit


@intrinsic
def minimum(_: Any, a: Any, b: Any) -> Any:
    """`b` where `a` is NaN, as for `maximum`."""
    return _vector_among(a, b)(a, b), _extreme("<")


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Any:
    return _vector_among(a, b)(a, b), _extreme(">")


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(args[0], *_operands(context, builder, signature.args[1:], args[1:]))

    return _vector_among(chosen, otherwise)(mask, chosen, otherwise), emit


@intrinsic
def splat(_: Any, number: Any) -> Any:
    """`number` in every lane."""
    result = _Vector(types.unliteral(number))
    return result(number), lambda context, builder, _, args: _spread(context, builder, args[0], number, result)


@intrinsic
def lane_bits(_: Any, mask: Any) -> Any:
    """An integer whose bit w is set where lane w is true."""
    return types.int64(mask), lambda _, builder, __, args: builder.zext(
        builder.bitcast(args[0], ir.IntType(WIDTH)), ir.IntType(64)
    )


def _converted(x: Any, dtype: Any, instruction: str) -> Any:
    return _Vector(dtype)(x), lambda context, builder, signature, args: getattr(builder, instruction)(
        args[0], context.get_value_type(signature.return_type)
    )


@intrinsic
def to_float32(_: Any, x: Any) -> Any:
    return _converted(x, types.float32, "fptrunc" if isinstance(x.dtype, types.Float) else "sitofp")


@intrinsic
def to_float64(_: Any, x: Any) -> Any:
    return _converted(x, types.float64, "fpext" if isinstance(x.dtype, types.Float) else "sitofp")


@intrinsic
def to_int32(_: Any, x: Any) -> Any:
    """Toward zero. The value must fit."""
    return _converted(x, types.int32, "fptosi")


@intrinsic
def float_bits(_: Any, x: Any) -> Any:
    return _converted(x, getattr(types, f"int{x.dtype.bitwidth}"), "bitcast")


@intrinsic
def float_from_bits(_: Any, bits: Any) -> Any:
    return _converted(bits, getattr(types, f"float{bits.dtype.bitwidth}"), "bitcast")
