"""Rules from a fuzzy match, with gaps where the sentence differs (Koehn and Senellart 2010).

The target words that are linked to a differing block (`blocks.py`) are taken out, and a gap takes
their place. A run of blocks gives a rule if it has at most two gaps. Word links are noisy, so a
rule may breach some of them, at a price.

Words are numbered for one batch, and the k-th gap is `-k` on both sides. A gap's *slot* is twice
the place of the target word that it replaces, or the odd number between two words.
"""

import struct
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, count
from typing import Annotated, NamedTuple

import numpy as np
from typing_extensions import Self

from chiasm.grammar.table import MAX_GAPS
from chiasm.kernels.arrays import Array, Int32s, Int64s, Record, record, starts_of
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.model.corrections import LinkedPair
from chiasm.text.corpus import LINK, Links, Sentences
from chiasm.text.form.verbatim import mark_signature, number_signature
from chiasm.translation.fuzzy.blocks import WIDER_RIGHT, Cutter, cut, find_partners
from chiasm.translation.fuzzy.match import with_copies_linked

#: A rule has at most this many blocks.
_MOST_BLOCKS = 7
_LONGEST_SMALL_WORD = 3
_NONE = -2  # no place, and no slot
#: The first room for the rules' symbols, for each word of the matches.
_ROOM_PER_WORD = 8

REPAIR = record(
    match=np.int32,
    source_words=np.int32,
    target_words=np.int32,
    doubts=np.int32,  # links that it breaches, and gaps whose place is a guess
    is_whole=np.bool_,  # it is made of the whole match
    keeps_verbatim=np.bool_,
)
_WORD = np.dtype([("signature", np.int64), ("length", np.int64)])
_TARGET_WORD = record(
    first_source=np.int32,  # that it is linked to, or `_NONE`
    last_source=np.int32,
    place=np.int32,  # in the rule
    is_kept=np.bool_,
    is_in_block=np.bool_,
)


class _Matches(Struct):
    """A row for each match. Its links are sorted."""

    sentences: Sentences
    sources: Sentences
    targets: Sentences
    links: Links
    words: Annotated[Array, _WORD]


class _Repairer(Struct):
    """The rules so far, and the one in hand, which is written after them."""

    rules: Annotated[Array, REPAIR]
    sources: Sentences
    targets: Sentences
    links: Links
    cutter: Cutter
    first_links: Int32s  # by word of the match's source
    symbols: Int32s  # by word of the match's source, its place in the rule or `_NONE`
    target_words: Annotated[Array, _TARGET_WORD]
    slots: Int64s  # by gap
    count: int = 0
    first: int = 0  # of the target words that the rule is cut from
    stop: int = 0
    gap_count: int = 0

    @classmethod
    def with_room(cls, room: int, matches: _Matches) -> Self:
        sides = matches.sentences, matches.sources, matches.targets
        ours, theirs, targets = (int(side.lengths().max(initial=0)) for side in sides)
        starts = np.empty((3, room + 1), np.int64)
        starts[:, 0] = 0
        return cls(
            rules=np.empty(room, REPAIR),
            sources=Sentences(words=np.empty(room, np.int32), starts=starts[0]),
            targets=Sentences(words=np.empty(room, np.int32), starts=starts[1]),
            links=Links(links=np.empty(room, LINK), starts=starts[2]),
            cutter=Cutter.with_room(max(ours, theirs), targets),
            first_links=np.empty(theirs + 1, np.int32),
            symbols=np.empty(theirs, np.int32),
            target_words=np.empty(targets, _TARGET_WORD),
            slots=np.empty(MAX_GAPS, np.int64),
        )


@kernel
def _index_links(work: _Repairer, links: Array, source_length: int, target_length: int) -> None:
    for place in range(target_length):
        work.target_words[place].first_source = _NONE
        work.target_words[place].is_in_block = False
    link = 0
    for place in range(source_length + 1):
        work.first_links[place] = link
        while link < len(links) and links[link].source == place:
            word = work.target_words[links[link].target]
            if word.first_source == _NONE:
                word.first_source = place
            word.last_source = place
            link += 1


