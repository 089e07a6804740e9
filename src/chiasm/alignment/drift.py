"""Finding where one file of a corpus slips by a line against the other.

Translations have similar lengths. So each pair gets a measure of how much better its source's
length fits the next (or the previous) target than its own. That is negative on average while the
files match, and positive once one has slipped; the slip is where its sum to the end is greatest.
The aligner's scores must also fall there, so that a pattern in the lengths alone is no alarm.
"""

import numpy as np

from chiasm.runtime.arrays import Float32s, Float64s
from chiasm.text.corpus import Sentences

_MIN_PAIRS = 20  # on each side of a slip
_MIN_LENGTH_EVIDENCE = 4.0  # in standard errors
_MIN_SCORE_EVIDENCE = 2.0


def find_drift(source: Sentences, target: Sentences, scores: Float32s) -> int | None:
    """The index of the pair near which the two sides stop matching, if they do."""
    if len(source) < 2 * _MIN_PAIRS:
        return None
    source_sizes, target_sizes = _sizes(source), _sizes(target)
    misfit = np.abs(source_sizes - target_sizes)
    for shift in (1, -1):
        gains = misfit - np.abs(source_sizes - np.roll(target_sizes, shift))
        start = len(gains) - 1 - int(np.argmax(np.cumsum(gains[::-1])))
        if _lengths_slip(gains[start:]) and (start < _MIN_PAIRS or _scores_fall(scores, start)):
            return start
    return None


def _sizes(sentences: Sentences) -> Float64s:
    """Log lengths, centred so that the two languages compare."""
    sizes = np.log1p(sentences.lengths())
    return sizes - sizes.mean()


def _lengths_slip(gains: Float64s) -> bool:
    error = np.sqrt(np.sum(gains**2))
    return len(gains) >= _MIN_PAIRS and bool(gains.sum() > _MIN_LENGTH_EVIDENCE * error)


def _scores_fall(scores: Float32s, start: int) -> bool:
    before, after = scores[:start], scores[start:]
    error = np.sqrt(before.var() / len(before) + after.var() / len(after))
    return bool(before.mean() - after.mean() > _MIN_SCORE_EVIDENCE * error)
