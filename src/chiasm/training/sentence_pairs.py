"""Splitting the units of a memory into sentences, since files are translated by the sentence."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from chiasm.alignment.sentences.pairing import Group, pair_within_units
from chiasm.text.markup.branching import paired_texts
from chiasm.text.sentences import split_sentences
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import ParallelText

#: Units that need no splitting, but add to the lexicon by which the others are split.
_MOST_TEACHERS = 3000

_Sentences = tuple[list[str], list[str]]


def _sentences(source: str, target: str, options: TrainOptions) -> _Sentences | None:
    """Return a unit's sentences, if it has several on both sides."""
    ours = split_sentences(source.strip(), options.source_lang)
    theirs = split_sentences(target.strip(), options.target_lang) if len(ours) > 1 else []
    return (ours, theirs) if len(theirs) > 1 else None


def _pieces(unit: _Sentences, groups: list[Group]) -> Iterator[tuple[str, str]]:
    """Cut a unit wherever two groups touch. An omitted sentence stays with its neighbours."""
    starts = {(group.source.start, group.target.start) for group in groups}
    ends = {(group.source.stop, group.target.stop) for group in groups}
    cuts = [(0, 0), *sorted(starts & ends)]
    ours, theirs = unit
    for (i, j), (k, m) in pairwise([*cuts, (len(ours), len(theirs))]):
        yield "".join(ours[i:k]).strip(), "".join(theirs[j:m]).strip()


def _split_units(text: ParallelText, options: TrainOptions) -> list[list[tuple[str, str]]]:
    pairs = list(zip(text.sources, text.targets, strict=True))
    pieces = [paired_texts(*pair) or [pair] for pair in pairs]
    long = {
        row: unit
        for row, pair in enumerate(pairs)
        if len(pieces[row]) == 1 and (unit := _sentences(*pair, options))
    }
    if not long:
        return pieces
    short = [([one], [other]) for row, (one, other) in enumerate(pairs) if row not in long]
    units = [*long.values(), *short[:: 1 + len(short) // _MOST_TEACHERS]]
    found = pair_within_units([ours for ours, _ in units], [theirs for _, theirs in units])
    for (row, unit), groups in zip(long.items(), found, strict=False):
        if len(own := list(_pieces(unit, groups))) > 1:
            pieces[row] = own
    return pieces


def sentence_pairs(text: ParallelText | None, options: TrainOptions) -> ParallelText | None:
    """Return a memory with its units split into branches or sentences. Other text stays."""
    if text is None or not text.is_from_memories or options.tokenize != "auto":
        return text and replace(text, units=[], repeats={})
    units = enumerate(_split_units(text, options))
    rows = [(row, *pair) for row, pairs in units for pair in pairs]
    origins = [row for row, _, _ in rows]
    files = [text.places.files[row] for row in origins]
    lines = [text.places.lines[row] for row in origins]
    return replace(
        text.select(origins),
        sources=[source for _, source, _ in rows],
        references=[[target] for _, _, target in rows],
        places=replace(text.places, files=files, lines=lines),
        skipped=text.skipped,
    )