@kernel
def _keep_inside(work: _Repairer, rule: Record, held: Array, start: int, stop: int) -> None:
    """Keep the target words that the source words from `start` to `stop`, with links `held`, span.

    A word that is linked only to others is left out.
    """
    for link in range(len(held)):
        work.first = min(work.first, held[link].target)
        work.stop = max(work.stop, held[link].target + 1)
    for place in range(work.first, work.stop):
        word = work.target_words[place]
        is_foreign = (word.first_source < start) | (word.last_source >= stop)
        word.is_kept = (word.first_source == _NONE) | (not is_foreign)
        rule.doubts += not word.is_kept
    for link in range(len(held)):
        work.target_words[held[link].target].is_kept = True


@kernel
def _take_out(work: _Repairer, rule: Record, links: Array) -> int:
    """Take out the targets of a block's links, in stretches that cross unlinked words.

    Return where the longest stretch starts, or `_NONE`.
    """
    words = work.target_words
    for link in range(len(links)):
        words[links[link].target].is_in_block = True
    stretches, start, stop, best, longest = 0, _NONE, 0, _NONE, 0
    for place in range(work.first, work.stop):
        if words[place].is_in_block:
            words[place].is_in_block = False
            if start == _NONE:
                stretches, start, stop = stretches + 1, place, place
            while stop <= place:
                words[stop].is_kept = False
                stop += 1
            if stop - start > longest:
                best, longest = start, stop - start
        elif words[place].first_source != _NONE:
            start = _NONE
    rule.doubts += abs(stretches - 1)
    return best


@kernel
def _guessed_slot(work: _Repairer, block: Record, links: Array, source_length: int) -> int:
    """Return where a gap goes whose words the match lacks: beside those of its neighbour."""
    if block.their_start == 0:
        return 2 * work.first - 1
    slot = 2 * work.stop - 1
    if block.their_stop < source_length:
        for link in range(work.first_links[block.their_start]):
            if work.first <= links[link].target < work.stop:
                slot = 2 * links[link].target + 1
    return slot


@kernel
def _write_source(work: _Repairer, rule: Record, run: Array, source: Int32s, links: Array) -> bool:
    """Say whether the rule has words, and no more gaps than it may."""
    side, size = work.sources.words[work.sources.starts[work.count] :], 0
    work.gap_count = 0
    for index in range(len(run)):
        block = run[index]
        for place in range(block.their_start, block.their_stop):
            work.symbols[place] = size if block.is_same else _NONE
            side[size] = source[place]
            size += block.is_same
        if block.is_same:
            continue
        own = links[work.first_links[block.their_start] : work.first_links[block.their_stop]]
        place = _take_out(work, rule, own)
        if block.stop > block.start:
            if work.gap_count == MAX_GAPS:
                return False
            slot = 2 * place if place != _NONE else _guessed_slot(work, block, links, len(source))
            work.slots[work.gap_count] = slot
            work.gap_count += 1
            side[size] = -work.gap_count
            size += 1
    work.sources.starts[work.count + 1] = work.sources.starts[work.count] + size
    rule.source_words = size - work.gap_count
    return rule.source_words > 0


@kernel
def _write_target(work: _Repairer, rule: Record, target: Int32s, words: Array) -> int:
    """Return the sum of its signatures."""
    side, size, signature = work.targets.words[work.targets.starts[work.count] :], 0, 0
    for slot in range(2 * work.first - 1, 2 * work.stop):
        place = slot >> 1
        if slot & 1 == 0 and work.target_words[place].is_kept:
            work.target_words[place].place = size
            side[size] = target[place]
            signature += words[target[place]].signature
            size += 1
        for gap in range(work.gap_count):
            if work.slots[gap] == slot:
                side[size] = -1 - gap
                size += 1
    work.targets.starts[work.count + 1] = work.targets.starts[work.count] + size
    rule.target_words = size - work.gap_count
    return signature


@kernel
def _write_links(work: _Repairer, links: Array, place: int) -> bool:
    """Add the links of a word of the match's source, and say whether it has any."""
    first = size = work.links.starts[work.count + 1]
    for link in range(work.first_links[place], work.first_links[place + 1]):
        word = work.target_words[links[link].target]
        if word.is_kept:
            work.links.links[size].source = work.symbols[place]
            work.links.links[size].target = word.place
            size += 1
    work.links.starts[work.count + 1] = size
    return size > first


