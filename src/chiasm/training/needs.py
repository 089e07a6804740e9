"""The memory and disk that a task needs, from the size of its text.

The figures are those that `benchmarks/scale.py` measures, rounded up. See `docs/scale.md`.
"""

from collections.abc import Iterable

from chiasm.execution.resources import Needs
from chiasm.training.corpus import Corpus

_MEGABYTE = 1 << 20
#: The interpreter, the compiler and one job.
_BASE_MEMORY = 500 * _MEGABYTE


def count_words(lines: Iterable[str]) -> int:
    return sum(len(line.split()) for line in lines)


def alignment_needs(words: int) -> Needs:
    """Estimate what aligning needs, for so many words on both sides together."""
    return Needs(_BASE_MEMORY + 60 * words, 60 * words)


def language_model_needs(words: int) -> Needs:
    return Needs(_BASE_MEMORY + 120 * words, 100 * words)


def training_needs(words: int, mono_words: int = 0) -> Needs:
    """Estimate what training needs. A model grows fast until it is pruned, and slowly after."""
    mono = language_model_needs(mono_words)
    memory = min(500 * words, 900 * _MEGABYTE + 45 * words) + mono.memory
    return Needs(memory, min(2000 * words, 2500 * _MEGABYTE + 250 * words) + 3 * mono.disk)


def corpus_needs(corpus: Corpus) -> Needs:
    words = len(corpus.source_text.words) + len(corpus.target_text.words)
    return training_needs(words, len(corpus.mono_text.words))
