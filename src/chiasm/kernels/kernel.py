"""The `@kernel` decorator: a function compiled on first use, which runs without the GIL.

Arguments are numbers, flat contiguous arrays and `Struct`s (see `native.py` for what a kernel can
do with them). A kernel cannot allocate, and returns nothing, a number or a tuple of numbers; one
that only other kernels call may also return a record, a vector or a struct.
"""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast, overload

import numpy as np
from numba import from_dtype, typeof, types
from numba.core.registry import CPUDispatcher

from chiasm.kernels.cache import KernelCache
from chiasm.kernels.native import VectorType
from chiasm.kernels.struct import Struct, native_type

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {
    "nopython": True,
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_rewrites": True,
}
_ANY_ORDER = {"reassoc", "contract", "nsz"}


def _widened(kind: Any) -> Any:
    """Return the general Numba type for an argument's type.

    Otherwise Numba would compile a function again for each literal and each width of integer.
    """
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind != types.uint64 else kind


class _Callee(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, keywords: Any) -> Any:
        widened = {name: _widened(kind) for name, kind in keywords.items()}
        return super().get_call_template(tuple(map(_widened, args)), widened)


def _argument_key(value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        return type(value)
    if value.ndim != 1 or not value.flags.c_contiguous:
        raise TypeError("kernels take flat, contiguous arrays")
    return np.ndarray, value.dtype


def _argument_type(value: Any) -> Any:
    if isinstance(value, Struct):
        return native_type(cast(Any, type(value)))
    if isinstance(value, np.ndarray):
        return VectorType(from_dtype(value.dtype))
    return _widened(typeof(value))


class _Kernel:
    def __init__(self, function: Callable[..., Any], inline: bool, any_order: bool) -> None:
        update_wrapper(self, function)
        self._function = function
        self._inline = inline
        self._options = _OPTIONS | {"fastmath": _ANY_ORDER if any_order else False}
        self._entry_points: dict[tuple[Any, ...], Callable[..., Any]] = {}

    def __reduce__(self) -> str:
        return self._function.__qualname__

    @cached_property
    def _callee(self) -> _Callee:
        options = self._options | {"no_cpython_wrapper": True, "forceinline": self._inline}
        return _Callee(self._function, targetoptions=options)

    @property
    def _numba_type_(self) -> Any:
        """Return the Numba type that another kernel finds when it calls this one."""
        return types.Dispatcher(self._callee)

    @cached_property
    def _entry(self) -> Any:
        entry = CPUDispatcher(self._function, targetoptions=self._options | {"nogil": True})
        entry._cache = KernelCache(self._function)
        return entry

    def __call__(self, *args: Any) -> Any:
        key = tuple(map(_argument_key, args))
        if key not in self._entry_points:
            self._entry_points[key] = self._entry.compile(tuple(map(_argument_type, args)))
        return self._entry_points[key](*args)


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(*, inline: bool = ..., any_order: bool = ...) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, *, inline: bool = False, any_order: bool = False) -> Any:
    """Compile `function`. With `inline` it is always inlined into the kernels that call it.

    With `any_order` the compiler may regroup floating-point sums, so that they vectorise. Their
    last bits then depend on the processor, though not on the run.
    """
    if function is None:
        return lambda function: _Kernel(function, inline, any_order)
    return _Kernel(function, inline, any_order)
