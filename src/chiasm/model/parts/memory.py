"""The segments of a translation memory, for exact look-up straight from a memory map."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from typing_extensions import Self

from chiasm.execution.steps import excerpt
from chiasm.kernels.arrays import Array, Int32s
from chiasm.model.parts.part import Part
from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD
from chiasm.text.vocabulary import Vocabulary


def match_key(segment: str) -> str:
    """Return what two segments share if they match exactly."""
    return unicodedata.normalize("NFC", segment.strip())


@dataclass(frozen=True)
class Memory:
    """The source with the id `i` has the target with the id `target_ids[i - FIRST_WORD]`."""

    sources: Vocabulary
    targets: Vocabulary
    target_ids: Int32s

    @classmethod
    def from_pairs(cls, pairs: Iterable[tuple[str, str]]) -> Self:
        """Index the pairs. Of a source's targets the last is kept; a blank side drops a pair."""
        stripped = ((match_key(source), target.strip()) for source, target in pairs)
        latest = {source: target for source, target in stripped if source and target}
        ids = {target: id for id, target in enumerate(dict.fromkeys(latest.values()), FIRST_WORD)}
        target_ids = np.array([ids[target] for target in latest.values()], np.int32)
        return cls(Vocabulary.from_words(latest), Vocabulary.from_words(ids), target_ids)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        sources, targets = (Vocabulary.from_arrays(arrays, side) for side in ("source_", "target_"))
        return cls(sources, targets, arrays["target_ids"])

    def arrays(self) -> dict[str, Array]:
        sides = self.sources.arrays("source_") | self.targets.arrays("target_")
        return sides | {"target_ids": self.target_ids}

    def __len__(self) -> int:
        return len(self.target_ids)

    def get(self, segment: str) -> str | None:
        """Return the target of a segment, without outer white space."""
        id = self.sources.id(match_key(segment))
        if id == UNKNOWN_WORD:
            return None
        return self.targets.word(int(self.target_ids[id - FIRST_WORD]))


def _learn(units: Iterable[tuple[str, str]] | None) -> Memory | None:
    return None if units is None else Memory.from_pairs(units)


MEMORY = Part(excerpt("memory", _learn, "units"), Memory.arrays, Memory.from_arrays)
