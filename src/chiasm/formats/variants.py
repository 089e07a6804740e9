"""Memories before two of their languages are chosen. TMX, TBX and tables can hold many."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from chiasm.formats.unit import State, Unit


@dataclass(frozen=True, slots=True)
class Variant:
    """A unit's text in one language."""

    language: str | None  # unless the file does not name it
    text: str
    state: State = State.REVIEWED


@dataclass(frozen=True, slots=True)
class VariantSet:
    line: int
    variants: tuple[Variant, ...]  # the source first, where the file says which that is
    is_draft: bool = False  # marked as fuzzy, or as awaiting review
    context: str = ""
    plural_form: int | None = None
    #: The digits of when it was last changed, from the year on, if the file says.
    date: str = ""


@dataclass(frozen=True)
class MemoryFile:
    name: str
    units: Sequence[Unit] | Sequence[VariantSet]
    #: The codes of a `Unit`'s source and target. A `VariantSet` has its own.
    sides: tuple[str | None, str | None] = (None, None)

    @cached_property
    def languages(self) -> list[str | None]:
        """The codes in order of appearance, so the source's is first."""
        sets = (unit for unit in self.units if isinstance(unit, VariantSet))
        codes = dict.fromkeys(variant.language for unit in sets for variant in unit.variants)
        return list(codes or dict.fromkeys(self.sides))
