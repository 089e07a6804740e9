"""Reading the symbols, links and lexical weights of rule occurrences out of the corpus."""

from typing import Annotated

import numpy as np
from typing_extensions import Self

from chiasm.execution.workers import Workers
from chiasm.grammar.blocks import AlignedCorpus
from chiasm.grammar.lexical import WordTable, count_links
from chiasm.grammar.table import GAP
from chiasm.kernels.arrays import Array, Int32s, Record, record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import LINK, Links, Sentences

#: All that a rule needs of a word of the corpus, in one cache line. A last one closes the links.
_WORD = record(id=np.int32, links_before=np.int32, log_factor=np.float32, pair=np.int32)
_WORDS_PER_JOB = 200_000

SUMMARY = record(
    lex_source=np.float64,  # natural log of the lexical weight of the source given the target
    lex_target=np.float64,
    pair=np.int32,
    unaligned_source=np.int16,
    unaligned_target=np.int16,
    swaps_gaps=np.bool_,
)


class RuleSides(Struct):
    """The symbols, links and summaries of rule occurrences, with one row in each field for each
    occurrence.
    """

    sources: Sentences
    targets: Sentences
    links: Links
    summaries: Annotated[Array, SUMMARY]


def _describe(corpus: AlignedCorpus, table: WordTable, pairs: range) -> tuple[Array, ...]:
    """Return these pairs' parts of a `SideReader`'s `source`, `target` and `link_targets`."""
    block = corpus.block(pairs)

    def words(text: Sentences, links_before: Array, factors: Array) -> Array:
        records = np.empty(len(text.words), _WORD)
        records["id"], records["log_factor"] = text.words, factors
        records["links_before"] = corpus.links.starts[pairs.start] + links_before[:-1]
        records["pair"] = np.repeat(np.arange(pairs.start, pairs.stop), text.lengths())
        return records

    source_factors, target_factors = table.log_factors(block)
    return (
        words(block.source, block.source_links_before, source_factors),
        words(block.target, block.target_links_before, target_factors),
        block.link_targets + block.target_offset,
    )


class SideReader(Struct):
    source: Annotated[Array, _WORD]
    target: Annotated[Array, _WORD]
    link_targets: Int32s
    pair_lengths: Int32s  # both sides together

    @classmethod
    def of(cls, corpus: AlignedCorpus, workers: Workers) -> Self:
        jobs, link_count = corpus.cut(_WORDS_PER_JOB), len(corpus.links.links)
        table = WordTable.of(workers.map(lambda pairs: count_links(corpus.block(pairs)), jobs))
        source, target = (np.zeros(len(text.words) + 1, _WORD) for text in corpus[:2])
        source["links_before"][-1] = target["links_before"][-1] = link_count
        wholes = source, target, np.empty(link_count, np.int32)
        starts = corpus.source.starts, corpus.target.starts, corpus.links.starts
        described = workers.map(lambda pairs: _describe(corpus, table, pairs), jobs)
        for pairs, parts in zip(jobs, described, strict=True):
            for whole, part, own in zip(wholes, parts, starts, strict=True):
                whole[own[pairs.start] : own[pairs.stop]] = part
        lengths = (corpus.source.lengths() + corpus.target.lengths()).astype(np.int32)
        return cls(source=source, target=target, link_targets=wholes[2], pair_lengths=lengths)

    def read(self, occurrences: Array) -> RuleSides:
        source_room, target_room, link_room = _room(self, occurrences)
        starts = np.zeros((3, len(occurrences) + 1), np.int64)
        out = RuleSides(
            sources=Sentences(words=np.empty(source_room, np.int32), starts=starts[0]),
            targets=Sentences(words=np.empty(target_room, np.int32), starts=starts[1]),
            links=Links(links=np.empty(link_room, LINK), starts=starts[2]),
            summaries=np.empty(len(occurrences), SUMMARY),
        )
        _read_sides(self, occurrences, out)
        return out


