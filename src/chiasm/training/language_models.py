"""The language models that search consults: of words, and perhaps of classes and of endings."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Int32s
from chiasm.lm.automaton import Automaton, build_automaton
from chiasm.lm.counting import count_ngrams
from chiasm.lm.kneser_ney import smooth
from chiasm.lm.pruning import least_counts
from chiasm.model.settings import NgramLimit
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
_FEWEST_CLASSES, _MOST_CLASSES = 30, 120
_WHOLE_WORDS = 60  # the commonest, which the model of endings does not cut


@dataclass(frozen=True)
class EstimatedModel:
    model: SearchLanguageModel
    found: int  # n-grams before pruning

    @property
    def kept(self) -> int:
        return len(self.model.automaton.entries) - 1


def _allowed(limit: NgramLimit, compact: SizeLimit, text: Sentences) -> int | None:
    return compact.allowed(len(text.words)) if limit == "compact" else limit


def _estimate(
    text: Sentences, vocabulary_size: int, order: int, size: int | None, workers: Workers
) -> tuple[Automaton, int]:
    """Return the model, and its number of n-grams before pruning."""
    orders = count_ngrams(text, vocabulary_size, order, workers)
    found = sum(map(len, orders))
    return build_automaton(smooth(orders, least_counts(orders, size or found))), found


def word_model(
    text: Sentences, vocabulary_size: int, order: int, limit: NgramLimit, workers: Workers
) -> EstimatedModel:
    size = _allowed(limit, WORD_LIMIT, text)
    automaton, found = _estimate(text, vocabulary_size, order, size, workers)
    return EstimatedModel(SearchLanguageModel("lm", automaton), found)


def _class_count(text: Sentences, asked: int | Literal["auto"]) -> int:
    if asked != "auto":
        return asked
    return min(_MOST_CLASSES, max(_FEWEST_CLASSES, math.isqrt(len(text.words)) // 4))


def word_classes(text: Sentences, vocabulary_size: int, count: int | Literal["auto"]) -> Int32s:
    """Return a class for each word. One that the text lacks has that of the unknown word."""
    classes = induce_classes(text, vocabulary_size, _class_count(text, count))
    unseen = np.ones(vocabulary_size, bool)
    unseen[text.words] = unseen[:FIRST_WORD] = False
    classes[unseen] = UNKNOWN_WORD
    return classes


def class_model(
    text: Sentences,
    vocabulary_size: int,
    count: int | Literal["auto"],
    order: int,
    limit: NgramLimit,
    workers: Workers,
) -> EstimatedModel:
    classes, count = word_classes(text, vocabulary_size, count), _class_count(text, count)
    text, size = text.replace(words=classes[text.words]), _allowed(limit, CLASS_LIMIT, text)
    automaton, found = _estimate(text, FIRST_WORD + count, order, size, workers)
    return EstimatedModel(SearchLanguageModel("class_lm", automaton, classes), found)


def suffix_model(
    text: Sentences,
    words: Vocabulary,
    letters: int,
    order: int,
    limit: NgramLimit,
    workers: Workers,
) -> EstimatedModel:
    """Estimate a model of the words' endings, which knows of agreement between rare words."""
    counts = np.bincount(text.words, minlength=len(words))
    common = set(np.argsort(-counts, kind="stable")[:_WHOLE_WORDS].tolist())
    spellings = [
        word if id in common else word[:1].isupper() * "^" + word[-letters:].lower()
        for id, word in enumerate(words.words())
    ]
    suffixes, ids = encode([spellings[FIRST_WORD:]])
    classes = np.concatenate([np.arange(FIRST_WORD, dtype=np.int32), ids.words])
    seen = np.zeros(len(suffixes), bool)
    seen[classes[text.words]] = seen[:FIRST_WORD] = True
    classes[~seen[classes]] = UNKNOWN_WORD
    text, size = text.replace(words=classes[text.words]), _allowed(limit, CLASS_LIMIT, text)
    automaton, found = _estimate(text, len(suffixes), order, size, workers)
    return EstimatedModel(SearchLanguageModel("suffix_lm", automaton, classes), found)
