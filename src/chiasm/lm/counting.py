"""Counting n-grams in bounded memory, an order at a time.

An n-gram's key is its context's id within the order below, then its last word. Its own id is its
rank among the keys of its order. The text is cut into *chunks*, each of which knows the id of the
longest n-gram so far that ends at each position. One more order takes three rounds of jobs:

1. Each chunk counts its own keys, and deals them to shards.
2. Each shard adds up its keys, and deals their ranks back to the chunks.
3. Each chunk writes those ids at its positions.

A shard is a range of keys, cut at the quantiles of a sample. It may end among the followers of one
context, and a key comes once from each chunk, so frequent words make no shard large.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.execution.progress import progress
from chiasm.execution.scratch import Piece, Scratch
from chiasm.execution.shuffle import DealtRows, Partition, Shuffle, deal
from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Array, Bools, Int32s, Int64s, record, starts_of
from chiasm.lm.ngrams import MAX_ORDER, NO_NGRAM, check_size
from chiasm.text.corpus import SENTENCE_END, SENTENCE_START, Sentences
from chiasm.text.markers import marked_chunks

#: Contexts and suffixes are numbered within the order below. Those of a unigram are 0.
COUNTED = record(word=np.int32, context=np.int32, suffix=np.int32, count=np.int32)
#: Histograms tell counts apart up to this one.
TOP_COUNT = 255

_TOKENS_PER_JOB = 1 << 20
_SAMPLES_PER_SHARD = 1000


@dataclass(frozen=True)
class NgramCounts:
    """The n-grams of one order, as `COUNTED` rows sorted by context and then word."""

    shards: list[Piece]
    histogram: Int64s  # how many have each count

    def __len__(self) -> int:
        return sum(map(len, self.shards))

    def blocks(self) -> Iterator[tuple[slice, Array]]:
        """Yield the ids and the rows of a few n-grams at a time."""
        start = 0
        for shard in filter(len, self.shards):
            yield slice(start, start + len(shard)), shard.read()
            start += len(shard)

    def discard(self) -> None:
        for shard in self.shards:
            shard.discard()


class _Chunk(NamedTuple):
    text: Piece  # each sentence between <s> and </s>
    ending_at: Piece  # `NO_NGRAM` too near the start of a sentence
    sample: Int64s  # of the next order's keys


def count_ngrams(
    sentences: Sentences, vocabulary_size: int, order: int, workers: Workers
) -> list[NgramCounts]:
    """Count the n-grams of each order, from unigrams up.

    Every id has a unigram, and that of `<s>` has the count 0.
    """
    if not 1 <= order <= MAX_ORDER:
        raise ChiasmError(f"A language model's order must be from 1 to {MAX_ORDER}, not {order}.")
    unigrams, chunks = _count_words(sentences, vocabulary_size, workers.scratch)
    orders = [unigrams]
    with progress("Counting n-grams", order - 1) as advance:
        for n in range(2, order + 1):
            counts, chunks = _count_longer(chunks, n < order, workers)
            orders.append(counts)
            advance(1)
    for chunk in chunks:
        chunk.text.discard()
        chunk.ending_at.discard()
    return orders


def _count_words(
    sentences: Sentences, vocabulary_size: int, scratch: Scratch
) -> tuple[NgramCounts, list[_Chunk]]:
    rows, chunks = np.zeros(vocabulary_size, COUNTED), []
    rows["word"] = np.arange(vocabulary_size)
    for text in marked_chunks(sentences, _TOKENS_PER_JOB):
        rows["count"] += np.bincount(text, minlength=vocabulary_size)
        chunks.append(_Chunk(scratch.put(text), scratch.put(text), _sample(text, text)))
    rows["count"][SENTENCE_START] = 0
    return NgramCounts([scratch.put(rows)], _histogram(rows)), chunks


def _count_longer(
    chunks: list[_Chunk], goes_on: bool, workers: Workers
) -> tuple[NgramCounts, list[_Chunk]]:
    """Count the next order. If another follows it, the chunks move on to this one."""
    scratch, bounds = workers.scratch, _shard_bounds(chunks)
    dealt, places = zip(
        *workers.map(lambda chunk: _deal_keys(chunk, bounds, scratch), chunks), strict=True
    )
    counts, ranks = _add_up(Shuffle.of(dealt), workers)
    check_size(len(counts))
    if goes_on:
        first_ids = starts_of([len(shard) for shard in counts.shards])[:-1].astype(np.int32)

        def renumber(job: tuple[int, _Chunk, Piece]) -> _Chunk:
            index, chunk, place = job
            ids = ranks.read(index) + np.repeat(first_ids, np.diff(dealt[index].starts))
            return _moved_on(chunk, ids[place.read()], scratch)

        passed = chunks
        chunks = list(workers.map(renumber, zip(range(len(chunks)), chunks, places, strict=True)))
        for chunk in passed:
            chunk.ending_at.discard()
    ranks.discard_before(len(chunks))
    for place in places:
        place.discard()
    return counts, chunks


def _extensible(text: Int32s, ending_at: Int32s) -> Bools:
    return (ending_at != NO_NGRAM) & (text != SENTENCE_END)


def _keys(contexts: Int32s, words: Int32s) -> Int64s:
    return contexts.astype(np.int64) << 32 | words


def _sample_stride() -> int:
    """Return the distance between sampled positions.

    It is odd, so that lines of one length seldom have the same position sampled.
    """
    return _TOKENS_PER_JOB // _SAMPLES_PER_SHARD | 1


def _sample(text: Int32s, ending_at: Int32s) -> Int64s:
    stride = _sample_stride()
    ends = stride * np.flatnonzero(_extensible(text[::stride], ending_at[::stride]))
    return _keys(ending_at[ends], text[ends + 1])


def _shard_bounds(chunks: list[_Chunk]) -> Int64s:
    """Return the first key of each shard but the first."""
    step = _TOKENS_PER_JOB // _sample_stride()
    return np.unique(np.sort(np.concatenate([chunk.sample for chunk in chunks]))[step::step])


def _distinct(keys: Int64s, by_key: Int64s) -> tuple[Int64s, Int32s]:
    """Return an index of each distinct key, from the least up, and each key's rank among those."""
    ordered = keys[by_key]
    is_first = np.ones(len(keys), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    ranks = np.empty(len(keys), np.int32)
    ranks[by_key] = np.cumsum(is_first, dtype=np.int32) - 1
    return by_key[is_first], ranks


def _deal_keys(chunk: _Chunk, bounds: Int64s, scratch: Scratch) -> tuple[DealtRows, Piece]:
    """Deal out the chunk's distinct n-grams.

    Return them, and each occurrence's place among them.
    """
    text, ending_at = chunk.text.read(), chunk.ending_at.read()
    ends = np.flatnonzero(_extensible(text, ending_at))
    keys = _keys(ending_at[ends], text[1:][ends])
    examples, places = _distinct(keys, np.argsort(keys))
    keys = keys[examples]
    rows = np.empty(len(keys), COUNTED)
    rows["word"], rows["context"] = keys & 0xFFFFFFFF, keys >> 32
    rows["suffix"] = ending_at[1:][ends[examples]]
    rows["count"] = np.bincount(places)
    starts = np.concatenate([[0], np.searchsorted(keys, bounds), [len(keys)]])
    return deal([Partition(rows, starts)], scratch), scratch.put(places)


def _add_up(shuffle: Shuffle, workers: Workers) -> tuple[NgramCounts, Shuffle]:
    """Add up the counts of each shard.

    Return the n-grams, and by chunk the rank that each of its rows has within its shard.
    """
    scratch = workers.scratch

    def add_up(shard: int) -> tuple[Piece, Int64s, DealtRows]:
        rows = shuffle.read(shard)
        keys = _keys(rows["context"], rows["word"])
        examples, ranks = _distinct(keys, np.argsort(keys, kind="stable"))  # merges sorted runs
        totals = rows.take(examples)
        totals["count"] = np.bincount(ranks, rows["count"])
        starts = starts_of([job.starts[shard + 1] - job.starts[shard] for job in shuffle.jobs])
        return scratch.put(totals), _histogram(totals), deal([Partition(ranks, starts)], scratch)

    results = []
    for result in workers.map(add_up, range(len(shuffle.sizes()))):
        results.append(result)
        shuffle.discard_before(len(results))
    shards, histograms, ranks = zip(*results, strict=True)
    return NgramCounts(list(shards), np.sum(histograms, axis=0)), Shuffle.of(ranks)


def _moved_on(chunk: _Chunk, ids: Int32s, scratch: Scratch) -> _Chunk:
    """Move the chunk on to the next order. `ids` numbers the occurrences of its n-grams."""
    text = chunk.text.read()
    ending_at = np.full(len(text), NO_NGRAM, np.int32)
    ending_at[1:][_extensible(text, chunk.ending_at.read())[:-1]] = ids
    return _Chunk(chunk.text, scratch.put(ending_at), _sample(text, ending_at))


def _histogram(rows: Array) -> Int64s:
    return np.bincount(np.minimum(rows["count"], TOP_COUNT), minlength=TOP_COUNT + 1)
