"""An index of the main text's pairs by the stems of their source words, for fuzzy matches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from typing_extensions import Self

from chiasm.execution.steps import TrainingStep
from chiasm.kernels.arrays import Float32s, Float64s, Int32s, Int64s, order_within, starts_of
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.model.model import Examples, Sides
from chiasm.model.parts.part import Part
from chiasm.storage.manifest import Tree
from chiasm.storage.struct_trees import struct_from_tree, struct_to_tree
from chiasm.text.corpus import Sentences
from chiasm.text.form.signs_of_use import signs_of_use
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


@lru_cache(1 << 14)
def stem_of(token: str) -> str:
    word = plain(token).lower()
    return (word.removesuffix("s") if len(word) > 3 else word)[:_STEM_LETTERS]


def _rarity(pair_count: int, frequency: Int64s) -> Float32s:
    return np.log((pair_count + 1) / (frequency + 0.5)).astype(np.float32)


class _Lookup(Struct):
    rows: Sentences
    pair_rarities: Float32s
    stems: Sentences  # of each sentence, distinct, the rarest first
    rarities: Float32s  # of those stems
    shared: Float64s  # by pair: the rarity of the stems that it shares. 0 between sentences.
    met: Int32s  # the pairs that share any


@kernel
def _read_entries(lookup: _Lookup, sentence: int) -> tuple[int, float]:
    """Return how many pairs were met, and the rarity of all the sentence's stems."""
    shared, met, starts = lookup.shared, lookup.met, lookup.rows.starts
    count, read, total = 0, 0, 0.0
    for place in range(lookup.stems.starts[sentence], lookup.stems.starts[sentence + 1]):
        stem, rarity = lookup.stems.words[place], lookup.rarities[place]
        total += rarity
        if read < _READ_ENTRIES:
            first = max(starts[stem], starts[stem + 1] - _READ_ENTRIES)
            rows = lookup.rows.words[first : starts[stem + 1]]
            for entry in range(len(rows)):
                met[count] = rows[entry]
                count += shared[rows[entry]] == 0
                shared[rows[entry]] += rarity
            read += len(rows)
    return count, total


@kernel
def _propose(lookup: _Lookup, dice: Float64s, proposed: Int32s) -> None:
    """Keep `len(dice)` pairs for each sentence, sorted by insertion. The newer wins a tie."""
    last = len(dice) - 1
    for sentence in range(len(lookup.stems.starts) - 1):
        best = proposed[sentence * len(dice) :]
        for place in range(len(dice)):
            dice[place] = 0.0
        count, total = _read_entries(lookup, sentence)
        for entry in range(count):
            row = lookup.met[entry]
            score = lookup.shared[row] / (total + lookup.pair_rarities[row])
            lookup.shared[row] = 0.0
            place = last
            while place >= 0 and (score, row) > (dice[place], best[place]):
                if place < last:
                    dice[place + 1], best[place + 1] = dice[place], best[place]
                dice[place], best[place] = score, row
                place -= 1


@dataclass(frozen=True)
class MatchIndex:
    stems: Vocabulary
    rows: Sentences  # by stem, the pairs that have it, in order
    rarities: Float32s  # by pair, summed over its distinct stems
    #: Each pair's three fields as they were typed. Empty if the model has only tokens.
    typed: StringTable
    #: Each typed pair's `signs_of_use`. Older folders have none.
    signs: Int64s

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
            np.array([signs_of_use(pair.source, pair.context) for pair in typed], np.int64),
        )

    def typed_pair(self, row: int) -> TypedPair | None:
        if 3 * row >= len(self.typed):
            return None
        return TypedPair(*self.typed.run(3 * row, 3))

    def candidates(self, sentences: Sequence[Sequence[str]], count: int) -> tuple[Int64s, Int32s]:
        """Return the pairs that share the most with each sentence, by Dice's coefficient of rarity.

        The first array has the sentence of each. A sentence's best pair comes first.
        """
        distinct = [dict.fromkeys(map(stem_of, tokens)) for tokens in sentences]
        stems = self.stems.ids(list(chain.from_iterable(distinct)))
        starts = starts_of(list(map(len, distinct)))
        sizes = self.rows.starts[stems + 1] - self.rows.starts[stems]
        order = order_within(starts, -sizes)
        lookup = _Lookup(
            rows=self.rows,
            pair_rarities=self.rarities,
            stems=Sentences(words=stems[order], starts=starts),
            rarities=_rarity(len(self.rarities), sizes[order]),
            shared=np.zeros(len(self.rarities)),
            met=np.empty(2 * _READ_ENTRIES, np.int32),
        )
        proposed = np.full(len(sentences) * count, -1, np.int32)
        _propose(lookup, np.empty(count), proposed)
        found = np.flatnonzero(proposed >= 0)
        return found // count, proposed[found]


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
        "signs": index.signs,
    }


def _from_tree(tree: Tree) -> MatchIndex:
    return MatchIndex(
        Vocabulary.from_arrays(tree["stems"]),
        struct_from_tree(Sentences, tree["rows"]),
        tree["rarities"],
        struct_from_tree(StringTable, tree["typed"]),
        tree.get("signs", np.empty(0, np.int64)),
    )


MATCH_INDEX = Part(
    TrainingStep(
        "match_index", _learn, ("examples", "typed", "sides", "wants_indexes"), "Indexing"
    ),
    _to_tree,
    _from_tree,
)
