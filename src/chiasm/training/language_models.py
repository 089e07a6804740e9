"""The language models that search consults: one of words, and perhaps one of word classes."""

import numpy as np

from chiasm.lm.automaton import build_automaton
from chiasm.lm.kneser_ney import estimate
from chiasm.lm.ngrams import MAX_ORDER
from chiasm.model.model import Examples
from chiasm.search.features import SearchLanguageModel
from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD, Sentences
from chiasm.text.word_classes import induce_classes
from chiasm.training.corpus import Corpus
from chiasm.training.presets import Preset


def _class_model(text: Sentences, vocabulary_size: int, count: int) -> SearchLanguageModel:
    classes = induce_classes(text, vocabulary_size, count)
    unseen = np.bincount(text.words, minlength=vocabulary_size) == 0
    classes[FIRST_WORD:][unseen[FIRST_WORD:]] = UNKNOWN_WORD
    ngrams = estimate(text.replace(words=classes[text.words]), FIRST_WORD + count, MAX_ORDER)
    return SearchLanguageModel("class_lm", build_automaton(ngrams), classes)


def language_models(
    corpus: Corpus, examples: Examples, preset: Preset
) -> tuple[SearchLanguageModel, ...]:
    text, size = (
        Sentences.concatenate([examples.target, corpus.mono_text]),
        len(corpus.target.vocabulary),
    )
    words = SearchLanguageModel("lm", build_automaton(estimate(text, size, preset.lm_order)))
    return (
        (words, _class_model(text, size, preset.word_classes)) if preset.word_classes else (words,)
    )
