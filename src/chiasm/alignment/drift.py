"""Finding where one file of a corpus slips by a line against the other.

Low scores alone prove nothing, for a corpus may go on to harder text. An alarm needs evidence that
from some pair on each source fits a neighbouring target better than its own. That evidence comes
from sentence lengths, or, where those say too little, from a lexicon learned before the fall.
"""

import numpy as np

from chiasm.alignment.bitext import Bitext
from chiasm.alignment.textbook.em import DirectionalModel
from chiasm.alignment.textbook.ibm import Ibm1
from chiasm.alignment.textbook.lexicon import Lexicon
from chiasm.kernels.arrays import Array, Float32s, Float64s
from chiasm.kernels.hashing import ABSENT
from chiasm.text.corpus import Sentences

_SHIFTS = (1, -1)
_MIN_PAIRS = 20  # on each side of a slip
_MIN_GAIN = 4.0  # in standard errors
_MIN_FALL = 2.0  # in standard errors
_SAMPLE_PAIRS = 500
_SAMPLE_LENGTH = 60
_ITERATIONS = 3


def find_drift(source: Sentences, target: Sentences, scores: Float32s) -> int | None:
    """Return the index of the pair near which the two sides stop matching, if they do."""
    if len(source) < 2 * _MIN_PAIRS:
        return None
    start = _slip_by_lengths(source, target, scores)
    return _slip_by_words(source, target, scores) if start is None else start


def _slip_by_lengths(source: Sentences, target: Sentences, scores: Float32s) -> int | None:
    """Locate a slip by sentence lengths.

    A shift loses before a slip and gains after it, so its sum to the end peaks there.
    """
    source_sizes, target_sizes = _sizes(source), _sizes(target)
    misfit = np.abs(source_sizes - target_sizes)
    for shift in _SHIFTS:
        gains = misfit - np.abs(source_sizes - np.roll(target_sizes, shift))
        start = len(gains) - 1 - int(np.argmax(np.cumsum(gains[::-1])))
        if _is_gain(gains[start:]) and (start < _MIN_PAIRS or _falls(scores)[start] > _MIN_FALL):
            return start
    return None


def _slip_by_words(source: Sentences, target: Sentences, scores: Float32s) -> int | None:
    """Locate a slip by words, trying the shifts on the pairs after the scores' steepest fall."""
    start = int(np.argmax(_falls(scores)))
    lengths = np.stack([source.lengths(), target.lengths()])
    usable = np.flatnonzero(((lengths > 0) & (lengths <= _SAMPLE_LENGTH)).all(axis=0))
    before, after = usable[usable < start][-_SAMPLE_PAIRS:], usable[usable >= start][:_SAMPLE_PAIRS]
    if min(len(before), len(after)) < _MIN_PAIRS:
        return None
    matching = [Bitext.of(source.select(before), target.select(before))]
    model = DirectionalModel(Lexicon(matching), Ibm1())
    for _ in range(_ITERATIONS):
        model.iterate(matching, threads=1)
    targets = target.select(after)

    def fit(shift: int) -> Float32s:
        return _fit(model.lexicon, Bitext.of(source.select(np.roll(after, shift)), targets))

    own = fit(0)
    return start if any(_is_gain(fit(shift) - own) for shift in _SHIFTS) else None


def _sizes(sentences: Sentences) -> Float64s:
    """Return log lengths, centred so that the two languages compare."""
    sizes = np.log1p(sentences.lengths())
    return sizes - np.median(sizes)


def _fit(lexicon: Lexicon, bitext: Bitext) -> Float32s:
    entries, words = lexicon.entries(bitext), bitext.emitted.words
    chance = np.repeat(np.bincount(words)[words] / len(words), np.diff(bitext.row_starts()))
    return bitext.match_scores(lexicon.probabilities[entries] * (entries != ABSENT) / chance)


def _is_gain(gains: Array) -> bool:
    return len(gains) >= _MIN_PAIRS and bool(gains.sum() > _MIN_GAIN * np.sqrt(np.sum(gains**2)))


def _falls(scores: Float32s) -> Float64s:
    """Return, for each pair, by how many standard errors the scores from it on are below those
    before.
    """
    deviations = scores - scores.mean(dtype=np.float64)
    before = np.arange(len(scores))
    error = np.sqrt(deviations.var() * before * (1 - before / len(scores)))
    excess = np.cumsum(deviations) - deviations
    return np.divide(excess, error, out=np.zeros(len(scores)), where=error > 0)
