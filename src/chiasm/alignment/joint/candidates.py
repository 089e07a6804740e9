"""The phrases that the joint model may pair: all words, and frequent n-grams (Marcu and Wong 2002).

Every part of a candidate is a candidate. Within a sentence pair, positions run through the source
words and on through the target words, so that one piece of code serves both sides.
"""

from typing import NamedTuple

import numpy as np

from chiasm.kernels.arrays import Array, Float32s, Int16s, Int32s, Int64s, ranges
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import Links, Sentences

MAX_WORDS = 6
MIN_COUNT = 5
NO_PHRASE = -1
NO_PARTNER = -1


class PhraseText(Struct):
    """Sentence pairs with their candidate phrases.

    Pair `i` has the words `starts[i]:starts[i + 1]`. No side of a pair is empty.
    """

    starts: Int64s
    source_lengths: Int64s
    phrases: Int32s  # for each word, the candidates of 1 to `MAX_WORDS` words that start there
    frequencies: Float32s  # each word's share of the words on its side
    partners: Int16s  # the position to which each word has a confident link

    def __len__(self) -> int:
        return len(self.source_lengths)

    def source_words(self) -> Int64s:
        return ranges(self.starts[:-1], self.source_lengths)

    def pair_of_words(self) -> Int64s:
        return np.repeat(np.arange(len(self)), np.diff(self.starts))


class Candidates(NamedTuple):
    """The phrases that may be paired.

    Each side numbers its own phrases, as rows of `sources` or of `targets`.
    """

    text: PhraseText
    sources: Sentences
    targets: Sentences


def _number_phrases(side: Sentences, min_count: int) -> tuple[Array, Sentences]:
    """Return a row of phrase numbers for each word, and the phrases."""
    numbers = np.full((len(side.words), MAX_WORDS), NO_PHRASE, np.int32)
    places = np.arange(len(side.words))
    room = np.repeat(side.starts[1:], side.lengths()) - places
    parts: list[Sentences] = []
    for length in range(1, MAX_WORDS + 1):
        places = places[room[places] >= length]
        keys = side.words[places + length - 1].astype(np.int64)
        if length > 1:
            keys |= numbers[places, length - 2].astype(np.int64) << 32
        _, firsts, kinds, counts = np.unique(keys, True, True, True)
        kept = counts >= (min_count if length > 1 else 1)
        words = side.words[places[firsts[kept], None] + np.arange(length)]
        places, kinds = places[kept[kinds]], kinds[kept[kinds]]
        numbers[places, length - 1] = sum(map(len, parts)) + np.cumsum(kept)[kinds] - 1
        parts.append(Sentences(words=words.ravel(), starts=np.arange(len(words) + 1) * length))
    return numbers, Sentences.concatenate(parts)


def _confident_partners(text: PhraseText, links: Links) -> Int16s:
    """Return each word's confident partner.

    A link is confident if neither of its words has another.
    """
    counts = np.diff(links.starts)
    firsts = np.repeat(text.starts[:-1], counts)
    source = links.links["source"]
    target = links.links["target"] + np.repeat(text.source_lengths, counts)
    degrees = np.bincount(np.concatenate([firsts + source, firsts + target]))
    alone = (degrees[firsts + source] == 1) & (degrees[firsts + target] == 1)
    partners = text.partners.copy()
    partners[(firsts + source)[alone]] = target[alone]
    partners[(firsts + target)[alone]] = source[alone]
    return partners


def find_candidates(
    source: Sentences, target: Sentences, links: Links | None, min_count: int = MIN_COUNT
) -> Candidates:
    starts = source.starts + target.starts
    phrases = np.empty((starts[-1], MAX_WORDS), np.int32)
    frequencies = np.empty(starts[-1], np.float32)
    spellings = []
    for side, firsts in ((source, starts[:-1]), (target, starts[:-1] + source.lengths())):
        words = ranges(firsts, side.lengths())
        phrases[words], spelled = _number_phrases(side, min_count)
        frequencies[words] = np.bincount(side.words)[side.words] / len(side.words)
        spellings.append(spelled)
    text = PhraseText(
        starts=starts,
        source_lengths=source.lengths(),
        phrases=phrases.ravel(),
        frequencies=frequencies,
        partners=np.full(starts[-1], NO_PARTNER, np.int16),
    )
    if links is not None:
        text.partners = _confident_partners(text, links)
    return Candidates(text, *spellings)


@kernel(inline=True)
def phrase_at(text: PhraseText, first_word: int, start: int, end: int) -> int:
    """Return the candidate at `start:end` of the pair starting at `first_word`, or `NO_PHRASE`."""
    if end - start > MAX_WORDS:
        return NO_PHRASE
    return int(text.phrases[(first_word + start) * MAX_WORDS + end - start - 1])


@kernel(inline=True)
def _links_stay_inside(partners: Int16s, start: int, end: int) -> bool:
    for word in range(len(partners)):
        if partners[word] != NO_PARTNER and not start <= partners[word] < end:
            return False
    return True


@kernel(inline=True)
def is_consistent(partners: Int16s, start: int, end: int, other_start: int, other_end: int) -> bool:
    """Return whether no confident link leaves the two spans (Birch et al. 2006)."""
    return _links_stay_inside(partners[start:end], other_start, other_end) and _links_stay_inside(
        partners[other_start:other_end], start, end
    )
