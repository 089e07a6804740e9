"""What every reader of a memory returns."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Variant:
    """A unit's text in one language."""

    language: str | None  # unless the file does not name it
    text: str


@dataclass(frozen=True)
class VariantSet:
    line: int
    variants: tuple[Variant, ...]  # the source first, where the file says which that is
    is_draft: bool = False  # marked as fuzzy, or as awaiting review
    context: str = ""
    plural_form: int | None = None
    is_locked: bool = False


class MemoryUnit(NamedTuple):
    """A unit in the two languages of a model."""

    source: str
    target: str
    #: What tells it from other uses of the same source, such as PO's `msgctxt`.
    context: str = ""
    #: Which of the target language's plural forms it is, numbered as gettext does.
    plural_form: int | None = None


@dataclass(frozen=True)
class MemoryFile:
    name: str
    units: list[VariantSet]

    @property
    def languages(self) -> list[str | None]:
        """The codes in order of appearance, so the source's is first."""
        return list(dict.fromkeys(v.language for unit in self.units for v in unit.variants))
