"""Finding the training pairs and corrections that are closest to a sentence.

The index proposes pairs that share rare stems with it. They are ranked by edit distance, in words
and in letters. Many sentences are looked up at once: a candidate is a row of flat arrays, and its
*owner* is the sentence that it was proposed for.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import chain, pairwise
from typing import TypeVar

import numpy as np
from rapidfuzz.distance import Levenshtein

from chiasm.kernels.arrays import Array, Float64s, Int32s, Int64s, starts_of
from chiasm.model.corrections import LinkedCorrection, LinkedPair
from chiasm.model.model import KeptExamples, Model
from chiasm.model.parts.endings import ENDINGS
from chiasm.model.parts.match_index import MATCH_INDEX, MatchIndex, TypedPair, stem_of
from chiasm.text.corpus import Sentences
from chiasm.text.form.endings import bodies
from chiasm.text.form.signs_of_use import kinships, signs_of_use
from chiasm.translation.corrections.phrases import CorrectionPhrases
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.fuzzy.edit_distance import edit_distances
from chiasm.translation.fuzzy.match import LinkedMatch

Item = TypeVar("Item")

_PROPOSED, _COMPARED, _KEPT = 30, 10, 6
_LEAST_SIMILARITY = 0.25
#: In ranking, what the same context and form are worth in similarity.
_PER_KINSHIP = 0.03
_SENTENCES_AT_ONCE = 128
_CACHED_PAIRS = 1 << 10


def similarity(ours: Sequence[str], theirs: Sequence[str]) -> float:
    """Return the mean of two sentences' similarity in stems and in letters."""
    in_stems = Levenshtein.normalized_similarity(*(list(map(stem_of, s)) for s in (ours, theirs)))
    return (in_stems + Levenshtein.normalized_similarity(" ".join(ours), " ".join(theirs))) / 2


def _likeness(ours: Sentences, theirs: Sentences, owners: Int64s, padding: int = 0) -> Float64s:
    """Return normalised similarities. All sequences end in `padding` symbols that do not count."""
    longer = np.maximum(ours.lengths()[owners], theirs.lengths()) - padding
    return 1 - edit_distances(ours, theirs, owners) / longer


def _letters(words: list[str], lengths: Array, starts: Int64s) -> Sentences:
    """Return sentences as code points, with a space after each word."""
    text = (" ".join(words) + " ").encode("utf-32-le", "surrogatepass")
    return Sentences(words=np.frombuffer(text, np.int32), starts=starts_of(lengths + 1)[starts])


def _ranks(owners: Int64s) -> Int64s:
    """Return each row's place among those of its owner. `owners` is sorted."""
    return np.arange(len(owners)) - owners.searchsorted(owners)


def _tuples(items: Sequence[Item], starts: Int64s) -> list[tuple[Item, ...]]:
    whole = tuple(items)
    return [whole[start:stop] for start, stop in pairwise(starts.tolist())]


def _typed_pair(model: Model, index: MatchIndex, examples: KeptExamples, row: int) -> TypedPair:
    sides = (model.source, examples.source), (model.target, examples.target)
    return index.typed_pair(row) or TypedPair(
        *(
            side.language.joined(tuple(map(side.vocabulary.word, text[row].tolist())))
            for side, text in sides
        )
    )


class _WordTable:
    """A function's value for each word id. It is worked out when the word is first met."""

    def __init__(self, function: Callable[[int], object], size: int, dtype: type) -> None:
        self._function = function
        self._values: Array = np.zeros(size, dtype)
        self._is_new = np.ones(size, np.bool_)

    def __getitem__(self, words: Int32s) -> Array:
        if new := list(set(words[self._is_new[words]].tolist())):
            self._values[new] = list(map(self._function, new))
            self._is_new[new] = False
        return self._values[words]


