"""The likelihood of a text under a class bigram model, straight from its definition."""

import math
from collections import Counter
from itertools import pairwise

from chiasm.text.corpus import SENTENCE_END, SENTENCE_START


def log_likelihood(sentences, classes):
    bigrams = [pair for s in sentences for pair in pairwise([SENTENCE_START, *s, SENTENCE_END])]
    pairs = Counter((classes[a], classes[b]) for a, b in bigrams)
    histories = Counter(classes[a] for a, _ in bigrams)
    words, sizes = Counter(b for _, b in bigrams), Counter(classes[b] for _, b in bigrams)
    return sum(
        math.log(pairs[classes[a], classes[b]] / histories[classes[a]])
        + math.log(words[b] / sizes[classes[b]])
        for a, b in bigrams
    )
