"""Scoring with a back-off language model, straight from the definition."""

from chiasm.lm.ngrams import NO_NGRAM
from chiasm.text.corpus import SENTENCE_END, SENTENCE_START

_tables = {}  # by the model's identity; each entry keeps its model alive


def entries(ngrams):
    """Maps each n-gram, as a tuple of words, to its log10 probability and back-off weight."""
    if id(ngrams) not in _tables:
        spelled = []
        for context, word in zip(ngrams.context.tolist(), ngrams.word.tolist(), strict=True):
            spelled.append((word,) if context == NO_NGRAM else (*spelled[context], word))
        values = zip(ngrams.log_prob.tolist(), ngrams.backoff.tolist(), strict=True)
        _tables[id(ngrams)] = ngrams, dict(zip(spelled, values, strict=True))
    return _tables[id(ngrams)][1]


def log10_prob(ngrams, history, word):
    """`history` may have any length. All words must be ids of the model's vocabulary."""
    table = entries(ngrams)
    history = tuple(history)[max(0, len(history) - ngrams.order + 1) :]
    if not history or (*history, word) in table:
        return table[(*history, word)][0]
    backoff = table[history][1] if history in table else 0.0
    return backoff + log10_prob(ngrams, history[1:], word)


def sentence_log10(ngrams, words):
    """log10 P(words </s> | <s>)."""
    padded = (SENTENCE_START, *words, SENTENCE_END)
    return sum(log10_prob(ngrams, padded[:i], padded[i]) for i in range(1, len(padded)))