class _ExampleFinder:
    """Finds training pairs. A model that translates without an index gets one here."""

    def __init__(self, model: Model, examples: KeptExamples) -> None:
        self._examples, self._vocabulary = examples, model.source.vocabulary
        self._index = index = MATCH_INDEX.of(model) or MatchIndex.build(
            examples.source.unpacked(), self._vocabulary
        )
        ours, theirs = model.source.vocabulary, model.target.vocabulary
        self._source_words = _WordTable(ours.word, len(ours), object)
        self._target_words = _WordTable(theirs.word, len(theirs), object)
        self._lengths = _WordTable(lambda id: len(ours.word(id)), len(ours), np.int32)
        self._stems = _WordTable(
            lambda id: index.stems.id(stem_of(ours.word(id))), len(ours), np.int32
        )
        self._typed = lru_cache(_CACHED_PAIRS)(partial(_typed_pair, model, index, examples))

    def find(self, sentences: Sequence[Segment]) -> Iterator[tuple[int, LinkedMatch]]:
        """Yield each sentence's number with its closest pairs. The newer wins a tie."""
        owners, rows, closeness = self._closest([sentence.body for sentence in sentences])
        signs = np.array([signs_of_use(own.line, own.context) for own in sentences], np.int64)
        matches = map(
            LinkedMatch,
            self._pairs(rows),
            closeness.tolist(),
            self._examples.lines[rows].tolist(),
            kinships(signs[owners], self._signs(rows)).tolist(),
            [partial(self._typed, row) for row in rows.tolist()],
        )
        return zip(owners.tolist(), matches, strict=True)

    def _closest(self, sentences: list[list[str]]) -> tuple[Int64s, Int32s, Float64s]:
        words, starts = list(chain.from_iterable(sentences)), starts_of(list(map(len, sentences)))
        owners, rows = self._index.candidates(sentences, _PROPOSED)
        sources, ranks = self._examples.source.select(rows), _ranks(owners)
        ids = Sentences(words=self._vocabulary.ids(words), starts=starts)
        by_words = np.lexsort((-_likeness(ids, sources, owners), owners))
        is_compared = ranks < _COMPARED // 2
        is_compared[by_words[ranks < _COMPARED]] = True
        compared = is_compared.nonzero()[0]
        owners, rows, sources = owners[compared], rows[compared], sources.select(compared)

        closeness = self._similarities(words, starts, sources, owners)
        best = np.lexsort((-rows, -closeness, owners))[_ranks(owners) <= _KEPT]
        best = best[closeness[best] >= _LEAST_SIMILARITY]
        return owners[best], rows[best], closeness[best]

    def _similarities(
        self, words: list[str], starts: Int64s, sources: Sentences, owners: Int64s
    ) -> Float64s:
        """Return the `similarity` of each source to its owner, whose words open at `starts`."""
        ours = Sentences(words=self._index.stems.ids(list(map(stem_of, words))), starts=starts)
        theirs = Sentences(words=self._stems[sources.words], starts=sources.starts)
        in_stems = _likeness(ours, theirs, owners)
        ours = _letters(words, np.fromiter(map(len, words), np.int64), starts)
        spelt = self._source_words[sources.words].tolist()
        theirs = _letters(spelt, self._lengths[sources.words], sources.starts)
        return (in_stems + _likeness(ours, theirs, owners, padding=1)) / 2

    def _pairs(self, rows: Int32s) -> Iterator[LinkedPair]:
        examples = self._examples
        sources, targets = examples.source.select(rows), examples.target.select(rows)
        links = examples.links.select(rows)
        return map(
            LinkedPair,
            _tuples(self._source_words[sources.words].tolist(), sources.starts),
            _tuples(self._target_words[targets.words].tolist(), targets.starts),
            _tuples(links.links.tolist(), links.starts),
        )

    def _signs(self, rows: Int32s) -> Int64s:
        if len(self._index.signs):
            return self._index.signs[rows]
        pairs = map(self._typed, rows.tolist())
        return np.array([signs_of_use(pair.source, pair.context) for pair in pairs], np.int64)


class MatchFinder:
    """Safe to share between threads."""

    def __init__(self, model: Model, corrections: CorrectionPhrases | None) -> None:
        self._model, self._corrections = model, corrections

    def find(self, sentences: Sequence[Segment]) -> list[list[LinkedMatch]]:
        """Return each one's closest units, best first. A correction wins a tie, then the newer."""
        found = list(map(self._corrections_like, sentences))
        for sentence, match in self._examples.find(sentences) if self._examples else ():
            found[sentence].append(match)
        return [
            sorted(own, key=lambda m: -m.similarity - _PER_KINSHIP * m.kinship)[:_KEPT]
            for own in found
        ]

    def deferred(self, sentences: Sequence[Segment]) -> Iterator[Callable[[], list[LinkedMatch]]]:
        """Yield each sentence's `matches`. The first that is called finds its neighbours' too."""
        for first in range(0, len(sentences), _SENTENCES_AT_ONCE):
            run = sentences[first : first + _SENTENCES_AT_ONCE]
            found = cache(partial(self.find, run))
            yield from (partial(_own, found, place) for place in range(len(run)))

    @cached_property
    def _examples(self) -> _ExampleFinder | None:
        examples = self._model.examples
        return _ExampleFinder(self._model, examples) if examples else None

    def _corrections_like(self, sentence: Segment) -> list[LinkedMatch]:
        entries = self._corrections.sharing_words(sentence.body) if self._corrections else []
        matches = (self._of_correction(sentence, entry) for entry in entries)
        return [match for match in matches if match.similarity >= _LEAST_SIMILARITY]

    def _of_correction(self, sentence: Segment, entry: LinkedCorrection) -> LinkedMatch:
        source, target, links = entry.pair
        if ENDINGS.of(self._model):
            ours, theirs = bodies(source, target)
            source, target = source[ours], target[theirs]
            shifted = ((i, j - theirs.start) for i, j in links)
            links = tuple((i, j) for i, j in shifted if i < len(source) and 0 <= j < len(target))
        typed = partial(TypedPair, entry.correction.source, entry.correction.target)
        pair = LinkedPair(source, target, links)
        return LinkedMatch(pair, similarity(sentence.body, source), None, 1.0, typed)


def _own(found: Callable[[], list[list[LinkedMatch]]], place: int) -> list[LinkedMatch]:
    return found()[place]
