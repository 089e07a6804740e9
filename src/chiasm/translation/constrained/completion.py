"""Decoding under a prefix.

The search first looks for derivations that open with it. If there is none, the prefix is aligned to
the source and taken as given, and the source words that it leaves are translated after it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from chiasm.search.constrained.lattice import ANYTHING, FREE, Lattice, Phrase
from chiasm.search.constrained.search import TooAmbiguous
from chiasm.search.features import COPIED, RULES
from chiasm.translation.constrained.covering import SourceWord, cover, token_at
from chiasm.translation.constrained.given import GivenBatch
from chiasm.translation.constrained.request import Request, written
from chiasm.translation.constrained.splicing import (
    accelerator_mark,
    rest_after,
    spliced,
    with_markup_finished,
    words_only,
)
from chiasm.translation.decoding.batch import SentenceBatch
from chiasm.translation.decoding.segment import Constraints
from chiasm.translation.decoding.source import check_length
from chiasm.translation.result import Translation

#: Completions from which one is chosen that also agrees with the spaces and placeholders typed.
_COMPLETIONS = 10


def with_text(result: Translation, text: str) -> Translation:
    return Translation(result._model, text, result.score, result.origin, result._trace)


def complete(request: Request, constraints: Constraints) -> Translation:
    """Return the best translation that opens with the typed text, derivable or not."""
    return _Completion(request, constraints).result()


class _Completion:
    def __init__(self, request: Request, constraints: Constraints) -> None:
        self._line_decoder, self._batch = request.line_decoder, request.batch(constraints)
        self._source = self._batch.sentences[0]
        self._prefix = with_markup_finished(request.typed, self._source)
        words = words_only(self._prefix, self._source)
        self._dictation = request.dictation(self._batch, words, constraints)
        check_length(self._dictation.typed, "The prefix")

    def result(self) -> Translation:
        found = self._derived() or self._aligned()
        return with_text(found, spliced(self._prefix, found.text, accelerator_mark(self._source)))

    def _search(self, batch: SentenceBatch, lattice: Lattice) -> Iterator[Translation]:
        line_decoder = self._line_decoder
        try:
            searched = line_decoder.searchers.within(
                batch.numbered, lattice, line_decoder.list_size(_COMPLETIONS)
            )
        except TooAmbiguous:
            return
        if searched:
            found, links = searched
            if isinstance(batch, GivenBatch):  # its given words and empty copies are no rules
                found.features[:, [RULES, COPIED]] -= len(batch.covered) + 1
                found = replace(found, scores=found.features @ line_decoder.search_weights)
            yield from written(
                line_decoder, batch, line_decoder.rerank(batch, found, links, _COMPLETIONS)
            )

    def _derived(self) -> Translation | None:
        results = self._search(self._batch, self._dictation.opening())
        return next((r for r in results if self._agrees(r)), None)

    def _aligned(self) -> Translation:
        """Take the typed words as given, and translate the source words that they leave.

        An unfinished last word is left to the rules if they can write it, and so is its phrase.
        """
        batch, dictation, phrases = self._batch, self._dictation, self._cover()
        tokens, cuts = dictation.typed.tokens, dictation.cuts

        def best(given: GivenBatch, lattice: Lattice) -> Translation | None:
            first = None
            for result in self._search(given, lattice.replace(given=given.row)):
                if self._agrees(result):
                    return result
                first = first or result
            return first

        if dictation.is_unfinished:
            end = dictation.last_word
            if late := [phrase for phrase in phrases if not phrase.ends_by(cuts[end])]:
                end = min(end, token_at(cuts, late[0].first))
            before = [phrase for phrase in phrases if phrase.ends_by(cuts[end])]
            given = GivenBatch.of(batch, tokens[:end], cuts, before)
            if result := best(given, dictation.opening(end)):
                return result
        finished = self._finished(phrases)
        result = best(GivenBatch.of(batch, finished, cuts, phrases), ANYTHING)
        assert result is not None
        return result

    def _cover(self) -> tuple[Phrase, ...]:
        """Return the phrases that the typed text is taken to be made of."""
        batch, dictation = self._batch, self._dictation
        source, (lattice, exact) = batch.sentences[0], dictation.loose()
        try:
            phrases, usual = self._line_decoder.searchers.phrases(batch.numbered, lattice)
        except TooAmbiguous:
            return ()
        if source.placeholders:
            phrases = [p for p in phrases if self._has_same_placeholders(p)]
        words = [
            SourceWord(
                "" if place in source.placeholders else word,
                is_new=word not in self._line_decoder,
                gets_capital=batch.targets.word(usual[place])[0].isupper(),
            )
            for place, word in enumerate(source.body)
        ]
        return cover(phrases, exact, self._nat, words, dictation.typed.surfaces, dictation.cuts)

    def _finished(self, phrases: Sequence[Phrase]) -> list[str]:
        """Return the typed tokens, with the last phrase finished, or else the last word."""
        dictation, targets = self._dictation, self._batch.targets
        tokens = dictation.typed.tokens
        if phrases and phrases[-1].last == FREE and phrases[-1].first in dictation.cuts:
            kept = dictation.cuts.index(phrases[-1].first)
            return [*tokens[:kept], *map(targets.word, phrases[-1].words)]
        if len(words := dictation.words_for_last_token()) == 0:
            return tokens
        opening = np.array(targets.ids(tokens[:-1]), np.int32)
        return [
            *tokens[:-1],
            targets.word(self._line_decoder.searchers.likeliest_word(opening, words)),
        ]

    @property
    def _nat(self) -> float:
        """Return what a nat of a rule's probabilities is worth, roughly."""
        model = self._line_decoder.model
        names = model.components.grammars[0].feature_names
        return sum(abs(model.weights.get(name, 0.0)) for name in names) / 2 or 1.0

    def _has_same_placeholders(self, phrase: Phrase) -> bool:
        """The rules know one token for all placeholders, but the user typed particular ones."""
        dictation = self._dictation
        ours, theirs = self._source.placeholders, dictation.typed.placeholders
        last = dictation.cuts[-1] if phrase.last == FREE else phrase.last
        typed = [
            p.text for place, p in theirs.items() if phrase.first <= dictation.cuts[place] < last
        ]
        own = [p.text for place, p in ours.items() if phrase.start <= place < phrase.end]
        return sorted(typed) == sorted(own)

    def _agrees(self, result: Translation) -> bool:
        """Check what a lattice cannot: which placeholders were typed, and a space at the end."""
        source, dictation, prefix = self._source, self._dictation, self._prefix
        known = {placeholder.text for placeholder in source.placeholders.values()}
        typed = [p.text for p in dictation.typed.placeholders.values() if p.text in known]
        if typed and typed != [word for word in result.target_words if word in known][: len(typed)]:
            return False
        if not prefix[-1:].isspace() or not dictation.typed.tokens:
            return True
        rest = rest_after(prefix.rstrip(), result.text, accelerator_mark(source))
        return not rest or rest[0].isspace() or not dictation.has_spaces
