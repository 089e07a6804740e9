"""How often words were linked, whether or not a rule could be cut out around them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from typing_extensions import Self

from chiasm.execution.steps import TrainingStep
from chiasm.kernels.arrays import Array, Float32s, Float64s, Int32s, Int64s
from chiasm.kernels.struct import Struct
from chiasm.model.model import Examples, Sides
from chiasm.model.parts.match_index import stem_of
from chiasm.model.parts.part import Part
from chiasm.storage.manifest import Tree
from chiasm.storage.struct_trees import struct_from_tree, struct_to_tree
from chiasm.text.corpus import Sentences
from chiasm.text.relatives import Alternations
from chiasm.text.vocabulary import Vocabulary, respell

_SHORTEST_ROOT, _LONGEST_SUFFIX = 4, 4
_ALTERNATIONS, _FEWEST_ROOTS = 40, 3
_SAMPLED_WORDS = 20_000


class LinkCounts(Struct):
    """Each link counts as 1 over the number of links of its source word, or of its target word."""

    keys: Int64s  # sorted: a source id in the upper half, and a target id in the lower
    of_source: Float32s  # by key: P(target | source)
    of_target: Float32s  # by key: P(source | target)
    source_counts: Int32s
    #: By id, the share of a word's occurrences that are linked.
    linked_sources: Float32s
    linked_targets: Float32s

    @classmethod
    def count(
        cls, source: Sentences, target: Sentences, examples: Examples, sizes: tuple[int, int]
    ) -> Self:
        rows = np.repeat(np.arange(len(source)), np.diff(examples.links.starts))
        ours = source.starts[rows] + examples.links.links["source"]
        theirs = target.starts[rows] + examples.links.links["target"]
        keys, pairs = np.unique(
            (source.words[ours].astype(np.int64) << 32) | target.words[theirs], return_inverse=True
        )

        def shares(text: Sentences, places: Array, ids: Array, size: int) -> tuple[Array, ...]:
            counts = np.bincount(text.words, minlength=size)
            linked = np.bincount(text.words[np.unique(places)], minlength=size)
            given = np.bincount(pairs, 1 / np.bincount(places)[places], len(keys)) / (
                counts[ids] + 0.5
            )
            return (
                given.astype(np.float32),
                ((linked + 1) / (counts + 1)).astype(np.float32),
                counts,
            )

        of_source, linked_sources, counts = shares(source, ours, keys >> 32, sizes[0])
        of_target, linked_targets, _ = shares(target, theirs, keys & 0xFFFFFFFF, sizes[1])
        return cls(
            keys=keys,
            of_source=of_source,
            of_target=of_target,
            source_counts=counts.astype(np.int32),
            linked_sources=linked_sources,
            linked_targets=linked_targets,
        )

    def rows(self, sources: Array) -> tuple[Int64s, Int64s]:
        """Return where the keys of each source word start, and where they stop."""
        lowest = sources.astype(np.int64) << 32
        return self.keys.searchsorted(lowest), self.keys.searchsorted(lowest + (1 << 32))

    def translations(self, source: int) -> Iterator[tuple[int, float, float]]:
        """Yield each target of a source word, with P(target | source) and P(source | target)."""
        row = slice(*np.searchsorted(self.keys, [source << 32, (source + 1) << 32]))
        targets = (self.keys[row] & 0xFFFFFFFF).tolist()
        return zip(targets, self.of_source[row].tolist(), self.of_target[row].tolist(), strict=True)

    def probabilities(self, sources: Int32s, targets: Int32s) -> tuple[Float64s, Float64s]:
        """Return P(target | source) and P(source | target), each by source and then target."""
        wanted = (sources.astype(np.int64)[:, None] << 32) | targets
        places = np.minimum(np.searchsorted(self.keys, wanted), len(self.keys) - 1)
        is_linked = self.keys[places] == wanted
        return is_linked * self.of_source[places], is_linked * self.of_target[places]


@dataclass(frozen=True)
class Lexicon:
    words: LinkCounts
    stems: LinkCounts
    source_stems: Vocabulary
    target_stems: Vocabulary
    source_alternations: Alternations
    target_alternations: Alternations


def _alternations(words: Sequence[str]) -> list[list[str]]:
    suffixes = defaultdict(list)
    for word in words[:_SAMPLED_WORDS]:
        if word.isalpha() and word[1:].islower():
            for cut in range(max(_SHORTEST_ROOT, len(word) - _LONGEST_SUFFIX), len(word) + 1):
                suffixes[word[:cut]].append(word[cut:])
    counts = Counter(
        (one, other)
        for own in suffixes.values()
        for one, other in permutations(own, 2)
        if one[:1] != other[:1]
    )
    return [
        list(pair) for pair, count in counts.most_common(_ALTERNATIONS) if count >= _FEWEST_ROOTS
    ]


def _learn(examples: Examples, sides: Sides, is_wanted: bool) -> Lexicon | None:
    is_raw = sides.source.language.conventions is not None
    if not (is_raw and is_wanted and len(examples.links.links)):
        return None
    ours, theirs = sides.source.vocabulary, sides.target.vocabulary
    source_stems, source = respell(ours, examples.source, stem_of)
    target_stems, target = respell(theirs, examples.target, stem_of)
    return Lexicon(
        LinkCounts.count(examples.source, examples.target, examples, (len(ours), len(theirs))),
        LinkCounts.count(source, target, examples, (len(source_stems), len(target_stems))),
        source_stems,
        target_stems,
        _alternations(ours.words()),
        _alternations(theirs.words()),
    )


def _to_tree(lexicon: Lexicon) -> Tree:
    return {
        "words": struct_to_tree(lexicon.words),
        "stems": struct_to_tree(lexicon.stems),
        "source_stems": lexicon.source_stems.arrays(),
        "target_stems": lexicon.target_stems.arrays(),
        "alternations": [lexicon.source_alternations, lexicon.target_alternations],
    }


def _from_tree(tree: Tree) -> Lexicon:
    return Lexicon(
        struct_from_tree(LinkCounts, tree["words"]),
        struct_from_tree(LinkCounts, tree["stems"]),
        Vocabulary.from_arrays(tree["source_stems"]),
        Vocabulary.from_arrays(tree["target_stems"]),
        *tree["alternations"],
    )


LEXICON = Part(
    TrainingStep("lexicon", _learn, ("examples", "sides", "wants_indexes"), "Indexing"),
    _to_tree,
    _from_tree,
)
