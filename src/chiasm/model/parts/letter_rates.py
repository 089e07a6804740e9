"""How common each run of letters is in the target words, for `rerankers/letter_runs.py`.

A *run* is 2 to 6 consecutive characters of one word. It is known by its checksum, and runs whose
checksums meet in the table share a rate.
"""

from functools import lru_cache
from zlib import crc32

import numpy as np

from chiasm.execution.steps import TrainingStep
from chiasm.kernels.arrays import Float32s, Int64s
from chiasm.model.model import Examples, Sides
from chiasm.model.parts.part import Part
from chiasm.text.tokenizer import plain

_LENGTHS = range(2, 7)
_LONGEST_WORD = 60
_PLACES_PER_WORD, _MOST_PLACES = 16, 1 << 18


@lru_cache(1 << 15)
def runs_of(token: str) -> Int64s:
    """Return the checksums of a word's distinct runs."""
    word = plain(token)[:_LONGEST_WORD]
    runs = {word[start : start + n] for n in _LENGTHS for start in range(len(word) - n + 1)}
    checksums = {crc32(run.encode("utf-8", "surrogatepass")) for run in runs}
    return np.array(sorted(checksums), np.int64)


def _learn(examples: Examples, sides: Sides, is_wanted: bool) -> Float32s | None:
    """Return, by checksum modulo its length, the target words with a run for each source word."""
    if not is_wanted or sides.source.language.conventions is None:
        return None
    counts, words = np.bincount(examples.target.words), sides.target.vocabulary.words()
    seen = np.flatnonzero(counts)
    runs = [runs_of(words[id]) for id in seen.tolist()]
    size = min(_PLACES_PER_WORD * len(seen), _MOST_PLACES)
    weights = np.repeat(counts[seen], list(map(len, runs)))
    totals = np.bincount(np.concatenate(runs) % size, weights, size)
    return (totals / len(examples.source.words)).astype(np.float32)


LETTER_RATES: Part[Float32s] = Part(
    TrainingStep(
        "letter_rates", _learn, ("examples", "sides", "settings.letter_backoff"), "Indexing"
    ),
    lambda rates: {"rates": rates},
    lambda tree: tree["rates"],
)
