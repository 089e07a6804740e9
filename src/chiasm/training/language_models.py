"""The language models that search consults: one of words, and perhaps one of word classes."""

from dataclasses import dataclass

import numpy as np

from chiasm.lm.automaton import build_automaton
from chiasm.lm.kneser_ney import estimate
from chiasm.lm.ngrams import MAX_ORDER
from chiasm.model.model import Examples
from chiasm.runtime.workers import Workers
from chiasm.search.features import SearchLanguageModel
from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD, Sentences
from chiasm.text.word_classes import induce_classes
from chiasm.training.corpus import Corpus
from chiasm.training.presets import Preset


@dataclass(frozen=True)
class EstimatedModel:
    model: SearchLanguageModel
    found: int  # n-grams before pruning

    @property
    def kept(self) -> int:
        return len(self.model.automaton.entries) - 1


def word_model(
    text: Sentences, vocabulary_size: int, order: int, workers: Workers, *, prune: bool = True
) -> EstimatedModel:
    ngrams = estimate(text, vocabulary_size, order, workers)
    return EstimatedModel(SearchLanguageModel("lm", build_automaton(ngrams)), len(ngrams.word))


def class_model(
    text: Sentences, vocabulary_size: int, class_count: int, workers: Workers, *, prune: bool = True
) -> EstimatedModel:
    classes = induce_classes(text, vocabulary_size, class_count)
    unseen = np.bincount(text.words, minlength=vocabulary_size) == 0
    classes[FIRST_WORD:][unseen[FIRST_WORD:]] = UNKNOWN_WORD
    text = text.replace(words=classes[text.words])
    ngrams = estimate(text, FIRST_WORD + class_count, MAX_ORDER, workers)
    model = SearchLanguageModel("class_lm", build_automaton(ngrams), classes)
    return EstimatedModel(model, len(ngrams.word))


def language_models(
    corpus: Corpus, examples: Examples, preset: Preset
) -> tuple[SearchLanguageModel, ...]:
    text = Sentences.concatenate([examples.target, corpus.mono_text])
    size, workers = len(corpus.target.vocabulary), Workers()
    models = [word_model(text, size, preset.lm_order, workers)]
    if preset.word_classes:
        models.append(class_model(text, size, preset.word_classes, workers))
    return tuple(estimated.model for estimated in models)
