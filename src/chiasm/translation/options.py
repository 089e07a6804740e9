"""What a user chooses about translating. Importing this does not import Numba."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class TranslateOptions:
    pop_limit: int | None = None  # None for the model's own
    keep_unknown: bool = False
    glossary: Path | None = None
    protect: Sequence[str] = ()
    glossary_encoding: str = "utf-8"  # of a table


DEFAULT_OPTIONS = TranslateOptions()
