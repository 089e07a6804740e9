"""Estimating a language model for its own sake, into an ARPA file."""

import logging
from collections.abc import Sequence
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.execution.resources import Resources
from chiasm.lm.arpa import write_arpa
from chiasm.lm.kneser_ney import FALLBACK_DISCOUNTS, estimate
from chiasm.storage.output import text_output
from chiasm.text.language import tokenize_plain_lines
from chiasm.text.vocabulary import encode
from chiasm.toolkits.arpa_words import arpa_spellings
from chiasm.training.blank_words import warn_of_blank_words
from chiasm.training.needs import language_model_needs
from chiasm.training.options import Tokenization


def estimate_arpa(
    lines: Sequence[str],
    name: str,
    tokenize: Tokenization,
    order: int,
    path: Path,
    resources: Resources,
) -> int:
    """Write the unpruned model of the lines, which messages call `name`. Return its size."""
    vocabulary, sentences = encode(tokenize_plain_lines(lines, tokenize))
    if len(sentences.words) == 0:
        raise ChiasmError(f"{name} holds no words. Give a file with one sentence per line.")
    warn_of_blank_words(name, vocabulary, sentences)
    fallen_back: list[int] = []
    with text_output(path) as file:
        with resources.workers(language_model_needs(len(sentences.words))) as workers:
            ngrams = estimate(sentences, len(vocabulary), order, workers, fallen_back.append)
        write_arpa(ngrams, arpa_spellings(vocabulary.words()), file)
    if fallen_back:
        logging.getLogger("chiasm").warning(
            f"{name} is too small or too regular to estimate the discounts of "
            f"{', '.join(f'{n}-grams' for n in fallen_back)}. They get the fallback discounts "
            f"{', '.join(f'{d:g}' for d in FALLBACK_DISCOUNTS[1:])}, as with lmplz "
            "--discount_fallback. More text or a lower --order avoids that."
        )
    return len(ngrams.word)
