"""The units of a translation memory, for exact look-up straight from a memory map."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from typing_extensions import Self

from chiasm.execution.steps import excerpt
from chiasm.formats.unit import Unit
from chiasm.kernels.arrays import Array, Int32s
from chiasm.model.parts.part import Part
from chiasm.model.upgrades.older_pairs import with_contexts
from chiasm.text.vocabulary import Vocabulary, encode

_NO_FORM = -1
_TEXTS = ("source_", "target_", "context_")
_COLUMNS = ("source_ids", "target_ids", "context_ids", "plural_forms", "by_source")

Identity = tuple[str, str, str, int | None]


def match_key(segment: str) -> str:
    """Return what two segments share if they match exactly."""
    return unicodedata.normalize("NFC", segment.strip())


def identity(unit: Unit) -> Identity:
    """Return what two units share if they are the same, wherever they stand."""
    return match_key(unit.source), match_key(unit.target), unit.context, unit.plural_form


def distinct(units: Iterable[Unit]) -> list[Unit]:
    """Keep each unit once, in its last place."""
    last: dict[Identity, Unit] = {}
    for unit in units:
        last.pop(key := identity(unit), None)
        last[key] = unit
    return list(last.values())


@dataclass(frozen=True)
class Memory:
    """Every distinct unit, oldest first. Unit `i` is row `i` of the ids and the plural forms."""

    sources: Vocabulary
    targets: Vocabulary
    contexts: Vocabulary
    source_ids: Int32s
    target_ids: Int32s
    context_ids: Int32s
    plural_forms: Int32s
    #: The rows, sorted by their source's id.
    by_source: Int32s

    @classmethod
    def from_units(cls, units: Iterable[Unit]) -> Self:
        """Index the units. One that repeats keeps its last place; a blank side drops one."""
        kept = [unit for unit in distinct(units) if unit.source.strip() and unit.target.strip()]
        sources, source_ids = _numbered([match_key(unit.source) for unit in kept])
        targets, target_ids = _numbered([unit.target.strip() for unit in kept])
        contexts, context_ids = _numbered([unit.context for unit in kept])
        forms = [_NO_FORM if unit.plural_form is None else unit.plural_form for unit in kept]
        by_source = np.argsort(source_ids, kind="stable").astype(np.int32)
        ids = source_ids, target_ids, context_ids
        return cls(sources, targets, contexts, *ids, np.array(forms, np.int32), by_source)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        arrays = with_contexts(arrays, _NO_FORM)
        sources, targets, contexts = (Vocabulary.from_arrays(arrays, name) for name in _TEXTS)
        return cls(sources, targets, contexts, *(arrays[name] for name in _COLUMNS))

    def arrays(self) -> dict[str, Array]:
        arrays = {name: getattr(self, name) for name in _COLUMNS}
        for name, texts in zip(_TEXTS, (self.sources, self.targets, self.contexts), strict=True):
            arrays |= texts.arrays(name)
        return arrays

    def __len__(self) -> int:
        return len(self.target_ids)

    def __iter__(self) -> Iterator[Unit]:
        return map(self.unit, range(len(self)))

    def unit(self, row: int) -> Unit:
        form = int(self.plural_forms[row])
        return Unit(
            self.sources.word(int(self.source_ids[row])),
            self.targets.word(int(self.target_ids[row])),
            self.contexts.word(int(self.context_ids[row])),
            None if form == _NO_FORM else form,
        )

    def get(self, segment: str, context: str = "", plural_form: int | None = None) -> str | None:
        """Return the target of a segment, without outer white space.

        Of several, prefer that of this plural form, then of this context, then of no context, then
        of no plural form, and then the newest.
        """
        rows = self._rows_of(segment)
        if len(rows) == 0:
            return None
        contexts, forms = self.context_ids[rows], self.plural_forms[rows]
        least_decisive_first = (
            rows,
            forms == _NO_FORM,
            contexts == self.contexts.id(""),
            contexts == self.contexts.id(context),
            (forms == plural_form) & (forms != _NO_FORM),
        )
        return self.unit(rows[np.lexsort(least_decisive_first)[-1]]).target

    def _rows_of(self, segment: str) -> Int32s:
        rows, id_of = self.by_source.data, self.source_ids.data.__getitem__
        id = self.sources.id(match_key(segment))
        return self.by_source[bisect_left(rows, id, key=id_of) : bisect_right(rows, id, key=id_of)]


def _numbered(texts: list[str]) -> tuple[Vocabulary, Int32s]:
    vocabulary, ids = encode([texts])
    return vocabulary, ids.words


def _learn(units: Iterable[Unit] | None) -> Memory | None:
    return None if units is None else Memory.from_units(units)


MEMORY = Part(excerpt("memory", _learn, "units"), Memory.arrays, Memory.from_arrays)
