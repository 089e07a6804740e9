"""Reading the symbols, links and lexical weights of rule occurrences out of the corpus."""

from typing import Annotated

import numpy as np
from typing_extensions import Self

from chiasm.grammar.lexical import log_factors
from chiasm.grammar.phrase_pairs import PHRASE_PAIR, AlignedCorpus
from chiasm.grammar.table import GAP
from chiasm.runtime.arrays import Array, Float64s, Int32s, Int64s, Record, record
from chiasm.runtime.kernel import kernel
from chiasm.runtime.struct import Struct
from chiasm.text.corpus import LINK, Links, Sentences

#: All that spelling needs of a word of the corpus, in one cache line. A last one closes the links.
_WORD = record(id=np.int32, links_before=np.int32, log_factor=np.float32)

SUMMARY = record(
    lex_source=np.float64,  # natural log of the lexical weight of the source given the target
    lex_target=np.float64,
    pair=np.int32,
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


def _word_records(words: Int32s, links_before: Int64s, factors: Float64s) -> Array:
    records = np.zeros(len(words) + 1, _WORD)
    records["id"][:-1], records["log_factor"][:-1] = words, factors
    records["links_before"] = links_before
    return records


class Speller(Struct):
    corpus: AlignedCorpus
    phrases: Annotated[Array, PHRASE_PAIR]
    source: Annotated[Array, _WORD]
    target: Annotated[Array, _WORD]
    pair_lengths: Int64s  # both sides together

    @classmethod
    def of(cls, corpus: AlignedCorpus, phrases: Array) -> Self:
        source, target = corpus.source.words, corpus.target.words
        source_factors = log_factors(source, corpus.link_sources, target, corpus.link_targets)
        target_factors = log_factors(target, corpus.link_targets, source, corpus.link_sources)
        return cls(
            corpus=corpus,
            phrases=phrases,
            source=_word_records(source, corpus.source_links_before, source_factors),
            target=_word_records(target, corpus.target_links_before, target_factors),
            pair_lengths=corpus.source.lengths() + corpus.target.lengths(),
        )

    def spell(self, occurrences: Array) -> Spelled:
        source_room, target_room, link_room = _room(self, occurrences)
        starts = np.zeros((3, len(occurrences) + 1), np.int64)
        out = Spelled(
            sources=Sentences(words=np.empty(source_room, np.int32), starts=starts[0]),
            targets=Sentences(words=np.empty(target_room, np.int32), starts=starts[1]),
            links=Links(links=np.empty(link_room, LINK), starts=starts[2]),
            summaries=np.empty(len(occurrences), SUMMARY),
        )
        _spell(self, occurrences, out)
        return out


@kernel
def _room(speller: Speller, occurrences: Array) -> tuple[int, int, int]:
    """How many source symbols, target symbols and links these rules have."""
    words = speller.source
    source = target = links = 0
    for row in range(len(occurrences)):
        occurrence = occurrences[row]
        phrase = speller.phrases[occurrence.phrase]
        source += phrase.source_end - phrase.source_start
        target += phrase.target_end - phrase.target_start
        links += words[phrase.source_end].links_before - words[phrase.source_start].links_before
        for gap in (speller.phrases[occurrence.first_gap], speller.phrases[occurrence.second_gap]):
            source -= max(gap.source_end - gap.source_start - 1, 0)
            target -= max(gap.target_end - gap.target_start - 1, 0)
            links -= words[gap.source_end].links_before - words[gap.source_start].links_before
    return source, target, links


@kernel(inline=True)
def _saved_before(gap: Record, position: int) -> int:
    """How far a gap, as one symbol, moves this target word to the left."""
    return (gap.target_end - gap.target_start - 1) * (position >= gap.target_end)


@kernel(inline=True)
def _spell_source_and_links(
    speller: Speller, phrase: Record, first: Record, second: Record, out: Spelled, row: int
) -> None:
    words, link_targets = speller.source, speller.corpus.link_targets
    symbols = out.sources.words[out.sources.starts[row] :]
    links = out.links.links[out.links.starts[row] :]
    position, length, link_count, unaligned, lex = phrase.source_start, 0, 0, 0, 0.0
    while position < phrase.source_end:
        if position == first.source_start:
            symbols[length], position = GAP, first.source_end
        elif position == second.source_start:
            symbols[length], position = GAP, second.source_end
        else:
            word, end_link = words[position], words[position + 1].links_before
            unaligned += word.links_before == end_link
            for link in range(word.links_before, end_link):
                target = link_targets[link]
                saved = _saved_before(first, target) + _saved_before(second, target)
                links[link_count].source = length
                links[link_count].target = target - phrase.target_start - saved
                link_count += 1
            lex += word.log_factor
            symbols[length], position = word.id, position + 1
        length += 1
    out.sources.starts[row + 1] = out.sources.starts[row] + length
    out.links.starts[row + 1] = out.links.starts[row] + link_count
    out.summaries[row].unaligned_source, out.summaries[row].lex_source = unaligned, lex


@kernel(inline=True)
def _spell_target(
    speller: Speller, phrase: Record, first: Record, second: Record, out: Spelled, row: int
) -> None:
    words, symbols = speller.target, out.targets.words[out.targets.starts[row] :]
    position, length, unaligned, lex = phrase.target_start, 0, 0, 0.0
    while position < phrase.target_end:
        if position == first.target_start:
            symbols[length], position = -1, first.target_end
        elif position == second.target_start:
            symbols[length], position = -2, second.target_end
        else:
            word = words[position]
            unaligned += word.links_before == words[position + 1].links_before
            lex += word.log_factor
            symbols[length], position = word.id, position + 1
        length += 1
    out.targets.starts[row + 1] = out.targets.starts[row] + length
    out.summaries[row].unaligned_target, out.summaries[row].lex_target = unaligned, lex


@kernel
def _spell(speller: Speller, occurrences: Array, out: Spelled) -> None:
    phrases = speller.phrases
    for row in range(len(occurrences)):
        occurrence, summary = occurrences[row], out.summaries[row]
        phrase = phrases[occurrence.phrase]
        first, second = phrases[occurrence.first_gap], phrases[occurrence.second_gap]
        _spell_source_and_links(speller, phrase, first, second, out, row)
        _spell_target(speller, phrase, first, second, out, row)
        summary.pair = phrase.pair
        summary.swaps_gaps = second.target_start < first.target_start
