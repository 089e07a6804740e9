"""Reading the symbols, links and lexical weights of rule occurrences out of the corpus."""

from typing import Annotated, Self

import numpy as np

from chiasm.grammar.lexical import log_factors
from chiasm.grammar.occurrences import OCCURRENCE
from chiasm.grammar.phrase_pairs import PHRASE_PAIR, AlignedCorpus
from chiasm.grammar.table import GAP
from chiasm.runtime.arrays import Array, Float64s, Record, record
from chiasm.runtime.kernel import kernel
from chiasm.runtime.struct import Struct
from chiasm.text.corpus import LINK, Links, Sentences

SUMMARY = record(
    lex_source=np.float64,  # natural log of the lexical weight of the source given the target
    lex_target=np.float64,
    pair=np.int32,
    pair_words=np.int32,  # the length of the sentence pair, both sides together
    unaligned_source=np.int16,
    unaligned_target=np.int16,
    swaps_gaps=np.bool_,
)


class Spelled(Struct):
    """One row in each field for each occurrence."""

    sources: Sentences
    targets: Sentences
    links: Links
    summaries: Annotated[Array, SUMMARY]


class Speller(Struct):
    corpus: AlignedCorpus
    phrases: Annotated[Array, PHRASE_PAIR]
    source_factors: Float64s
    target_factors: Float64s

    @classmethod
    def of(cls, corpus: AlignedCorpus, phrases: Array) -> Self:
        source = corpus.source.words, corpus.link_sources
        target = corpus.target.words, corpus.link_targets
        return cls(
            corpus=corpus,
            phrases=phrases,
            source_factors=log_factors(*source, *target),
            target_factors=log_factors(*target, *source),
        )

    def spell(self, occurrences: Array) -> Spelled:
        occurrences = np.ascontiguousarray(occurrences, OCCURRENCE)
        source_room, target_room, link_room = _room(self, occurrences)
        starts = np.zeros((3, len(occurrences) + 1), np.int64)
        out = Spelled(
            sources=Sentences(words=np.empty(source_room, np.int32), starts=starts[0]),
            targets=Sentences(words=np.empty(target_room, np.int32), starts=starts[1]),
            links=Links(links=np.empty(link_room, LINK), starts=starts[2]),
            summaries=np.zeros(len(occurrences), SUMMARY),
        )
        _spell(self, occurrences, out)
        return out


@kernel
def _room(speller: Speller, occurrences: Array) -> tuple[int, int, int]:
    """How many source symbols, target symbols and links these rules have."""
    links_before = speller.corpus.source_links_before
    source = target = links = 0
    for row in range(len(occurrences)):
        occurrence = occurrences[row]
        phrase = speller.phrases[occurrence.phrase]
        source += phrase.source_end - phrase.source_start
        target += phrase.target_end - phrase.target_start
        links += links_before[phrase.source_end] - links_before[phrase.source_start]
        for gap in (speller.phrases[occurrence.first_gap], speller.phrases[occurrence.second_gap]):
            source -= max(gap.source_end - gap.source_start - 1, 0)
            target -= max(gap.target_end - gap.target_start - 1, 0)
            links -= links_before[gap.source_end] - links_before[gap.source_start]
    return source, target, links


@kernel(inline=True)
def _saved_before(gap: Record, position: int) -> int:
    """How far a gap, as one symbol, moves this target word to the left."""
    return (gap.target_end - gap.target_start - 1) * (position >= gap.target_end)


@kernel(inline=True)
def _spell_source_and_links(
    speller: Speller, phrase: Record, first: Record, second: Record, out: Spelled, row: int
) -> None:
    corpus, summary = speller.corpus, out.summaries[row]
    symbols = out.sources.words[out.sources.starts[row] :]
    links = out.links.links[out.links.starts[row] :]
    position, length, link_count = phrase.source_start, 0, 0
    while position < phrase.source_end:
        if position == first.source_start:
            symbols[length], position = GAP, first.source_end
        elif position == second.source_start:
            symbols[length], position = GAP, second.source_end
        else:
            low, high = (
                corpus.source_links_before[position],
                corpus.source_links_before[position + 1],
            )
            for link in range(low, high):
                target = corpus.link_targets[link]
                saved = _saved_before(first, target) + _saved_before(second, target)
                links[link_count].source = length
                links[link_count].target = target - phrase.target_start - saved
                link_count += 1
            summary.unaligned_source += low == high
            summary.lex_source += speller.source_factors[position]
            symbols[length], position = corpus.source.words[position], position + 1
        length += 1
    out.sources.starts[row + 1] = out.sources.starts[row] + length
    out.links.starts[row + 1] = out.links.starts[row] + link_count


@kernel(inline=True)
def _spell_target(
    speller: Speller, phrase: Record, first: Record, second: Record, out: Spelled, row: int
) -> None:
    corpus, summary = speller.corpus, out.summaries[row]
    symbols, links_before = out.targets.words[out.targets.starts[row] :], corpus.target_links_before
    position, length = phrase.target_start, 0
    while position < phrase.target_end:
        if position == first.target_start:
            symbols[length], position = -1, first.target_end
        elif position == second.target_start:
            symbols[length], position = -2, second.target_end
        else:
            summary.unaligned_target += links_before[position] == links_before[position + 1]
            summary.lex_target += speller.target_factors[position]
            symbols[length], position = corpus.target.words[position], position + 1
        length += 1
    out.targets.starts[row + 1] = out.targets.starts[row] + length


@kernel(inline=True)
def _length(sentences: Sentences, index: int) -> int:
    return sentences.starts[index + 1] - sentences.starts[index]


@kernel
def _spell(speller: Speller, occurrences: Array, out: Spelled) -> None:
    corpus, phrases = speller.corpus, speller.phrases
    for row in range(len(occurrences)):
        occurrence, summary = occurrences[row], out.summaries[row]
        phrase = phrases[occurrence.phrase]
        first, second = phrases[occurrence.first_gap], phrases[occurrence.second_gap]
        _spell_source_and_links(speller, phrase, first, second, out, row)
        _spell_target(speller, phrase, first, second, out, row)
        summary.pair = phrase.pair
        summary.pair_words = _length(corpus.source, phrase.pair) + _length(
            corpus.target, phrase.pair
        )
        summary.swaps_gaps = second.target_start < first.target_start
