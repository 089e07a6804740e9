"""A file as a list of units. Each format is a subclass, and a row of `table.py`."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, TypeAlias

from typing_extensions import Self

from chiasm.errors import ChiasmError
from chiasm.formats.draft import Draft
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.unit import Unit

#: By the ids of units. A string is a finished translation, and a draft is marked for review.
Targets: TypeAlias = Mapping[str, str | Draft]


@dataclass(frozen=True)
class ReadOptions:
    #: The user's `--encoding`, for a file that does not state its own.
    encoding: str = "utf-8"
    #: Those to translate between. They choose a table's columns, and the forms of plurals.
    source_language: str | None = None
    target_language: str | None = None
    #: What follows `#` in the links of the other files of its folder.
    linked_fragments: frozenset[str] = frozenset()


class File(ABC):
    """A parsed file, which never changes. A subclass refuses a faulty one in its constructor."""

    #: Whether the format can say that a target awaits review.
    marks_drafts: ClassVar[bool] = False
    #: Whether the sources stand apart from their translations, and so can change unnoticed.
    has_source_apart: ClassVar[bool] = False
    #: In a file that holds all languages, what starts the ids of the one that it was read for.
    id_prefix = ""

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        self.content, self.name, self.options = content, name, options

    @cached_property
    def units(self) -> list[Unit]:
        """In reading order, with repeats. In a file of one language, the targets are empty."""
        return list(self._read_units())

    @cached_property
    def translations(self) -> Mapping[str, str]:
        """What the file holds for each id, if it is itself a translation."""
        return {unit.id: unit.target for unit in self.units}

    @property
    def languages(self) -> Sequence[LanguagePair]:
        """Each pair of languages that the file names for its sources and its targets."""
        return ()

    def doubts(self) -> Sequence[str]:
        """Return the warnings for someone who is about to fill the file."""
        return ()

    def accepts(self, id: str, target: str) -> bool:
        """Tell whether a unit can take this target: one that has its markup and its arguments."""
        return True

    def write(self, targets: Targets) -> bytes:
        """Return the file with these targets. All that is not named stays as it was."""
        return self.with_targets(targets).content

    def with_targets(self, targets: Targets) -> Self:
        """Write the targets, read the result back, and refuse it if its structure has changed."""
        content = self._rewritten(targets) if targets else self.content
        if content == self.content:
            return self
        try:
            written = self._reread(content)
            if written._outline(targets.keys()) == self._outline(targets.keys()):
                return written
        except ChiasmError:
            pass
        raise self._broken()

    def updated_from(self, source: Self, drafts: Collection[str] = ()) -> "File":
        """Return this translation of `source`, brought up to date. Documents cannot be.

        The result has the source's new units, in its order. `drafts` are the ids of untouched
        drafts, which go if the source has lost them. Nothing else is changed or dropped.
        """
        raise NotImplementedError

    def as_template(self) -> Self:
        """Return a source as the start of a translation: with its language, and no targets."""
        return self

    def to_learn(self, units: Iterable[Unit]) -> Iterator[Unit]:
        """Arrange some of its units as a memory needs them, in which the last of a source wins."""
        return iter(units)

    @abstractmethod
    def _read_units(self) -> Iterable[Unit]: ...

    @abstractmethod
    def _rewritten(self, targets: Targets) -> bytes:
        """Return the content with these targets. Raise `_misfit` for one that is not accepted."""

    @abstractmethod
    def _outline(self, written: Collection[str]) -> object:
        """Return all that must stay as it is when the units with these ids are written."""

    def _reread(self, content: bytes) -> Self:
        return type(self)(content, self.name, self.options)

    def _misfit(self, id: str) -> ChiasmError:
        unit = next(unit for unit in self.units if unit.id == id)
        return ChiasmError(
            f"{place_of(unit)}: the translation of “{unit.source:.80}” has other placeholders or "
            "markup. Give it those of its source."
        )

    def _broken(self) -> ChiasmError:
        return ChiasmError(
            f"{self.name}: its translation would not have the same structure, so nothing is "
            "written. That is a fault of chiasm's. Translate the file in parts, "
            "or convert it to XLIFF."
        )


def place_of(unit: Unit) -> str:
    return f"{unit.file}, line {unit.line}" if unit.line else unit.file


class UniqueIds:
    """Makes ids of names. A name that repeats gets a number, as in `title #2`."""

    def __init__(self) -> None:
        self._counts = Counter[str]()

    def __call__(self, name: str) -> str:
        self._counts[name] += 1
        return name if self._counts[name] == 1 else self(f"{name} #{self._counts[name]}")
