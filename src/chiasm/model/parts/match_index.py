"""An index of the main text's pairs by the stems of their source words, for fuzzy matches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from typing_extensions import Self

from chiasm.execution.steps import TrainingStep
from chiasm.kernels.arrays import Float32s, Int64s, starts_of
from chiasm.model.model import Examples, Sides
from chiasm.model.parts.part import Part
from chiasm.storage.manifest import Tree
from chiasm.storage.struct_trees import struct_from_tree, struct_to_tree
from chiasm.text.corpus import UNKNOWN_WORD, Sentences
from chiasm.text.string_table import StringTable
from chiasm.text.tokenizer import plain
from chiasm.text.vocabulary import Vocabulary, respell

_STEM_LETTERS = 5
#: A look-up reads about this many entries, those of its rarest stems, whatever the index's size.
_READ_ENTRIES = 3000
_PAIRS_PER_BLOCK = 32


class TypedPair(NamedTuple):
    source: str
    target: str
    context: str = ""


@lru_cache(1 << 12)
def stem_of(token: str) -> str:
    word = plain(token).lower()
    return (word.removesuffix("s") if len(word) > 3 else word)[:_STEM_LETTERS]


def _rarity(pair_count: int, frequency: Int64s) -> Float32s:
    return np.log((pair_count + 1) / (frequency + 0.5)).astype(np.float32)


@dataclass(frozen=True)
class MatchIndex:
    stems: Vocabulary
    rows: Sentences  # by stem, the pairs that have it, in order
    rarities: Float32s  # by pair, summed over its distinct stems
    #: Each pair's three fields as they were typed. Empty if the model has only tokens.
    typed: StringTable

    @classmethod
    def build(cls, text: Sentences, words: Vocabulary, typed: Sequence[TypedPair] = ()) -> Self:
        stems, text = respell(words, text, stem_of)
        rows = np.repeat(np.arange(len(text)), text.lengths())
        stem, row = np.divmod(np.unique(text.words.astype(np.int64) * len(text) + rows), len(text))
        frequencies = np.bincount(stem, minlength=len(stems))
        rarities = np.bincount(row, _rarity(len(text), frequencies)[stem], len(text))
        return cls(
            stems,
            Sentences(words=row.astype(np.int32), starts=starts_of(frequencies)),
            rarities.astype(np.float32),
            StringTable.of((field for pair in typed for field in pair), 3 * _PAIRS_PER_BLOCK),
        )

    def typed_pair(self, row: int) -> TypedPair | None:
        if 3 * row >= len(self.typed):
            return None
        return TypedPair(*self.typed.run(3 * row, 3))

    def candidates(self, tokens: Sequence[str], count: int) -> list[int]:
        """Return the pairs that share the most with a sentence, by Dice's coefficient of rarity."""
        stems = self.stems.ids(list(dict.fromkeys(map(stem_of, tokens))))
        sizes = self.rows.starts[stems + 1] - self.rows.starts[stems]
        rarities, order = _rarity(len(self.rarities), sizes), np.argsort(sizes, kind="stable")
        order = order[stems[order] != UNKNOWN_WORD]
        read = order[: 1 + np.searchsorted(np.cumsum(sizes[order]), _READ_ENTRIES)]
        if not len(read):
            return []
        lists = [self.rows[stem][-_READ_ENTRIES:] for stem in stems[read].tolist()]
        rows, places = np.unique(np.concatenate(lists), return_inverse=True)
        shared = np.bincount(places, np.repeat(rarities[read], list(map(len, lists))))
        dice = shared / (rarities.sum() + self.rarities[rows])
        return rows[np.argsort(dice, kind="stable")[: -count - 1 : -1]].tolist()


def _learn(
    examples: Examples, typed: Sequence[TypedPair] | None, sides: Sides, is_wanted: bool
) -> MatchIndex | None:
    if typed is None or not is_wanted:
        return None
    return MatchIndex.build(examples.source.between(0, len(typed)), sides.source.vocabulary, typed)


def _to_tree(index: MatchIndex) -> Tree:
    return {
        "stems": index.stems.arrays(),
        "rows": struct_to_tree(index.rows),
        "rarities": index.rarities,
        "typed": struct_to_tree(index.typed),
    }


def _from_tree(tree: Tree) -> MatchIndex:
    return MatchIndex(
        Vocabulary.from_arrays(tree["stems"]),
        struct_from_tree(Sentences, tree["rows"]),
        tree["rarities"],
        struct_from_tree(StringTable, tree["typed"]),
    )


MATCH_INDEX = Part(
    TrainingStep(
        "match_index", _learn, ("examples", "typed", "sides", "wants_indexes"), "Indexing"
    ),
    _to_tree,
    _from_tree,
)
