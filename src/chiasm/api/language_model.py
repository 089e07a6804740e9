"""`chiasm.LanguageModel`."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from chiasm.api.checking import checked
from chiasm.errors import ChiasmError
from chiasm.lm.automaton import LN_10, word_log_probs
from chiasm.model.folder import open_model
from chiasm.model.parts.endings import ENDINGS
from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD
from chiasm.text.form.endings import body_length
from chiasm.text.language import Language
from chiasm.text.markup.masking import prepare_masked
from chiasm.text.vocabulary import Vocabulary
from chiasm.toolkits.arpa_file import read_automaton
from chiasm.toolkits.arpa_words import typed_spellings
from chiasm.toolkits.escapes import as_known
from chiasm.toolkits.written_grammar import TargetModel
from chiasm.training.parallel_text import FilePath


class WordScore(NamedTuple):
    """One word of a sentence, as a language model scores it."""

    word: str
    #: In base 10, given the words before it.
    log_prob: float
    #: Of the longest n-gram that the model has for it.
    ngram_length: int
    is_unknown: bool


class LanguageModel:
    """An ARPA file, or a model folder's language model of words. Logarithms are in base 10.

    A sentence for an ARPA file is split on spaces. One for a folder is read as training read the
    target text: raw text is tokenised, put in the model's case, and loses its final mark.
    """

    @checked
    def __init__(self, arpa_or_model: FilePath) -> None:
        path = Path(arpa_or_model)
        self._path = path.absolute()
        if not path.is_dir():
            self._automaton, words = read_automaton(path)
            self._vocabulary = Vocabulary.from_words(typed_spellings(words[FIRST_WORD:]))
            self._language, self._escapes, self._sets_endings_aside = Language(None), None, False
            return
        model = open_model(path)
        if not model.components.language_models:
            raise ChiasmError(f"The model {path} has no language model. Name an ARPA file.")
        self._automaton = model.components.language_models[0].automaton
        self._vocabulary, self._language = model.target.vocabulary, model.target.language
        self._escapes, self._sets_endings_aside = model.accepts_escapes, bool(ENDINGS.of(model))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._path,)

    @property
    def order(self) -> int:
        """The length of its longest n-grams."""
        return self._automaton.order

    @checked
    def word_scores(self, sentence: str) -> list[WordScore]:
        """Score each word after those before it, and then the end of the sentence, `</s>`."""
        tokens = prepare_masked(self._language, sentence).tokens
        if self._sets_endings_aside:
            tokens = tokens[: body_length(tokens)]
        ids = self._vocabulary.ids(as_known(tokens, self._vocabulary, self._escapes))
        ids[ids >= self._automaton.vocabulary_size] = UNKNOWN_WORD
        log_probs, lengths = np.empty(len(ids) + 1), np.empty(len(ids) + 1, np.int32)
        word_log_probs(self._automaton, ids, log_probs, lengths)
        words = [*map(self._language.plain, tokens), "</s>"]
        unknown = [*(ids == UNKNOWN_WORD).tolist(), False]
        return list(map(WordScore, words, (log_probs / LN_10).tolist(), lengths.tolist(), unknown))

    @checked
    def score(self, sentence: str) -> float:
        """Return log10 of the sentence's probability, from `<s>` to `</s>`, as KenLM does."""
        return math.fsum(word.log_prob for word in self.word_scores(sentence))

    @checked
    def perplexity(self, lines: Iterable[str]) -> float:
        """Return the perplexity per word of all the lines. Unknown words and each `</s>` count."""
        total, count = 0.0, 0
        for number, line in enumerate([lines] if isinstance(lines, str) else lines, 1):
            if not isinstance(line, str):
                raise ChiasmError(
                    f"Line {number} is a {type(line).__name__}. Give text as a string."
                )
            words = self.word_scores(line)
            total, count = total + sum(word.log_prob for word in words), count + len(words)
        if count == 0:
            raise ChiasmError("There are no lines to score. Give at least one.")
        with np.errstate(over="ignore"):
            return float(np.power(10.0, -total / count))

    def _for_rules(self) -> TargetModel:
        """Of tokens that differ only in their spacing, a word stands for the likeliest."""
        words = self._vocabulary.words()[: self._automaton.vocabulary_size]
        unigrams = self._automaton.entries["log_prob"][1 : len(words) + 1]
        ids = np.argsort(unigrams, kind="stable").tolist()
        plain = self._language.plain
        return TargetModel(self._automaton, {plain(words[i]): i for i in ids if i >= FIRST_WORD})
