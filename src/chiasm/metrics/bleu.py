"""BLEU (Papineni et al. 2002) over word ids, for tuning. Reported scores come from sacreBLEU.

Statistics add up over sentences. They lie along an array's first axis, in sacreBLEU's order: the
length, the closest reference's length, clipped matches by n, and n-grams by n.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Float64s, Int32s, Int64s, record
from chiasm.kernels.hashing import ABSENT, KeyTable, add_key, find_key, pair_key
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import Sentences

ORDER = 4
LENGTH = 0
REFERENCE_LENGTH = 1
MATCHES = 2
TOTALS = MATCHES + ORDER
STATISTICS = TOTALS + ORDER

#: What `smoothed_bleu` adds to the matches and totals of n-grams longer than a word.
SMOOTHING = 0.1

#: `used` counts the n-gram's occurrences in the hypothesis `user`.
_TALLY = record(allowed=np.int32, used=np.int32, user=np.int32)


class _Trie(Struct):
    """The references' n-grams, keyed by (context, last word). Sentence `i` has the root `~i`."""

    ngrams: KeyTable
    tallies: Annotated[Array, _TALLY]


class References:
    """One or more references for each sentence, indexed for matching."""

    def __init__(self, references: Sequence[Sequence[Sequence[int]]]) -> None:
        ids: dict[int, int] = {}
        allowed: Counter[int] = Counter()
        for sentence, alternatives in enumerate(references):
            for reference in alternatives:
                for ngram, count in Counter(_number_ngrams(reference, ~sentence, ids)).items():
                    allowed[ngram] = max(allowed[ngram], count)
        self._tallies = np.zeros(len(ids), _TALLY)
        self._tallies["allowed"][list(allowed)] = list(allowed.values())
        self._ngrams = KeyTable.with_capacity(len(ids))
        _add_keys(self._ngrams, np.array(list(ids), np.int64))

        # A row per sentence, shortest first so that it wins ties, and padded with the longest.
        lengths = [sorted(map(len, alternatives)) or [0] for alternatives in references]
        width = max(map(len, lengths), default=1)
        padded = [row + row[-1:] * (width - len(row)) for row in lengths]
        self._lengths = np.array(padded, np.int32).reshape(-1, width)

    def __len__(self) -> int:
        return len(self._lengths)

    def statistics(self, hypotheses: Sentences, sentences: Int64s) -> Int32s:
        """Return a column of BLEU statistics for each hypothesis, which translates the sentence
        that `sentences` names.
        """
        lengths, choices = hypotheses.lengths(), self._lengths[sentences]
        closest = np.abs(choices - lengths[:, None]).argmin(axis=1)
        statistics = np.zeros((STATISTICS, len(hypotheses)), np.int32)
        statistics[LENGTH] = lengths
        statistics[REFERENCE_LENGTH] = choices[np.arange(len(closest)), closest]
        statistics[TOTALS:] = np.maximum(lengths - np.arange(ORDER)[:, None], 0)
        trie = _Trie(ngrams=self._ngrams, tallies=self._tallies.copy())
        _count_matches(trie, hypotheses, sentences, statistics[MATCHES:TOTALS].reshape(-1))
        return statistics


def _number_ngrams(reference: Sequence[int], root: int, ids: dict[int, int]) -> list[int]:
    """Return the id of each n-gram of `reference`. New keys are added to `ids`."""
    words = [int(word) & 0xFFFFFFFF for word in reference]
    found = []
    for start in range(len(words)):
        ngram = root
        for word in words[start : start + ORDER]:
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
            for n in range(min(ORDER, stop - start)):
                ngram = find_key(trie.ngrams, pair_key(ngram, hypotheses.words[start + n]))
                if ngram == ABSENT:
                    break
                tally = trie.tallies[ngram]
                tally.used = tally.used + 1 if tally.user == hypothesis else 1
                tally.user = hypothesis
                matches[n * len(sentences) + hypothesis] += tally.used <= tally.allowed


def corpus_bleu(statistics: Array) -> float:
    """Return BLEU, from 0 to 100.

    As in sacreBLEU, orders without a match get 1/2, 1/4, … of one.
    """
    matches, totals = statistics[MATCHES:TOTALS], statistics[TOTALS:]
    if not (matches.any() and totals.all()):
        return 0.0
    matches = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0))
    return float(_from_precisions(matches / totals, statistics))


def smoothed_bleu(statistics: Array) -> Float64s:
    """Return the BLEU of each column, which is above 0 as soon as one word matches (after Lin and
    Och 2004).
    """
    precisions = (statistics[MATCHES:TOTALS] + SMOOTHING) / (statistics[TOTALS:] + SMOOTHING)
    precisions[0] = statistics[MATCHES] / np.maximum(statistics[TOTALS], 1)
    return _from_precisions(precisions, statistics)


def _from_precisions(precisions: Float64s, statistics: Array) -> Float64s:
    shortness = statistics[REFERENCE_LENGTH] / np.maximum(statistics[LENGTH], 1)
    return 100 * np.exp(np.minimum(1 - shortness, 0)) * precisions.prod(axis=0) ** (1 / ORDER)
