"""A text with its sentences' start and end markers, a bounded part at a time."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from chiasm.kernels.arrays import Int32s
from chiasm.text.corpus import SENTENCE_END, SENTENCE_START, Sentences


def marked_chunks(sentences: Sentences, size: int) -> Iterator[Int32s]:
    """Yield runs of about `size` tokens: whole sentences, each between `<s>` and `</s>`.

    A text without sentences gives one empty run.
    """
    marked_starts = sentences.starts + 2 * np.arange(len(sentences) + 1)
    cuts = np.unique(np.searchsorted(marked_starts, np.arange(size, marked_starts[-1], size)))
    for first, stop in pairwise([0, *cuts[cuts < len(sentences)].tolist(), len(sentences)]):
        starts = sentences.starts[first : stop + 1]
        boundaries = np.repeat(starts - starts[0], 2)[1:-1]
        markers = np.tile([SENTENCE_START, SENTENCE_END], stop - first)
        yield np.insert(sentences.words[starts[0] : starts[-1]], boundaries, markers)
