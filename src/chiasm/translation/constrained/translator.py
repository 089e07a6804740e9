"""Forced decoding, and decoding under a prefix, with one engine."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from unicodedata import normalize

import numpy as np
from rapidfuzz.distance import Levenshtein

from chiasm.errors import ChiasmError
from chiasm.kernels.arrays import starts_of
from chiasm.search.constrained.lattice import ANYTHING, FREE, Lattice, Phrase
from chiasm.search.constrained.search import TooAmbiguous
from chiasm.search.features import COPIED, RULES
from chiasm.search.hypotheses import Hypotheses
from chiasm.text.corpus import Links
from chiasm.text.tokenizer import as_letters
from chiasm.text.trees.tree import Tree
from chiasm.translation.batch import SentenceBatch, letters_of
from chiasm.translation.constrained.covering import SourceWord, cover, token_at
from chiasm.translation.constrained.dictation import Dictation
from chiasm.translation.constrained.given import GivenBatch
from chiasm.translation.constrained.spellings import Spellings
from chiasm.translation.constrained.splicing import (
    accelerator_mark,
    rest_after,
    spliced,
    with_markup_finished,
    words_only,
)
from chiasm.translation.decoded import translations
from chiasm.translation.engine import Engine
from chiasm.translation.result import Translation
from chiasm.translation.searching import Searched
from chiasm.translation.segment import Constraints
from chiasm.translation.source import check_length

#: Completions from which one is chosen that also agrees with the spaces and placeholders typed.
_COMPLETIONS = 10
_NEAREST = 12
_ROUNDING = 1e-6


def is_same_text(one: str, other: str) -> bool:
    return normalize("NFC", one).split() == normalize("NFC", other).split()


def with_text(result: Translation, text: str) -> Translation:
    return Translation(result._model, text, result.score, result.origin, result._trace)


class ConstrainedTranslator:
    """Safe to share between threads."""

    def __init__(self, engine: Engine, spellings: Spellings) -> None:
        self._engine, self._spellings = engine, spellings

    def force(self, source: str, target: str, constraints: Constraints) -> Translation | None:
        """Return the best derivation that is written as `target`, if there is any."""
        searchers, batch = self._engine.searchers, self._batch(source, None, constraints)
        dictation = self._dictation(batch, target, constraints, "The target")
        # A reranker may judge a translation by its rivals, and writing out may mend a derivation.
        free = searchers(batch.numbered, self._engine.list_size(1))
        results = self._with_text(batch, free, target, dictation)
        try:
            for lattice in dictation.whole():
                if (forced := searchers.within(batch.numbered, lattice, 1)) is None:
                    break
                if self._with_text(batch, forced, target, dictation):
                    results += self._with_text(
                        batch, _with_hypothesis(*free, *forced), target, dictation
                    )
                    break
        except TooAmbiguous:
            if not results:
                raise ChiasmError(
                    "The source and the target repeat themselves so much that they fit each other "
                    "in too many ways to search. Force a shorter pair, such as one sentence."
                ) from None
        return max(results, key=lambda result: result.score, default=None)

    def complete(
        self, source: str, prefix: str, tree: Tree | None, constraints: Constraints
    ) -> Translation:
        """Return the best translation that opens with the prefix, derivable or not."""
        batch = self._batch(source, tree, constraints)
        mark = accelerator_mark(batch.sentences[0])
        prefix = with_markup_finished(prefix, batch.sentences[0])
        bare = words_only(prefix, batch.sentences[0])
        dictation = self._dictation(batch, bare, constraints, "The prefix")
        result = self._derived(batch, dictation, prefix) or self._aligned(batch, dictation, prefix)
        return with_text(result, spliced(prefix, result.text, mark))

    def _batch(self, source: str, tree: Tree | None, constraints: Constraints) -> SentenceBatch:
        trees = None if tree is None else [tree]
        self._engine.check_trees(trees, 1)
        return self._engine.batch(self._engine.read([source], 1, trees, None, [constraints]))

    def _dictation(
        self, batch: SentenceBatch, text: str, constraints: Constraints, name: str
    ) -> Dictation:
        dictation = Dictation(self._engine.model, self._spellings, batch, text, constraints)
        check_length(dictation.typed, name)
        return dictation

    def _with_text(
        self, batch: SentenceBatch, searched: Searched, text: str, dictation: Dictation
    ) -> list[Translation]:
        """Rerank a list, and return its best that is written as this text, if any is.

        Writing out is slow, so only the hypotheses whose letters are nearest are tried.
        """
        ranked = self._engine.rerank(batch, *searched, len(searched[0].scores))
        letters = [letters_of(batch.targets, words.tolist()) for words in ranked.words]
        typed = as_letters(dictation.typed.tokens)
        distances = [Levenshtein.distance(typed, own) for own in letters]
        rows = np.sort(np.argsort(distances, kind="stable")[:_NEAREST])
        written = self._written(batch, ranked.select(rows, np.array([len(rows)])))
        return list(islice((result for result in written if is_same_text(result.text, text)), 1))

    def _written(self, batch: SentenceBatch, found: Hypotheses) -> Iterator[Translation]:
        """Write out one hypothesis after the other, since few are asked for."""
        for row in range(len(found.scores)):
            own = found.select(np.array([row]), np.array([1]))
            yield from translations(self._engine.model, self._engine.feature_names, batch, own)

    def _search(self, batch: SentenceBatch, lattice: Lattice) -> Iterator[Translation]:
        engine = self._engine
        try:
            searched = engine.searchers.within(
                batch.numbered, lattice, engine.list_size(_COMPLETIONS)
            )
        except TooAmbiguous:
            return
        if searched:
            found, links = searched
            if isinstance(batch, GivenBatch):  # its given words and empty copies are no rules
                found.features[:, [RULES, COPIED]] -= len(batch.covered) + 1
                found = replace(found, scores=found.features @ engine.search_weights)
            yield from self._written(batch, engine.rerank(batch, found, links, _COMPLETIONS))

    def _derived(
        self, batch: SentenceBatch, dictation: Dictation, prefix: str
    ) -> Translation | None:
        results = self._search(batch, dictation.opening())
        return next((r for r in results if _agrees(r, batch, dictation, prefix)), None)

    def _aligned(self, batch: SentenceBatch, dictation: Dictation, prefix: str) -> Translation:
        """Take the typed words as given, and translate the source words that they leave.

        An unfinished last word is left to the rules if they can write it, and so is its phrase.
        """
        tokens, cuts = dictation.typed.tokens, dictation.cuts
        phrases = self._cover(batch, dictation)

        def best(given: GivenBatch, lattice: Lattice) -> Translation | None:
            first = None
            for result in self._search(given, lattice.replace(given=given.row)):
                if _agrees(result, batch, dictation, prefix):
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
        finished = self._finished(batch, dictation, phrases)
        result = best(GivenBatch.of(batch, finished, cuts, phrases), ANYTHING)
        assert result is not None
        return result

    def _cover(self, batch: SentenceBatch, dictation: Dictation) -> tuple[Phrase, ...]:
        """Return the phrases that the typed text is taken to be made of."""
        source, (lattice, exact) = batch.sentences[0], dictation.loose()
        try:
            phrases, usual = self._engine.searchers.phrases(batch.numbered, lattice)
        except TooAmbiguous:
            return ()
        if source.placeholders:
            phrases = [p for p in phrases if _has_same_placeholders(p, batch, dictation)]
        words = [
            SourceWord(
                "" if place in source.placeholders else word,
                is_new=word not in self._engine,
                gets_capital=batch.targets.word(usual[place])[0].isupper(),
            )
            for place, word in enumerate(source.body)
        ]
        return cover(phrases, exact, self._nat, words, dictation.typed.surfaces, dictation.cuts)

    def _finished(
        self, batch: SentenceBatch, dictation: Dictation, phrases: Sequence[Phrase]
    ) -> list[str]:
        """Return the typed tokens, with the last phrase finished, or else the last word."""
        tokens, targets = dictation.typed.tokens, batch.targets
        if phrases and phrases[-1].last == FREE and phrases[-1].first in dictation.cuts:
            kept = dictation.cuts.index(phrases[-1].first)
            return [*tokens[:kept], *map(targets.word, phrases[-1].words)]
        if len(words := dictation.words_for_last_token()) == 0:
            return tokens
        opening = np.array(targets.ids(tokens[:-1]), np.int32)
        return [*tokens[:-1], targets.word(self._engine.searchers.likeliest_word(opening, words))]

    @cached_property
    def _nat(self) -> float:
        """Return what a nat of a rule's probabilities is worth, roughly."""
        model = self._engine.model
        names = model.components.grammars[0].feature_names
        return sum(abs(model.weights.get(name, 0.0)) for name in names) / 2 or 1.0


