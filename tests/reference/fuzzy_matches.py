"""Finding fuzzy matches and repairing them into rules, one sentence at a time, in plain Python."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import eq
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

from chiasm.model.corrections import LinkedPair
from chiasm.model.parts.match_index import stem_of
from chiasm.model.rules import Example, WrittenRule
from chiasm.text.form.accelerators import MARKS
from chiasm.text.form.verbatim import keeps_verbatim, spelt_numbers
from chiasm.translation.fuzzy.finder import similarity

#: A rule has at most this many blocks.
_MOST_BLOCKS = 7
_LONGEST_SMALL_WORD = 3
_NUMBER_PHRASE = 3
_NEAR = 0.6


class Block(NamedTuple):
    ours: range  # in the sentence
    theirs: range  # in the match's source
    is_same: bool


class Repair(NamedTuple):
    """A rule for the words `span` of the sentence."""

    span: range
    source: tuple[str | int, ...]
    target: tuple[str | int, ...]
    links: tuple[tuple[int, int], ...]
    is_whole: bool  # it is made of the whole match
    doubts: int  # links that it breaches, and gaps whose place is a guess


def _common(ours: Sequence[str], theirs: Sequence[str]) -> dict[int, int]:
    """Return the place in the sentence of each word of the match that it shares, in order."""
    blocks = LCSseq.editops(ours, theirs).as_matching_blocks()
    return {block.b + n: block.a + n for block in blocks for n in range(block.size)}


def _untangled(common: dict[int, int], pair: LinkedPair) -> dict[int, int]:
    """Leave out the words that share a target word with one that differs, as in a compound."""
    lost = {j for i, j in pair.links if i not in common}
    tangled = {i for i, j in pair.links if j in lost}
    return {theirs: ours for theirs, ours in common.items() if theirs not in tangled}


def _blocks(common: dict[int, int], length: int, their_length: int) -> list[Block]:
    blocks: list[Block] = []
    ours = theirs = 0
    for j, i in [*common.items(), (their_length, length)]:
        if (i, j) != (ours, theirs):
            blocks.append(Block(range(ours, i), range(theirs, j), False))
        if i < length:
            last = (
                blocks.pop()
                if blocks and blocks[-1].is_same
                else Block(range(i, i), range(j, j), True)
            )
            blocks.append(
                Block(range(last.ours.start, i + 1), range(last.theirs.start, j + 1), True)
            )
        ours, theirs = i + 1, j + 1
    return blocks


def _cuttings(words: Sequence[str], pair: LinkedPair) -> Iterator[list[Block]]:
    """Yield the blocks, and again with each difference a word wider on the left, or the right."""
    sizes = len(words), len(pair.source)
    common = _common(words, pair.source)
    blocks = _blocks(common, *sizes)
    lefts = {same.theirs[-1] for same, _ in pairwise(blocks) if same.is_same}
    rights = {same.theirs[0] for _, same in pairwise(blocks) if same.is_same}
    for widened in (set(), lefts, rights):
        kept = {theirs: ours for theirs, ours in common.items() if theirs not in widened}
        yield _blocks(_untangled(kept, pair), *sizes)


def _runs(blocks: list[Block]) -> Iterator[list[Block]]:
    """Yield all the blocks, and each run that opens and ends with words of the match."""
    yield blocks
    places = [place for place, block in enumerate(blocks) if block.is_same]
    for first in places:
        for last in places:
            if first <= last < first + _MOST_BLOCKS and last - first + 1 < len(blocks):
                yield blocks[first : last + 1]


def _stretches(places: Sequence[int], linked: set[int]) -> list[range]:
    """Join target places into stretches, across words that are linked to nothing."""
    stretches: list[range] = []
    for place in places:
        is_near = stretches and linked.isdisjoint(range(stretches[-1].stop, place))
        stretches.append(range(stretches.pop().start if is_near else place, place + 1))
    return stretches


def _guessed_place(block: Block, pair: LinkedPair, inside: range) -> float:
    """Return where a gap goes whose words the match lacks: beside those of its neighbour."""
    if block.theirs.start == 0:
        return inside.start - 0.5
    before = [(i, j) for i, j in pair.links if i < block.theirs.start and j in inside]
    if block.theirs.stop == len(pair.source) or not before:
        return inside.stop - 0.5
    return max(before)[1] + 0.5


def _repair(words: Sequence[str], pair: LinkedPair, run: list[Block]) -> Repair | None:
    held = range(run[0].theirs.start, run[-1].theirs.stop)
    is_whole = len(held) == len(pair.source)
    targets = [j for i, j in pair.links if i in held]
    if not targets:
        return None
    inside = range(len(pair.target)) if is_whole else range(min(targets), max(targets) + 1)
    foreign = {j for i, j in pair.links if i not in held and j in inside}
    linked, doubts = {j for _, j in pair.links}, len(foreign)
    kept = set(inside) - foreign.difference(targets)
    source: list[str | int] = []
    symbols: dict[int, int] = {}  # by place in the match's source
    gaps: list[tuple[float, str | int]] = []
    for block in run:
        if block.is_same:
            symbols |= {i: len(source) + n for n, i in enumerate(block.theirs)}
            source += words[block.ours.start : block.ours.stop]
            continue
        stretches = _stretches(sorted({j for i, j in pair.links if i in block.theirs}), linked)
        kept.difference_update(*stretches)
        doubts += abs(len(stretches) - 1)
        if block.ours:
            longest = max(stretches, key=len, default=None)
            place = longest.start if longest else _guessed_place(block, pair, inside)
            gaps.append((place, len(gaps) + 1))
            source.append(len(gaps))
    if len(gaps) > 2 or not symbols or not kept:
        return None
    rows = sorted([*((j, pair.target[j]) for j in kept), *gaps], key=lambda row: row[0])
    places = {j: place for place, (j, symbol) in enumerate(rows) if isinstance(symbol, str)}
    links = tuple((symbols[i], places[j]) for i, j in pair.links if i in symbols and j in places)
    unlinked = set(symbols.values()).difference(i for i, _ in links)
    if not is_whole and any(len(str(source[i])) > _LONGEST_SMALL_WORD for i in unlinked):
        return None  # that word's translation may lie outside, and would be dropped
    span = range(run[0].ours.start, run[-1].ours.stop)
    return Repair(span, tuple(source), tuple(s for _, s in rows), links, is_whole, doubts)


def with_copies_linked(pair: LinkedPair) -> LinkedPair:
    """Link a word that both sides have once, such as a name or a number, to itself alone."""
    ours = [word.lower() for word in pair.source]
    theirs = [word.lower() for word in pair.target]
    copies = {
        i: theirs.index(word)
        for i, word in enumerate(ours)
        if theirs.count(word) == ours.count(word) == 1 and (len(word) > 2 or not word.isalpha())
    }
    others = [(i, j) for i, j in pair.links if i not in copies and j not in copies.values()]
    return pair._replace(links=tuple(sorted([*others, *copies.items()])))


def repairs(words: Sequence[str], pair: LinkedPair) -> Iterator[Repair]:
    """Yield the rules that a match gives for a sentence. Some may repeat."""
    seen, pair = set(), with_copies_linked(pair)
    for blocks in _cuttings(words, pair):
        for run in _runs(blocks):
            if (key := tuple(run)) not in seen and (repair := _repair(words, pair, run)):
                seen.add(key)
                yield repair


def _is_faithful(repair: Repair, pair: LinkedPair) -> bool:
    """Say whether a rule keeps its numbers and marks. A number may become its word."""
    if keeps_verbatim(repair.source, repair.target):
        return True
    spelt = spelt_numbers(pair.source, pair.target)
    if repair.source != pair.source:
        spelt = {word for word in spelt if _has_its_word(repair, pair, word)}
    sides = repair.source, repair.target
    return keeps_verbatim(*([symbol for symbol in side if symbol not in spelt] for side in sides))


def _has_its_word(repair: Repair, pair: LinkedPair, number: str) -> bool:
    """Say whether a rule has a source number with the words after it, and all that they link to."""
    if pair.source.count(number) != 1 or number not in repair.source:
        return False
    ours, theirs = repair.source.index(number), pair.source.index(number)
    phrase = pair.source[theirs : theirs + _NUMBER_PHRASE]
    linked = {pair.target[j] for i, j in pair.links if theirs <= i < theirs + len(phrase)}
    is_kept = repair.source[ours : ours + len(phrase)] == phrase and linked <= set(repair.target)
    return is_kept and (repair.is_whole or any(i == ours for i, _ in repair.links))


def _features(repair: Repair, match, size: int) -> dict[str, float]:
    return {
        "match_rules": 1.0,
        "match_words": size,
        "match_target_words": sum(isinstance(symbol, str) for symbol in repair.target),
        "match_closeness": size * match.similarity,
        "match_whole": repair.is_whole,
        "match_near": repair.is_whole * max(match.similarity - _NEAR, 0) / (1 - _NEAR),
        "match_kinship": match.kinship,
        "match_doubts": repair.doubts,
    }


def offered_rules(words, matches, has_gaps):
    rules = {}
    for rank, match in enumerate(matches):
        if match.similarity < 0.4 or not any(map(str.isalpha, "".join(words))):
            continue
        example = Example(match.line, match.unit.source, match.unit.target)
        for repair in repairs(words, match.pair):
            size = sum(isinstance(symbol, str) for symbol in repair.source)
            is_usable = (repair.is_whole or size >= 2) and (has_gaps or size == len(repair.source))
            if is_usable and _is_faithful(repair, match.pair):
                is_same = rank == 0 and tuple(words) == match.pair.source == repair.source
                features = _features(repair, match, size) | {"match_same_words": is_same}
                rule = WrittenRule(repair.source, repair.target, features, repair.links, 1, example)
                rules.setdefault((rule.source, rule.target), rule)
    return list(rules.values())


def dice_scores(words, sources):
    """Score every source, as the index does when it reads all its entries."""
    query, stems = set(map(stem_of, words)), [set(map(stem_of, source)) for source in sources]
    rarities = {
        stem: math.log((len(stems) + 1) / (sum(stem in own for own in stems) + 0.5))
        for stem in query.union(*stems)
    }

    def rarity(own):
        return sum(rarities[stem] for stem in own)

    return [rarity(query & own) / (rarity(query) + rarity(own)) for own in stems]


def _signs_of_use(source, context):
    words, last = [word for word in source.split()[1:] if len(word) > 3], source.rstrip()[-1:]
    return (
        context,
        context.rpartition("-")[2],
        any(mark in source for mark in MARKS),
        "" if last.isalnum() else last,
        all(word.lstrip(MARKS)[:1].isupper() for word in words),
    )


def closest(sentence, rows, sources, typed):
    """Return the row, similarity and kinship of the best of the pairs that the index proposed."""
    body, signs = sentence.body, _signs_of_use(sentence.line, sentence.context)
    best = sorted(rows, key=lambda row: -Levenshtein.normalized_similarity(body, sources[row]))
    scored = sorted((similarity(body, sources[row]), row) for row in {*best[:10], *rows[:5]})
    found = [
        (row, value, fmean(map(eq, signs, _signs_of_use(typed[row].source, typed[row].context))))
        for value, row in scored[::-1][:7]
        if value >= 0.25
    ]
    return sorted(found, key=lambda entry: -entry[1] - 0.03 * entry[2])[:6]
