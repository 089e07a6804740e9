"""Finding the training pairs and corrections that are closest to a sentence.

The index proposes pairs that share rare stems with it. They are ranked by edit distance, in words
and in letters.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import eq
from statistics import fmean

import numpy as np
from rapidfuzz.distance import Levenshtein

from chiasm.model.corrections import LinkedCorrection, LinkedPair
from chiasm.model.model import KeptExamples, Model
from chiasm.model.parts.endings import ENDINGS
from chiasm.model.parts.match_index import MATCH_INDEX, MatchIndex, TypedPair, stem_of
from chiasm.text.form.accelerators import MARKS
from chiasm.text.form.endings import bodies
from chiasm.translation.corrections.phrases import CorrectionPhrases
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.fuzzy.match import LinkedMatch, Match

_PROPOSED, _COMPARED, _KEPT = 30, 10, 6
_LEAST_SIMILARITY = 0.25
#: In ranking, what the same context and form are worth in similarity.
_PER_KINSHIP = 0.03


def similarity(ours: Sequence[str], theirs: Sequence[str]) -> float:
    """Return the mean of two sentences' similarity in stems and in letters."""
    in_stems = Levenshtein.normalized_similarity(*(list(map(stem_of, s)) for s in (ours, theirs)))
    return (in_stems + Levenshtein.normalized_similarity(" ".join(ours), " ".join(theirs))) / 2


def _signs_of_use(source: str, context: str) -> tuple[object, ...]:
    """Return what tells a menu item from a label or a tooltip: context, marks and capitals."""
    words, last = [word for word in source.split()[1:] if len(word) > 3], source.rstrip()[-1:]
    return (
        context,
        context.rpartition("-")[2],  # `layers-action` is like `view-action`
        any(mark in source for mark in MARKS),
        "" if last.isalnum() else last,
        all(word.lstrip(MARKS)[:1].isupper() for word in words),
    )


def _kinship(sentence: Segment, unit: TypedPair) -> float:
    ours = _signs_of_use(sentence.line, sentence.context)
    return fmean(map(eq, ours, _signs_of_use(unit.source, unit.context)))


class MatchFinder:
    """Safe to share between threads."""

    def __init__(self, model: Model, corrections: CorrectionPhrases | None) -> None:
        self._model, self._corrections = model, corrections

    def find(self, sentence: Segment) -> list[LinkedMatch]:
        """Return the closest units, best first. A correction wins a tie, and then the newer."""
        found = [self._of_correction(sentence, entry) for entry in self._corrections_like(sentence)]
        if (examples := self._model.examples) and sentence.tokens:
            found += self._of_examples(sentence, examples)
        found = [match for match in found if match.unit.similarity >= _LEAST_SIMILARITY]
        found.sort(key=lambda m: -m.unit.similarity - _PER_KINSHIP * m.kinship)
        return found[:_KEPT]

    @cached_property
    def _index(self) -> MatchIndex:
        """Return the model's index. One that translates without it gets one when it is asked."""
        model = self._model
        assert model.examples is not None
        return MATCH_INDEX.of(model) or MatchIndex.build(
            model.examples.source.unpacked(), model.source.vocabulary
        )

    def _corrections_like(self, sentence: Segment) -> list[LinkedCorrection]:
        return self._corrections.sharing_words(sentence.body) if self._corrections else []

    def _of_correction(self, sentence: Segment, entry: LinkedCorrection) -> LinkedMatch:
        source, target, links = entry.pair
        if ENDINGS.of(self._model):
            ours, theirs = bodies(source, target)
            source, target = source[ours], target[theirs]
            shifted = ((i, j - theirs.start) for i, j in links)
            links = tuple((i, j) for i, j in shifted if i < len(source) and 0 <= j < len(target))
        unit = Match(
            entry.correction.source, entry.correction.target, similarity(sentence.body, source)
        )
        return LinkedMatch(unit, LinkedPair(source, target, links), None, 1.0)

    def _of_examples(self, sentence: Segment, examples: KeptExamples) -> Iterator[LinkedMatch]:
        model, body = self._model, sentence.body
        ids = model.source.vocabulary.ids(body).tolist()
        rows = self._index.candidates(body, _PROPOSED)
        proposed = examples.source.select(np.array(rows, np.int64))
        sources = {row: words.tolist() for row, words in zip(rows, proposed, strict=True)}
        best = sorted(rows, key=lambda row: -Levenshtein.normalized_similarity(ids, sources[row]))
        scored = []
        for row in sorted({*best[:_COMPARED], *rows[: _COMPARED // 2]}, reverse=True):
            source = tuple(map(model.source.vocabulary.word, sources[row]))
            scored.append((similarity(body, source), row, source))
        scored.sort(key=lambda entry: -entry[0])
        for closeness, row, source in scored[: _KEPT + 1]:
            target = tuple(map(model.target.vocabulary.word, examples.target[row].tolist()))
            typed = self._index.typed_pair(row) or TypedPair(
                model.source.language.joined(source), model.target.language.joined(target)
            )
            yield LinkedMatch(
                Match(typed.source, typed.target, closeness),
                LinkedPair(source, target, tuple(examples.links[row])),
                int(examples.lines[row]),
                _kinship(sentence, typed),
            )
