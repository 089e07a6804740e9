"""A phrase alignment and its probability, in the form of DeNero, Bouchard-Côté and Klein (2008).

A sentence pair is l phrase pairs, with P(l) = p$ (1 - p$)^(l - 1). Each is drawn from θ, and pays
b^|pos(t) - pos(s) r|, where r is the ratio of the lengths. So that every sentence pair can be
covered, θ sets `NULL_SHARE` aside on each side for single words that are paired with nothing, in
proportion to their frequency. Those pay no distortion. Logarithms are natural.

An alignment is stored as a *cover*: for each word, its phrase pair, with the word's own side first.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from chiasm.alignment.joint.candidates import PhraseText, phrase_at
from chiasm.alignment.options import JointOptions
from chiasm.kernels.arrays import Array, Float64s, Int32s, Record, ranges, record, starts_of
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import LINK, Links

NULL_SHARE = 1e-4

#: Two spans of positions. For a word that is paired with nothing, the other span is 0:0.
PHRASE_PAIR = record(start=np.int16, end=np.int16, other_start=np.int16, other_end=np.int16)


class PairCounts(NamedTuple):
    """What training yields: θ, up to a factor, for pairs of candidates."""

    sources: Int32s
    targets: Int32s
    counts: Float64s
    examples: Int32s  # a sentence pair that has both phrases


class Cover(Struct):
    """The alignments of a corpus, seen through one *open* sentence pair."""

    text: PhraseText
    words: Annotated[Array, PHRASE_PAIR]
    log_null: float  # what a word paired with nothing pays, beside its frequency
    log_paired: float  # and a pair of phrases, beside θ and its distortion
    log_distortion: float
    pair: int = 0
    first_word: int = 0
    source_length: int = 0
    length: int = 0

    @classmethod
    def unpaired(cls, text: PhraseText, options: JointOptions) -> "Cover":
        words = np.zeros(text.starts[-1], PHRASE_PAIR)
        words["start"] = ranges(np.zeros(len(text), np.int64), np.diff(text.starts))
        words["end"] = words["start"] + 1
        return cls(
            text=text,
            words=words,
            log_null=math.log((1 - options.stop) * NULL_SHARE),
            log_paired=math.log((1 - options.stop) * (1 - 2 * NULL_SHARE)),
            log_distortion=math.log(options.distortion),
        )

    def links(self) -> Links:
        """Return the word links: every word of a phrase is linked to every word of its partner."""
        text, lengths = self.text, self.text.source_lengths
        words = self.words[text.source_words()]
        widths = (words["other_end"] - words["other_start"]).astype(np.int64)
        links = np.empty(widths.sum(), LINK)
        links["source"] = np.repeat(ranges(np.zeros_like(lengths), lengths), widths)
        links["target"] = ranges(words["other_start"] - np.repeat(lengths, lengths), widths)
        return Links(links=links, starts=starts_of(widths)[starts_of(lengths)])


@kernel
def open_pair(cover: Cover, pair: int) -> None:
    cover.pair, cover.first_word = pair, cover.text.starts[pair]
    cover.source_length = cover.text.source_lengths[pair]
    cover.length = cover.text.starts[pair + 1] - cover.first_word


@kernel(inline=True)
def at(cover: Cover, position: int) -> Record:
    return cover.words[cover.first_word + position]


@kernel(inline=True)
def is_null(pair: Record) -> bool:
    return bool(pair.other_end == 0)


@kernel(inline=True)
def set_spans(pair: Record, start: int, end: int, other_start: int, other_end: int) -> None:
    pair.start, pair.end, pair.other_start, pair.other_end = start, end, other_start, other_end


@kernel
def place(cover: Cover, start: int, end: int, other_start: int, other_end: int) -> None:
    for position in range(start, end):
        set_spans(at(cover, position), start, end, other_start, other_end)
    for position in range(other_start, other_end):
        set_spans(at(cover, position), other_start, other_end, start, end)


@kernel(inline=True)
def phrases_of(cover: Cover, pair: Record) -> tuple[int, int]:
    return (
        phrase_at(cover.text, cover.first_word, pair.start, pair.end),
        phrase_at(cover.text, cover.first_word, pair.other_start, pair.other_end),
    )


@kernel
def fixed_log_factor(cover: Cover, pair: Record) -> float:
    """Return the part of a phrase pair's probability that training leaves alone.

    Its source is first.
    """
    if is_null(pair):
        return cover.log_null + math.log(cover.text.frequencies[cover.first_word + pair.start])
    ratio = (cover.length - cover.source_length) / cover.source_length
    distance = abs(pair.other_start - cover.source_length - pair.start * ratio)
    return float(cover.log_paired + cover.log_distortion * distance)
