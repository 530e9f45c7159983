"""What compiled kernels need of the processor, and Numba has no word for. It is in LLVM's terms.

Only code that is being compiled imports this. Each function here takes the types of its arguments,
and gives a signature and the function that writes the instructions.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16  # float32 numbers in a line of the processor's cache

_INTEGER = ir.IntType(32)
_instruction: Any = intrinsic  # Numba's decorator has no types.


def _address(context: Any, builder: Any, kind: Any, array: Any, place: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [place])


@_instruction
def prefetch(_: Any, array: Any, place: Any) -> Any:
    """Start to load array.flat[place] into the cache. A place out of bounds does no harm."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = cgutils.voidptr_t
        address = builder.bitcast(_address(context, builder, array, *arguments), pointer)
        kind = ir.FunctionType(ir.VoidType(), [pointer, _INTEGER, _INTEGER, _INTEGER])
        to_read, for_long, as_data = _INTEGER(0), _INTEGER(3), _INTEGER(1)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch")
        builder.call(function, [address, to_read, for_long, as_data])

    return types.void(array, types.int64), write


@_instruction
def bit_count(_: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(*arguments)


@_instruction
def borrowed(_: Any, arrays: Any) -> Any:
    """The same nested tuples of arrays, but without the counts of references to their memory."""

    def without_counts(context: Any, builder: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.Array):
            array = context.make_array(kind)(context, builder, value)
            array.meminfo = array.meminfo.type(None)
            return array._getvalue()
        for place, inner in enumerate(getattr(kind, "types", ())):
            item = without_counts(context, builder, inner, builder.extract_value(value, place))
            value = builder.insert_value(value, item, place)
        return value

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return without_counts(context, builder, arrays, arguments[0])

    return arrays(arrays), write


@_instruction
def add_lanes(_: Any, sums: Any, at: Any, terms: Any, start: Any, weight: Any) -> Any:
    """sums.flat[at : at + LANES] += weight * terms.flat[start : start + LANES]

    Numba would unroll so short a loop, and not vectorise it.
    """

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        lanes = ir.VectorType(ir.FloatType(), LANES)
        target, source = (
            builder.bitcast(_address(context, builder, kind, *place), lanes.as_pointer())
            for kind, place in ((sums, arguments[0:2]), (terms, arguments[2:4]))
        )
        first = builder.insert_element(lanes(None), arguments[4], _INTEGER(0))
        weights = builder.shuffle_vector(first, first, ir.VectorType(_INTEGER, LANES)(None))
        products = builder.fmul(weights, builder.load(source, align=4))
        builder.store(builder.fadd(builder.load(target, align=4), products), target, align=4)

    return types.void(sums, types.int64, terms, types.int64, types.float32), write