@kernel(inline=True)
def _symbols(outline: Record) -> int:
    first = np.int64(outline.first_end) - outline.first_start
    second = np.int64(outline.second_end) - outline.second_start
    return outline.end - max(first - 1, 0) - max(second - 1, 0)


@kernel(inline=True)
def _links_around_gaps(words: Array, outline: Record) -> int:
    first = words[outline.first_end].links_before - words[outline.first_start].links_before
    second = words[outline.second_end].links_before - words[outline.second_start].links_before
    return words[outline.end].links_before - words[0].links_before - first - second


@kernel
def _room(reader: SideReader, occurrences: Array) -> tuple[int, int, int]:
    """Return how many source symbols, target symbols and links these rules have."""
    source = target = links = 0
    for row in range(len(occurrences)):
        occurrence = occurrences[row]
        source += _symbols(occurrence.source)
        target += _symbols(occurrence.target)
        links += _links_around_gaps(reader.source[occurrence.source_start :], occurrence.source)
    return source, target, links


@kernel(inline=True)
def _place_in_rule(outline: Record, offset: int) -> int:
    """Return the place in its rule of the word at `offset`.

    Each gap before a word moves it to the left, by becoming one symbol.
    """
    first = (outline.first_end - outline.first_start - 1) * (offset >= outline.first_end)
    second = (outline.second_end - outline.second_start - 1) * (offset >= outline.second_end)
    return offset - first - second


@kernel(inline=True)
def _read_source_and_links(
    reader: SideReader, occurrence: Record, out: RuleSides, row: int
) -> None:
    words, outline = reader.source[occurrence.source_start :], occurrence.source
    symbols = out.sources.words[out.sources.starts[row] :]
    links = out.links.links[out.links.starts[row] :]
    position, length, link_count, unaligned, lex = np.int64(0), 0, 0, 0, 0.0
    while position < outline.end:
        if position == outline.first_start:
            symbols[length], position = GAP, np.int64(outline.first_end)
        elif position == outline.second_start:
            symbols[length], position = GAP, np.int64(outline.second_end)
        else:
            word, end_link = words[position], words[position + 1].links_before
            unaligned += word.links_before == end_link
            for link in range(word.links_before, end_link):
                offset = reader.link_targets[link] - occurrence.target_start
                links[link_count].source = length
                links[link_count].target = _place_in_rule(occurrence.target, offset)
                link_count += 1
            lex += word.log_factor
            symbols[length], position = word.id, position + 1
        length += 1
    out.sources.starts[row + 1] = out.sources.starts[row] + length
    out.links.starts[row + 1] = out.links.starts[row] + link_count
    out.summaries[row].unaligned_source, out.summaries[row].lex_source = unaligned, lex


@kernel(inline=True)
def _read_target(reader: SideReader, occurrence: Record, out: RuleSides, row: int) -> None:
    words, outline = reader.target[occurrence.target_start :], occurrence.target
    symbols = out.targets.words[out.targets.starts[row] :]
    position, length, unaligned, lex = 0, 0, 0, 0.0
    while position < outline.end:
        if position == outline.first_start:
            symbols[length], position = -1, outline.first_end
        elif position == outline.second_start:
            symbols[length], position = -2, outline.second_end
        else:
            word = words[position]
            unaligned += word.links_before == words[position + 1].links_before
            lex += word.log_factor
            symbols[length], position = word.id, position + 1
        length += 1
    out.targets.starts[row + 1] = out.targets.starts[row] + length
    out.summaries[row].unaligned_target, out.summaries[row].lex_target = unaligned, lex


@kernel
def _read_sides(reader: SideReader, occurrences: Array, out: RuleSides) -> None:
    for row in range(len(occurrences)):
        occurrence, summary = occurrences[row], out.summaries[row]
        _read_source_and_links(reader, occurrence, out, row)
        _read_target(reader, occurrence, out, row)
        summary.pair = reader.source[occurrence.source_start].pair
        summary.swaps_gaps = occurrence.target.second_start < occurrence.target.first_start
