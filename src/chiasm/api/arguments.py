"""Refusing an argument of the wrong type at the boundary, so that inner code can trust its types.

A public function's annotations say what it takes, and `@checked` holds each call to them. They are
read generously: NumPy's numbers are numbers, and any iterable is a list. Values are left to the
function, which can say more about a range or a choice.
"""

import inspect
import os
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, wraps
from itertools import chain, repeat
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, cast, get_args, get_origin

import numpy as np

from chiasm.errors import ChiasmError

Function = TypeVar("Function", bound=Callable[..., Any])


class _Kind(NamedTuple):
    name: str
    accepts: Callable[[Any], bool]


def _instances(name: str, *classes: type) -> _Kind:
    return _Kind(name, lambda value: isinstance(value, classes))


def _numbers(name: str, kind: type) -> _Kind:
    return _Kind(name, lambda value: isinstance(value, kind) and not isinstance(value, bool))


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, bytes | bytearray)


_PLAIN = {
    Any: _Kind("anything", lambda _: True),
    NoneType: _instances("None", NoneType),
    bool: _Kind("True or False", lambda v: isinstance(v, Integral | np.bool_) and v in (0, 1)),
    int: _numbers("a whole number", Integral),
    float: _numbers("a number", Real),
    str: _instances("a string", str),
    os.PathLike: _instances("a path", os.PathLike),
    Callable: _Kind("a function", callable),
    Iterable: _Kind("a list", _is_list),  # it may be long, so whoever reads it checks the items
}


def _any_of(kinds: Sequence[_Kind]) -> _Kind:
    names = " or ".join(dict.fromkeys(kind.name for kind in kinds))
    return _Kind(names, lambda value: any(kind.accepts(value) for kind in kinds))


def _dict_of(keys: _Kind, values: _Kind) -> _Kind:
    return _Kind(
        f"a dict from {keys.name} to {values.name}",
        lambda given: (
            isinstance(given, Mapping)
            and all(keys.accepts(key) and values.accepts(value) for key, value in given.items())
        ),
    )


def _list_of(items: _Kind) -> _Kind:
    return _Kind(
        f"a list (each item {items.name})",
        lambda given: _is_list(given) and all(map(items.accepts, given)),
    )


@cache
def _kind(annotation: Any) -> _Kind:
    origin, parts = get_origin(annotation) or annotation, get_args(annotation)
    if origin in (Union, UnionType):
        return _any_of(list(map(_kind, parts)))
    if origin is Annotated:  # with what to call it
        return _kind(parts[0])._replace(name=parts[1])
    if origin is Literal:
        return _instances(" or ".join(map(repr, parts)), *map(type, parts))
    if origin in (Mapping, dict):
        return _dict_of(*map(_kind, parts))
    if origin in (Sequence, list):
        return _list_of(_kind(parts[0]))
    return _PLAIN.get(origin) or _instances(f"a {origin.__name__}", origin)


def _fault(kind: _Kind, value: Any) -> str:
    """Show a value that was refused or, of a dict or a list, the first item that is to blame."""
    if isinstance(value, Mapping) and kind.accepts({}):
        for key, item in value.items():
            if not kind.accepts({key: item}):
                return f"has {reprlib.repr(key)}: {reprlib.repr(item)}"
    if isinstance(value, list | tuple) and kind.accepts([]):
        for number, item in enumerate(value, 1):
            if not kind.accepts([item]):
                return f"has {reprlib.repr(item)} as item {number:,}"
    return f"is {reprlib.repr(value)}"


def checked(function: Function) -> Function:
    """Make a function raise `ChiasmError` for an argument that its annotation does not allow."""
    signature = inspect.signature(function)
    kinds = {
        name: _kind(parameter.annotation)
        for name, parameter in signature.parameters.items()
        if parameter.annotation is not parameter.empty
    }
    title = function.__qualname__.removesuffix(".__init__")

    def check(name: str, value: Any) -> Any:
        if name not in kinds:
            return value
        value = list(value) if isinstance(value, Iterator) else value  # a check would use it up
        if not kinds[name].accepts(value):
            fault = _fault(kinds[name], value)
            raise ChiasmError(f"{title}: {name} {fault}. Give {kinds[name].name}.")
        return value

    @wraps(function)
    def check_and_call(*args: Any, **keywords: Any) -> Any:
        placed = map(check, chain(signature.parameters, repeat("")), args)
        return function(*placed, **{name: check(name, value) for name, value in keywords.items()})

    return cast(Function, check_and_call)
