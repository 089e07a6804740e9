"""Checking a manifest's values against a description of them.

A description is a type, which must be the value's; a dict, whose keys the value must have exactly;
a list with one description, for every member; or one of the checks below.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from chiasm.kernels.arrays import Array

#: Given a value and its place in the manifest, it raises `ValueError` if the value is wrong.
Check = Callable[[Any, str], None]


@dataclass(frozen=True)
class MayBeAbsent:
    """Marks a key of a dict as optional in a description."""

    description: Any


def require(holds: object, place: str, fault: str = "does not fit the rest") -> None:
    if not holds:
        raise ValueError(f"`{place.lstrip('.')}` {fault}")


def check(value: Any, description: Any, place: str = "") -> None:
    if isinstance(description, type):
        require(type(value) is description, place, f"is not of the type {description.__name__}")
    elif isinstance(description, list):
        check(value, list, place)
        for index, member in enumerate(value):
            check(member, description[0], f"{place}[{index}]")
    elif isinstance(description, dict):
        _check_keys(value, description, place)
        for key, member in value.items():
            check(member, description[key], f"{place}.{key}")
    elif isinstance(description, MayBeAbsent):
        check(value, description.description, place)
    else:
        description(value, place)


def _check_keys(value: Any, description: dict[str, Any], place: str) -> None:
    check(value, dict, place)
    for key, member in description.items():
        require(key in value or isinstance(member, MayBeAbsent), f"{place}.{key}", "is missing")
    for key in value:
        require(key in description, f"{place}.{key}", "is unknown")


def or_null(description: Any) -> Check:
    return lambda value, place: None if value is None else check(value, description, place)


def by_name(description: Any) -> Check:
    """Describe a dict with any keys, whose values all fit `description`."""

    def check_values(value: Any, place: str) -> None:
        check(value, dict, place)
        check(value, dict.fromkeys(value, description), place)

    return check_values


def one_of(*choices: str) -> Check:
    return lambda value, place: require(value in choices, place, f"cannot be {value!r}")


def integer(low: int, high: float = math.inf) -> Check:
    return lambda value, place: require(
        type(value) is int and low <= value <= high, place, f"cannot be {value!r}"
    )


def number(low: float = -1e30, high: float = 1e30) -> Check:
    return lambda value, place: require(
        type(value) in (int, float) and low <= value <= high, place, f"cannot be {value!r}"
    )


def flat(*fields: str) -> Check:
    """Describe a flat array, by the name of its type or by the names of its records' fields."""

    def is_right(array: Array) -> bool:
        return array.ndim == 1 and (array.dtype.names or (array.dtype.name,)) == fields

    return lambda value, place: require(
        isinstance(value, np.ndarray) and is_right(value), place, "is not the right kind of array"
    )


def such_that(description: Any, *relations: Callable[[Any], object]) -> Check:
    """Add relations to a description. They are tried in turn, once the value is as described."""

    def check_relations(value: Any, place: str) -> None:
        check(value, description, place)
        for relation in relations:
            require(relation(value), place, "has parts that do not fit each other")

    return check_relations
