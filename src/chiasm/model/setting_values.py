"""The kinds of value that a setting takes. Each reads Python's values and their typed forms."""

import re
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Protocol, TypeAlias

import numpy as np

Value: TypeAlias = bool | int | float | str | None

_SWITCH_WORDS = {"on": True, "true": True, "yes": True, "1": True}
_SWITCH_WORDS |= {"off": False, "false": False, "no": False, "0": False}
_WHOLE = re.compile(r"[0-9]{1,18}|[0-9]{1,3}([,_][0-9]{3}){1,5}")


class Kind(Protocol):
    """`str()` says what it takes."""

    def read(self, given: object) -> Value:
        """Return the value, or raise `ValueError`."""


def written(value: Value) -> str:
    """Return a value as `--set` takes it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return "none" if value is None else str(value)


def _word(given: object) -> str:
    is_plain = given is None or isinstance(given, str | Integral | np.bool_)
    return str(given).strip().lower() if is_plain else ""


def _either(words: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


class Switch:
    def read(self, given: object) -> bool:
        if (word := _word(given)) not in _SWITCH_WORDS:
            raise ValueError
        return _SWITCH_WORDS[word]

    def __str__(self) -> str:
        return "on or off"


@dataclass(frozen=True)
class Whole:
    least: int
    most: int
    words: tuple[str, ...] = ()  # that it also takes; `none` is read as None

    def read(self, given: object) -> int | str | None:
        if (word := _word(given)) in self.words:
            return None if word == "none" else word
        if _WHOLE.fullmatch(word) and self.least <= int(word.replace(",", "")) <= self.most:
            return int(word.replace(",", ""))
        raise ValueError

    def __str__(self) -> str:
        return _either([f"{self.least:,} to {self.most:,}", *self.words])


class Share:
    def read(self, given: object) -> float:
        if isinstance(given, str | Real) and not isinstance(given, bool):
            with suppress(OverflowError):
                if 0 <= float(given) <= 1:
                    return float(given)
        raise ValueError

    def __str__(self) -> str:
        return "0.0 to 1.0"


@dataclass(frozen=True)
class OneOf:
    words: tuple[str, ...]

    def read(self, given: object) -> str:
        if (word := _word(given)) not in self.words:
            raise ValueError
        return word

    def __str__(self) -> str:
        return _either(list(self.words))
