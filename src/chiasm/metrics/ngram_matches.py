"""Counting the n-grams that hypotheses share with their references, as BLEU and chrF do.

A symbol is a word's id or a character's code. An n-gram matches at most as often as some one
reference of its sentence has it.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, TypeAlias

import numpy as np

from chiasm.kernels.arrays import Array, Int32s, Int64s, record
from chiasm.kernels.hashing import ABSENT, KeyTable, add_key, find_key, pair_key
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import Sentences

#: For each sentence, the symbols of each of its references.
References: TypeAlias = Sequence[Sequence[Sequence[int]]]

#: `used` counts the n-gram's occurrences in the hypothesis `user`.
_TALLY = record(allowed=np.int32, used=np.int32, user=np.int32)


class _Trie(Struct):
    """The references' n-grams, keyed by (context, last word). Sentence `i` has the root `~i`."""

    ngrams: KeyTable
    tallies: Annotated[Array, _TALLY]
    order: int


class ReferenceNgrams:
    def __init__(self, references: References, order: int) -> None:
        ids: dict[int, int] = {}
        allowed: Counter[int] = Counter()
        for sentence, alternatives in enumerate(references):
            for reference in alternatives:
                found = Counter(_number_ngrams(reference, ~sentence, order, ids))
                for ngram, count in found.items():
                    allowed[ngram] = max(allowed[ngram], count)
        self._order, self._tallies = order, np.zeros(len(ids), _TALLY)
        self._tallies["allowed"][list(allowed)] = list(allowed.values())
        self._ngrams = KeyTable.with_capacity(len(ids))
        _add_keys(self._ngrams, np.array(list(ids), np.int64))

    def matches(self, hypotheses: Sentences, sentences: Int64s) -> Int32s:
        """Return the matches by n and by hypothesis. `sentences` says what each translates."""
        matches = np.zeros((self._order, len(hypotheses)), np.int32)
        trie = _Trie(ngrams=self._ngrams, tallies=self._tallies.copy(), order=self._order)
        _count_matches(trie, hypotheses, sentences, matches.reshape(-1))
        return matches


def ngram_totals(lengths: Array, order: int) -> Array:
    """Return the number of n-grams by n and by text, for texts of these lengths."""
    return np.maximum(lengths - np.arange(order)[:, None], 0)


def _number_ngrams(
    reference: Sequence[int], root: int, order: int, ids: dict[int, int]
) -> list[int]:
    """Return the id of each n-gram of `reference`. New keys are added to `ids`."""
    words = [int(word) & 0xFFFFFFFF for word in reference]
    found = []
    for start in range(len(words)):
        ngram = root
        for word in words[start : start + order]:
            ngram = ids.setdefault(ngram << 32 | word, len(ids))
            found.append(ngram)
    return found


@kernel
def _add_keys(table: KeyTable, keys: Int64s) -> None:
    for i in range(len(keys)):
        add_key(table, keys[i])


@kernel
def _count_matches(trie: _Trie, hypotheses: Sentences, sentences: Int64s, matches: Int32s) -> None:
    for hypothesis in range(len(sentences)):
        stop = hypotheses.starts[hypothesis + 1]
        for start in range(hypotheses.starts[hypothesis], stop):
            ngram = ~sentences[hypothesis]
            for n in range(min(trie.order, stop - start)):
                ngram = find_key(trie.ngrams, pair_key(ngram, hypotheses.words[start + n]))
                if ngram == ABSENT:
                    break
                tally = trie.tallies[ngram]
                tally.used = tally.used + 1 if tally.user == hypothesis else 1
                tally.user = hypothesis
                matches[n * len(sentences) + hypothesis] += tally.used <= tally.allowed
