"""How kernels see arrays and structs: as bare pointers, the way C would.

Numba's own array is seven machine words, passed by value and checked for negative indices at each
access. A decoder that hands thirty of them to every short function is slow to compile and to run.
Here a *vector* is a pointer and a length, and a *struct* is one pointer to a row of 64-bit slots.

A vector supports `v[i]`, `v[i] = x`, `v[start:stop]` and `len(v)`. Indices are never negative.
They are checked only under `NUMBA_BOUNDSCHECK=1`.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global, signature
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    unbox,
)
from typing_extensions import Self

_SLOT = ir.IntType(64)


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self: Self, element: Any) -> None:
        self.element = element
        super().__init__(f"Vector({element})")


class StructType(types.Type):  # type: ignore[misc]
    """The Numba type of a `Struct`.

    `fields` maps each name to its first slot and its Numba type.
    """

    def __init__(self: Self, name: str, fields: dict[str, tuple[int, Any]]) -> None:
        self.fields = fields
        super().__init__(name)


register_model(StructType)(models.OpaqueModel)


@register_model(VectorType)
class _VectorModel(models.StructModel):  # type: ignore[misc]
    def __init__(self: Self, manager: Any, vector: VectorType) -> None:
        members = [("data", types.CPointer(vector.element)), ("size", types.int64)]
        super().__init__(manager, vector, members)


def _vector(context: Any, builder: Any, kind: VectorType, data: Any, size: Any) -> Any:
    vector = context.make_helper(builder, kind)
    vector.data = builder.bitcast(data, vector.data.type)
    vector.size = size
    return vector._getvalue()


@unbox(VectorType)
def _unbox_vector(kind: VectorType, array: Any, c: Any) -> Any:
    array_type = types.Array(kind.element, 1, "C")
    native = c.unbox(array_type, array)
    view = c.context.make_array(array_type)(c.context, c.builder, native.value)
    vector = _vector(c.context, c.builder, kind, view.data, view.nitems)
    return NativeValue(vector, is_error=native.is_error)


@unbox(StructType)
def _unbox_struct(kind: StructType, struct: Any, c: Any) -> Any:
    address = c.pyapi.object_getattr_string(struct, "_address")
    pointer = c.pyapi.long_as_voidptr(address)
    c.pyapi.decref(address)
    return NativeValue(pointer)


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, keywords: Any) -> Any:
        vector, index = args
        if isinstance(vector, VectorType) and isinstance(index, types.Integer):
            return signature(vector.element, vector, types.int64)
        if isinstance(vector, VectorType) and index == types.slice2_type:
            return signature(vector, vector, index)
        return None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, keywords: Any) -> Any:
        vector, index, _ = args
        if isinstance(vector, VectorType) and isinstance(index, types.Integer):
            return signature(types.none, vector, types.int64, vector.element)
        return None


@infer_global(len)
class _Len(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, keywords: Any) -> Any:
        return signature(types.int64, *args) if isinstance(args[0], VectorType) else None


def _check_bounds(context: Any, builder: Any, out_of_bounds: Any) -> None:
    if config.BOUNDSCHECK:
        with builder.if_then(out_of_bounds, likely=False):
            context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))


def _element_pointer(context: Any, builder: Any, vector: Any, index: Any) -> Any:
    size = builder.extract_value(vector, 1)
    _check_bounds(context, builder, builder.icmp_unsigned(">=", index, size))
    return builder.gep(builder.extract_value(vector, 0), [index], inbounds=True)


@lower_builtin(operator.getitem, VectorType, types.Integer)
def _get_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return context.unpack_value(builder, sig.return_type, _element_pointer(context, builder, *args))


@lower_builtin(operator.setitem, VectorType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    pointer = _element_pointer(context, builder, args[0], args[1])
    context.pack_value(builder, sig.args[2], args[2], pointer)
    return context.get_dummy_value()


@lower_builtin(operator.getitem, VectorType, types.SliceType)
def _get_slice(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    data, size = builder.extract_value(args[0], 0), builder.extract_value(args[0], 1)
    start, stop = builder.extract_value(args[1], 0), builder.extract_value(args[1], 1)
    stop = builder.select(builder.icmp_signed("<", stop, size), stop, size)
    _check_bounds(context, builder, builder.icmp_unsigned(">", start, stop))
    first = builder.gep(data, [start], inbounds=True)
    return _vector(context, builder, sig.return_type, first, builder.sub(stop, start))


@lower_builtin(len, VectorType)
def _length(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


@infer_getattr
class _StructFields(AttributeTemplate):  # type: ignore[misc]
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        return struct.fields[name][1] if name in struct.fields else None


def _slot_pointer(builder: Any, struct: Any, slot: int, content: Any) -> Any:
    slots = builder.bitcast(struct, _SLOT.as_pointer())
    return builder.bitcast(builder.gep(slots, [_SLOT(slot)], inbounds=True), content.as_pointer())


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, kind: StructType, struct: Any, name: str) -> Any:
    slot, field = kind.fields[name]
    if not isinstance(field, VectorType):
        return builder.load(_slot_pointer(builder, struct, slot, context.get_value_type(field)))
    data = builder.load(_slot_pointer(builder, struct, slot, cgutils.voidptr_t))
    size = builder.load(_slot_pointer(builder, struct, slot + 1, _SLOT))
    return _vector(context, builder, field, data, size)


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    slot, field = sig.args[0].fields[name]
    if not isinstance(field, types.Number):
        raise TypeError(f"a kernel can assign only to a struct's numbers, not to {name}")
    value = context.cast(builder, args[1], sig.args[1], field)
    builder.store(value, _slot_pointer(builder, args[0], slot, value.type))
