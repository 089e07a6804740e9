"""Choosing training pairs to tune on, when the user gives no development set."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from itertools import pairwise

import numpy as np

from chiasm.kernels.arrays import Bools, Int64s
from chiasm.model.model import Examples
from chiasm.text.corpus import Sentences
from chiasm.training.corpus import Corpus
from chiasm.training.parallel_text import ParallelText

_SHARE = 0.1
_MOST = 1000
#: Weights tuned on fewer sentences than this fit them, and not the language.
_FEWEST = 40
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_FINAL_MARKS = ".:…!?。\uff1a\uff01\uff1f"


@dataclass(frozen=True)
class HeldOut:
    rows: Int64s  # among the used pairs
    dev: ParallelText


def _wording(segment: str) -> bytes:
    """Return what segments share that differ only in case, tags, spacing or a final mark."""
    wording = "".join(_TAG.sub("", segment).casefold().split()).rstrip(_FINAL_MARKS)
    return wording.encode("utf-8", "surrogatepass")


def _id_bytes(text: Sentences) -> Iterator[bytes]:
    for block in text.blocks():
        data, ends = block.words.tobytes(), block.starts * block.words.itemsize
        yield from (data[start:end] for start, end in pairwise(ends.tolist()))


def _occurs_once(keys: Iterable[bytes], rows: Int64s) -> Bools:
    """Say which of these rows have a key of their own. A collision only costs two candidates."""
    digests = np.fromiter((blake2b(key, digest_size=8).digest() for key in keys), "S8")
    _, kinds, counts = np.unique(
        digests.view(np.uint64)[rows], return_inverse=True, return_counts=True
    )
    return counts[kinds] == 1


def choose_held_out(text: ParallelText, corpus: Corpus, seed: int) -> HeldOut | None:
    """Choose pairs to tune on, or return None if the corpus has too few to spare.

    Only pairs whose two sides each occur once are taken, so that the rest gives none away.
    """
    main = corpus.used[corpus.used < len(text.sources)]  # further corpora come after it
    by_ids = (_id_bytes(side) for side in (corpus.source_text, corpus.target_text))
    is_unique = [
        *(_occurs_once(keys, corpus.used)[: len(main)] for keys in by_ids),
        *(_occurs_once(map(_wording, side), main) for side in (text.sources, text.targets)),
    ]
    unique = np.flatnonzero(np.all(is_unique, axis=0))
    size = min(_MOST, int(_SHARE * len(unique)))
    if size < _FEWEST:
        return None
    rows = np.sort(np.random.default_rng(seed).choice(unique, size, replace=False))
    return HeldOut(rows, text.select(corpus.used[rows].tolist()))


def without(examples: Examples, rows: Int64s) -> Examples:
    rest = np.delete(np.arange(len(examples.lines)), rows)
    return Examples(
        source=examples.source.select(rest),
        target=examples.target.select(rest),
        links=examples.links.select(rest),
        lines=examples.lines[rest],
    )
