"""The language models that search consults: one of words, and perhaps one of word classes."""

import math
from dataclasses import dataclass

import numpy as np

from chiasm.execution.workers import Workers
from chiasm.lm.automaton import Automaton, build_automaton
from chiasm.lm.counting import count_ngrams
from chiasm.lm.kneser_ney import smooth
from chiasm.lm.ngrams import MAX_ORDER
from chiasm.lm.pruning import least_counts
from chiasm.search.features import SearchLanguageModel
from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD, Sentences
from chiasm.text.vocabulary import Vocabulary, encode
from chiasm.text.word_classes import induce_classes


@dataclass(frozen=True)
class SizeLimit:
    """The most n-grams that a model keeps. Only the text decides, so memory changes no model."""

    least: int  # a model of up to this many stays whole
    per_token: float  # a larger one may keep this many for each token,
    most: int  # up to this many; or up to this many for each `_LARGE_TEXT`, if the text is larger

    def allowed(self, tokens: int) -> int:
        most = self.most * max(1, tokens / _LARGE_TEXT)
        return int(max(self.least, min(self.per_token * tokens, most)))


_LARGE_TEXT = 15_000_000  # tokens
#: Even n-grams of words that were seen once help, so these go last.
WORD_LIMIT = SizeLimit(least=60_000, per_token=2.0, most=5_000_000)
#: Long n-grams of classes that were seen once hardly lower the perplexity.
CLASS_LIMIT = SizeLimit(least=24_000, per_token=0.8, most=1_500_000)
_FEWEST_CLASSES = 30  # a small text gets fewer than the preset asks for
_WHOLE_WORDS, _SUFFIX_LETTERS, _SUFFIX_ORDER = 60, 2, 4


@dataclass(frozen=True)
class EstimatedModel:
    model: SearchLanguageModel
    found: int  # n-grams before pruning

    @property
    def kept(self) -> int:
        return len(self.model.automaton.entries) - 1


def _estimate(
    text: Sentences, vocabulary_size: int, order: int, limit: SizeLimit | None, workers: Workers
) -> tuple[Automaton, int]:
    """Return the model, and its number of n-grams before pruning."""
    orders = count_ngrams(text, vocabulary_size, order, workers)
    found = sum(map(len, orders))
    size = found if limit is None else limit.allowed(len(text.words))
    return build_automaton(smooth(orders, least_counts(orders, size))), found


def word_model(
    text: Sentences, vocabulary_size: int, order: int, workers: Workers, *, prune: bool = True
) -> EstimatedModel:
    limit = WORD_LIMIT if prune else None
    automaton, found = _estimate(text, vocabulary_size, order, limit, workers)
    return EstimatedModel(SearchLanguageModel("lm", automaton), found)


def class_model(
    text: Sentences, vocabulary_size: int, class_count: int, workers: Workers, *, prune: bool = True
) -> EstimatedModel:
    class_count = min(class_count, max(_FEWEST_CLASSES, math.isqrt(len(text.words)) // 4))
    classes = induce_classes(text, vocabulary_size, class_count)
    unseen = np.ones(vocabulary_size, bool)
    unseen[text.words] = unseen[:FIRST_WORD] = False
    classes[unseen] = UNKNOWN_WORD
    text, limit = text.replace(words=classes[text.words]), CLASS_LIMIT if prune else None
    automaton, found = _estimate(text, FIRST_WORD + class_count, MAX_ORDER, limit, workers)
    return EstimatedModel(SearchLanguageModel("class_lm", automaton, classes), found)


def suffix_model(text: Sentences, words: Vocabulary, workers: Workers) -> EstimatedModel:
    """Estimate a model of the words' endings, which knows of agreement between rare words."""
    counts = np.bincount(text.words, minlength=len(words))
    common = set(np.argsort(-counts, kind="stable")[:_WHOLE_WORDS].tolist())
    spellings = [
        word if id in common else word[:1].isupper() * "^" + word[-_SUFFIX_LETTERS:].lower()
        for id, word in enumerate(words.words())
    ]
    suffixes, ids = encode([spellings[FIRST_WORD:]])
    classes = np.concatenate([np.arange(FIRST_WORD, dtype=np.int32), ids.words])
    seen = np.zeros(len(suffixes), bool)
    seen[classes[text.words]] = seen[:FIRST_WORD] = True
    classes[~seen[classes]] = UNKNOWN_WORD
    text = text.replace(words=classes[text.words])
    automaton, found = _estimate(text, len(suffixes), _SUFFIX_ORDER, CLASS_LIMIT, workers)
    return EstimatedModel(SearchLanguageModel("suffix_lm", automaton, classes), found)
