"""Named arrays and numbers that Python and kernels share."""

from functools import cache
from typing import Any, ClassVar, get_args, get_origin, get_type_hints

import numpy as np
from numba import from_dtype, types
from typing_extensions import Self, dataclass_transform

from chiasm.kernels.native import StructType, VectorType


@dataclass_transform(kw_only_default=True)
class Struct:
    """The base of records that Python and kernels share.

    Declare fields as in a dataclass; a kernel receives one pointer and reads them by name.

    A field is an `int`, a `float`, a flat array (`Int32s`, or `Annotated[Array, dtype]`), another
    struct, or a tuple of structs. A kernel may assign to the numbers, and Python sees the change.
    Python may assign to any field, for instance to grow a buffer between two calls.
    """

    _fields: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        slot = sum(field.width for field in cls._fields.values())
        cls._fields = dict(cls._fields)
        hints = get_type_hints(cls, include_extras=True)
        for name in cls.__annotations__:
            field = _Field(name, hints[name], slot, cls.__dict__.get(name))
            cls._fields[name] = field
            setattr(cls, name, field)
            slot += field.width

    def __init__(self, **values: Any) -> None:
        self._slots = np.zeros(2 * len(self._fields), np.int64)
        self._address = self._slots.ctypes.data
        self._objects: dict[str, Any] = {}
        for name, field in self._fields.items():
            value = values.pop(name, field.default)
            if value is None:
                raise TypeError(f"{type(self).__name__} needs a value for {name}")
            setattr(self, name, value)
        if values:
            raise TypeError(f"{type(self).__name__} has no field {', '.join(values)}")

    def fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._fields}

    def replace(self, **changes: Any) -> Self:
        """Return a struct that shares the unchanged arrays with this one."""
        return type(self)(**(self.fields() | changes))

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy must not inherit the addresses of this one's arrays.
        return _rebuild, (type(self), self.fields())


def _rebuild(kind: type[Struct], fields: dict[str, Any]) -> Struct:
    return kind(**fields)


@cache
def native_type(kind: Any) -> StructType:
    fields = {name: (field.slot, field.native_type()) for name, field in kind._fields.items()}
    return StructType(f"{kind.__module__}.{kind.__qualname__}", fields)


class _Field:
    """Keeps a struct's slots in step with the Python objects that own the memory."""

    def __init__(self, name: str, hint: Any, slot: int, default: Any) -> None:
        self.name, self.hint, self.slot, self.default = name, hint, slot, default
        self.dtype = np.dtype(hint.__metadata__[0]) if hasattr(hint, "__metadata__") else None
        self.is_tuple = get_origin(hint) is tuple
        self.width = 2 if self.is_tuple or self.dtype is not None else 1

    def native_type(self) -> Any:
        if self.dtype is not None:
            return VectorType(from_dtype(self.dtype))
        if self.is_tuple:
            return VectorType(native_type(get_args(self.hint)[0]))
        return {int: types.int64, float: types.float64}.get(self.hint) or native_type(self.hint)

    def __get__(self, struct: Struct, owner: type) -> Any:
        if self.hint is int:
            return int(struct._slots[self.slot])
        if self.hint is float:
            return float(struct._slots.view(np.float64)[self.slot])
        return struct._objects[self.name]

    def __set__(self, struct: Struct, value: Any) -> None:
        if self.hint is int:
            struct._slots[self.slot] = value
        elif self.hint is float:
            struct._slots.view(np.float64)[self.slot] = value
        elif self.width == 1:
            struct._objects[self.name] = value
            struct._slots[self.slot] = value._address
        else:
            array = self._as_array(value)
            struct._objects[self.name] = value
            struct._objects[f"{self.name} memory"] = array
            struct._slots[self.slot : self.slot + 2] = array.ctypes.data, len(array)

    def _as_array(self, value: Any) -> Any:
        if self.is_tuple:
            return np.array([member._address for member in value], np.intp)
        if value.dtype != self.dtype or value.ndim != 1 or not value.flags.c_contiguous:
            raise TypeError(f"{self.name} must be a flat, contiguous array of {self.dtype}")
        return value
