"""A `Struct` as a tree of JSON values and arrays, and back."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

from chiasm.kernels.struct import Struct
from chiasm.storage.manifest import Tree

SomeStruct = TypeVar("SomeStruct", bound=Struct)


def struct_to_tree(struct: Struct) -> Tree:
    fields = struct.fields().items()
    return {name: struct_to_tree(v) if isinstance(v, Struct) else v for name, v in fields}


def struct_from_tree(kind: type[SomeStruct], tree: Mapping[str, Any]) -> SomeStruct:
    values = {}
    for name, value in tree.items():
        field = kind._fields[name]
        if isinstance(value, np.ndarray):
            values[name] = value.view(field.dtype)  # a file does not record `align=True`
        else:
            values[name] = struct_from_tree(field.hint, value) if isinstance(value, dict) else value
    return kind(**values)