def _with_hypothesis(
    found: Hypotheses, links: Links | None, new: Hypotheses, new_links: Links | None
) -> Searched:
    """Put one more into a list, in place of any worse derivation of the same words."""
    is_same = np.array([np.array_equal(words, new.words[0]) for words in found.words])
    if (found.scores[is_same] >= new.scores[0] - _ROUNDING).any():
        return found, links
    joined, rows = found.followed_by(new), np.flatnonzero([*~is_same, True])
    rows = rows[np.argsort(-joined.scores[rows], kind="stable")]
    if links is not None and new_links is not None:
        sizes = np.concatenate([np.diff(links.starts), np.diff(new_links.starts)])
        both = np.concatenate([links.links, new_links.links])
        links = Links(links=both, starts=starts_of(sizes)).select(rows)
    return joined.select(rows, np.array([len(rows)])), links


def _has_same_placeholders(phrase: Phrase, batch: SentenceBatch, dictation: Dictation) -> bool:
    """The rules know one token for all placeholders, but the user typed particular ones."""
    ours, theirs = batch.sentences[0].placeholders, dictation.typed.placeholders
    last = dictation.cuts[-1] if phrase.last == FREE else phrase.last
    typed = [p.text for place, p in theirs.items() if phrase.first <= dictation.cuts[place] < last]
    own = [p.text for place, p in ours.items() if phrase.start <= place < phrase.end]
    return sorted(typed) == sorted(own)


def _agrees(result: Translation, batch: SentenceBatch, dictation: Dictation, prefix: str) -> bool:
    """Check what a lattice cannot: which placeholders were typed, and a space at the end."""
    source = batch.sentences[0]
    known = {placeholder.text for placeholder in source.placeholders.values()}
    typed = [p.text for p in dictation.typed.placeholders.values() if p.text in known]
    if typed and typed != [word for word in result.target_words if word in known][: len(typed)]:
        return False
    if not prefix[-1:].isspace() or not dictation.typed.tokens:
        return True
    rest = rest_after(prefix.rstrip(), result.text, accelerator_mark(source))
    return not rest or not prefix.rstrip() or rest[0].isspace() or not dictation.has_spaces
