"""Refusing an argument of the wrong type at the boundary, so that inner code can trust its types.

Pydantic holds each call to the function's annotations, strictly: neither `"3"` nor `True` is a
number. It is imported at the first call. What it would make of a value is not used.
"""

import inspect
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, wraps
from itertools import chain, repeat
from typing import Any, TypeVar, cast, get_args

import numpy as np

from chiasm.api.out_of_memory import OutOfMemory
from chiasm.errors import ChiasmError

Function = TypeVar("Function", bound=Callable[..., Any])

#: What to give, by the type of pydantic's error or by the class that it asks for.
_WANTED = {
    "bool_type": "True or False",
    "int_type": "a whole number",
    "float_type": "a number",
    "string_type": "a string",
    "string_unicode": "a string of valid Unicode",
    "callable_type": "a function",
    "pattern_type": "a regular expression",
    **dict.fromkeys(("path_type", "PathLike"), "a path"),
    **dict.fromkeys(("dict_type", "Mapping"), "a dict"),
    **dict.fromkeys(("list_type", "iterable_type", "sequence_str", "Sequence"), "a list"),
}


def checked(function: Function) -> Function:
    """Make a function raise `ChiasmError` for an argument that its annotation does not allow.

    It does so too where memory runs out.
    """
    names, annotations = inspect.signature(function).parameters, function.__annotations__
    title = function.__qualname__.removesuffix(".__init__")

    def check(name: str, value: Any) -> Any:
        if name not in annotations:
            return value
        value = list(value) if isinstance(value, Iterator) else value  # a check would use it up
        if isinstance(value, np.generic) or _errors(annotations[name], value):
            value = _built_in(value, annotations[name])
            if errors := _errors(annotations[name], value):
                raise ChiasmError(f"{title}: {name} {_complaint(annotations[name], value, errors)}")
        return value

    @wraps(function)
    def check_and_call(*args: Any, **keywords: Any) -> Any:
        placed = map(check, chain(names, repeat("")), args)
        try:
            return function(*placed, **{name: check(name, own) for name, own in keywords.items()})
        except MemoryError:
            raise OutOfMemory from None

    return cast(Function, check_and_call)


@cache
def _adapter(annotation: Any) -> Any:
    from pydantic import ConfigDict, TypeAdapter

    return TypeAdapter(annotation, config=ConfigDict(strict=True, arbitrary_types_allowed=True))


def _errors(annotation: Any, value: Any) -> list[dict[str, Any]]:
    try:
        _adapter(annotation).validate_python(value)
    except ValueError as refusal:  # pydantic's `ValidationError`
        return cast(Any, refusal).errors(include_url=False)
    return []


def _built_in(value: Any, annotation: Any = None) -> Any:
    """Return NumPy's numbers as Python's, any collection as a list, and 0 or 1 as a flag."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if bool in (annotation, *get_args(annotation)) and isinstance(value, int) and value in (0, 1):
        return bool(value)
    if isinstance(value, Mapping):
        return {key: _built_in(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | bytearray):
        return list(map(_built_in, value))
    return value


def _complaint(annotation: Any, value: Any, errors: list[dict[str, Any]]) -> str:
    """Show the value or, of a dict or a list, the first item that is to blame; and the remedy."""
    fault, places = f"is {reprlib.repr(value)}", [p for error in errors for p in error["loc"]]
    if isinstance(value, dict | list):
        items = value if isinstance(value, dict) else dict(enumerate(value))
        for place in [place for place in places if place in items][:1]:
            errors, item = [e for e in errors if place in e["loc"]], reprlib.repr(items[place])
            fault = (
                f"has {place!r}: {item}" if items is value else f"has {item} as item {place + 1:,}"
            )
    # `Annotated` may say what to give.
    wanted = getattr(annotation, "__metadata__", None) or map(_wanted, errors)
    return f"{fault}. Give {' or '.join(dict.fromkeys(wanted))}."


def _wanted(error: dict[str, Any]) -> str:
    context = error.get("ctx", {})
    kind = context.get("class", error["type"])
    return context.get("expected") or _WANTED.get(kind, f"a {kind}")
