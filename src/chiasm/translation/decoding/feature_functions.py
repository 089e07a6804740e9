"""Features that a user writes as Python functions, of a translation or of a rule."""

import reprlib
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.toolkits.config import LARGEST_NUMBER

FeatureFunctions: TypeAlias = Mapping[str, Callable[[Any], float]]


def values_for(functions: FeatureFunctions, subject: object) -> dict[str, float]:
    """Return each feature's value for a translation or a rule."""
    return {name: _value(name, function, subject) for name, function in functions.items()}


def _value(name: str, function: Callable[[Any], float], subject: object) -> float:
    try:
        value: object = function(subject)
    except Exception as error:
        raise ChiasmError(
            f"The function of the feature `{name}` raised {error!r} for “{subject}”. Correct it."
        ) from error
    # One such value would spoil every score that it is added to, and then the tuning.
    if not isinstance(value, Real | np.bool_) or not -LARGEST_NUMBER <= value <= LARGEST_NUMBER:  # type: ignore[operator]
        raise ChiasmError(
            f"The function of the feature `{name}` returned {reprlib.repr(value)} for "
            f"“{subject}”. Return a finite number of ordinary size."
        )
    return float(value)
