"""What a user chooses about translating. Importing this does not import Numba."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class TranslateOptions:
    pop_limit: int | None = None  # None for the model's own
    keep_unknown: bool = False
    glossary: Path | None = None
    protect: Sequence[str] = ()
    glossary_encoding: str = "utf-8"  # of a table
    #: The user's own features, by name: functions of a translation, and functions of a rule.
    features: Mapping[str, Callable[[Any], float]] = field(default_factory=dict)
    rule_features: Mapping[str, Callable[[Any], float]] = field(default_factory=dict)
    #: A sentence that is longer than the model's widest span is refused, and not glued together.
    tries_every_span: bool = False
    #: Where the user lets the model's engine be asked. It counts when a folder is opened.
    base: str | None = None


DEFAULT_OPTIONS = TranslateOptions()
