"""Names for flat arrays in annotations. A `Struct` reads each field's dtype from them."""

from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
#: One element of a structured array. Kernels read and write its fields in place, as attributes.
Record: TypeAlias = Any

Bools: TypeAlias = Annotated[Array, np.bool_]
Bytes: TypeAlias = Annotated[Array, np.uint8]
Int8s: TypeAlias = Annotated[Array, np.int8]
Int16s: TypeAlias = Annotated[Array, np.int16]
Int32s: TypeAlias = Annotated[Array, np.int32]
Int64s: TypeAlias = Annotated[Array, np.int64]
Float32s: TypeAlias = Annotated[Array, np.float32]
Float64s: TypeAlias = Annotated[Array, np.float64]


def record(**fields: Any) -> np.dtype[np.void]:
    """Return a structured dtype, aligned as a C struct would be."""
    return np.dtype(list(fields.items()), align=True)


def starts_of(lengths: Any) -> Int64s:
    """Return where each of consecutive runs of these lengths starts, and where the last ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def ranges(firsts: Array, lengths: Array) -> Int64s:
    """Return `range(first, first + length)` for each pair, end to end."""
    starts = starts_of(lengths)
    return np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], lengths)


def order_within(starts: Int64s, scores: Array) -> Int64s:
    """Return the places of each run's members, from the highest score down.

    Ties keep their order.
    """
    return np.lexsort((-scores, np.repeat(np.arange(len(starts) - 1), np.diff(starts))))