@kernel
def _repair(
    work: _Repairer, run: Array, source: Int32s, target: Int32s, links: Array, words: Array
) -> bool:
    """Write the rule of a run of blocks, and say whether it is one."""
    rule, start, stop = work.rules[work.count], run[0].their_start, run[len(run) - 1].their_stop
    held = links[work.first_links[start] : work.first_links[stop]]
    rule.is_whole, rule.doubts = stop - start == len(source), 0
    work.first, work.stop = (0, len(target)) if rule.is_whole else (len(target), 0)
    _keep_inside(work, rule, held, start, stop)
    if len(held) == 0 or not _write_source(work, rule, run, source, links):
        return False
    signature = _write_target(work, rule, target, words)
    work.links.starts[work.count + 1] = work.links.starts[work.count]
    for place in range(start, stop):
        if work.symbols[place] != _NONE:
            word = words[source[place]]
            signature -= word.signature
            is_linked = _write_links(work, links, place)
            if not (is_linked | rule.is_whole | (word.length <= _LONGEST_SMALL_WORD)):
                return False  # its translation may lie outside, and would be dropped
    rule.keeps_verbatim = signature == 0
    return rule.target_words > 0


@kernel
def _repair_runs(work: _Repairer, matches: _Matches, match: int, cutting: int) -> bool:
    """Try all the blocks, and each run that opens and ends with words of the match.

    Say whether there was room.
    """
    source = _row(matches.sources, match)
    target = _row(matches.targets, match)
    links = matches.links.links[matches.links.starts[match] : matches.links.starts[match + 1]]
    _index_links(work, links, len(source), len(target))
    blocks = cut(work.cutter, len(source), links, cutting)
    needed = len(source) + len(target) + len(links) + MAX_GAPS
    for first in range(-1, len(blocks)):
        for size in range(1, 2 if first < 0 else min(_MOST_BLOCKS, len(blocks) - first) + 1, 2):
            if first >= 0 and (size == len(blocks) or not blocks[first].is_same):
                break
            used = max(work.sources.starts[work.count], work.targets.starts[work.count])
            if max(used, work.links.starts[work.count]) + needed >= len(work.rules):
                return False
            run = blocks if first < 0 else blocks[first : first + size]
            work.rules[work.count].match = match
            is_rule = _repair(work, run, source, target, links, matches.words)
            work.count += is_rule
    return True


@kernel(inline=True)
def _row(text: Sentences, row: int) -> Int32s:
    return text.words[text.starts[row] : text.starts[row + 1]]


@kernel
def _repair_all(work: _Repairer, matches: _Matches) -> bool:
    for match in range(len(matches.sources.starts) - 1):
        find_partners(work.cutter, _row(matches.sentences, match), _row(matches.sources, match))
        for cutting in range(WIDER_RIGHT + 1):
            if not _repair_runs(work, matches, match, cutting):
                return False
    return True


class Repairs(NamedTuple):
    """Rules, in the order of their matches. Some repeat."""

    rules: Array  # of `REPAIR`
    words: list[str]
    sources: Sentences
    targets: Sentences
    links: Links


@lru_cache(1 << 14)
def _word_record(word: str) -> bytes:
    return struct.pack("qq", number_signature(word) + mark_signature(word), len(word))


def _numbered(texts: Sequence[Sequence[str]], ids: dict[str, int]) -> Sentences:
    words = np.fromiter(map(ids.__getitem__, chain.from_iterable(texts)), np.int32)
    return Sentences(words=words, starts=starts_of(list(map(len, texts))))


def repairs(sentences: Sequence[Sequence[str]], pairs: Iterable[LinkedPair]) -> Repairs:
    """Return the rules that each pair gives for its sentence, which must have words."""
    linked = list(map(with_copies_linked, pairs))
    places = chain.from_iterable(chain.from_iterable(pair.links for pair in linked))
    ids: dict[str, int] = defaultdict(count().__next__)
    matches = _Matches(
        sentences=_numbered(sentences, ids),
        sources=_numbered([pair.source for pair in linked], ids),
        targets=_numbered([pair.target for pair in linked], ids),
        links=Links(
            links=np.fromiter(places, np.int16).view(LINK),
            starts=starts_of([len(pair.links) for pair in linked]),
        ),
        words=np.frombuffer(b"".join(map(_word_record, ids)), _WORD),
    )
    room = _ROOM_PER_WORD * (len(matches.sources.words) + len(matches.targets.words) + 1)
    while not _repair_all(work := _Repairer.with_room(room, matches), matches):
        room *= 4
    size = work.count
    links = work.links.replace(starts=work.links.starts[: size + 1])
    sources, targets = work.sources.between(0, size), work.targets.between(0, size)
    return Repairs(work.rules[:size], list(ids), sources, targets, links)
